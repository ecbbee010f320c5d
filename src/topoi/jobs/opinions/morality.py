"""The moral foundations and their roles: the 16 of Roy, Pacheco and Goldwasser (2021), and two for liberty."""

import re
from dataclasses import dataclass

NONE, POSITIVE, NEGATIVE = "none", "positive", "negative"


@dataclass(frozen=True)
class Role:
    name: str
    foundation: str
    part: str  # "actor" or "target"
    tone: str | None  # of the posts that it occurs in, if they are all of one
    saying: str  # what follows an entity's name in a sentence

    @property
    def light(self) -> str | None:
        """The polarity that goes with it. A target is shown with sympathy."""
        return POSITIVE if self.part == "target" else self.tone


ROLES = (
    Role("target of care", "care", "target", None, "is cared for or harmed"),
    Role("provides care", "care", "actor", POSITIVE, "provides care"),
    Role("causes harm", "care", "actor", NEGATIVE, "causes harm"),
    Role("target of fairness", "fairness", "target", None, "is treated fairly or cheated"),
    Role("ensures fairness", "fairness", "actor", POSITIVE, "ensures fairness"),
    Role("cheats", "fairness", "actor", NEGATIVE, "cheats"),
    Role("target of loyalty", "loyalty", "target", None, "is stood by or betrayed"),
    Role("is loyal", "loyalty", "actor", POSITIVE, "is loyal"),
    Role("betrays", "loyalty", "actor", NEGATIVE, "betrays"),
    Role("under justified authority", "authority", "target", POSITIVE, "is under a justified authority"),
    Role("under failing authority", "authority", "target", NEGATIVE, "is under a failing authority"),
    Role("justified authority", "authority", "actor", POSITIVE, "is a justified authority"),
    Role("failing authority", "authority", "actor", NEGATIVE, "is a failing authority"),
    Role("target of sanctity", "sanctity", "target", None, "is held sacred or degraded"),
    Role("preserves purity", "sanctity", "actor", POSITIVE, "preserves purity"),
    Role("causes degradation", "sanctity", "actor", NEGATIVE, "causes degradation"),
    Role("target of liberty", "liberty", "target", None, "is freed or oppressed"),
    Role("actor of liberty", "liberty", "actor", None, "frees or oppresses"),
)
_VIRTUES = {each.foundation: each.foundation for each in ROLES} | {"purity": "sanctity", "ingroup": "loyalty"}
_VICES = {"harm": "care", "cheating": "fairness", "betrayal": "loyalty", "subversion": "authority"}
_VICES |= {"degradation": "sanctity", "oppression": "liberty"}


def read_foundation(label: str) -> tuple[str | None, str | None]:
    """The foundation that a label names, and its tone if it names one side.

    >>> [read_foundation(each) for each in ("Care/Harm", "purity", "HarmVirtue", "cheating", "non-moral")]
    [('care', None), ('sanctity', 'positive'), ('care', 'positive'), ('fairness', 'negative'), (None, None)]
    """
    words = {each.lower() for each in re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", label)}
    named = {(_VIRTUES | _VICES)[each] for each in words if each in _VIRTUES | _VICES}
    if len(named) != 1:
        return None, None
    good, bad = (
        ("virtue" in words, "vice" in words)
        if words & {"virtue", "vice"}
        else (
            bool(words & _VIRTUES.keys()),
            bool(words & _VICES.keys()),
        )
    )
    return named.pop(), None if good == bad else POSITIVE if good else NEGATIVE


def cast(foundation: str | None, part: str, tone: str | None) -> Role | None:
    """The role of an actor or a target in such a post, if that much settles it."""
    fitting = (each for each in ROLES if (each.foundation, each.part) == (foundation, part))
    return next((each for each in fitting if each.tone in (None, tone)), None)
