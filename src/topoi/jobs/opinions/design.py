"""What a model of opinions decides, and from what."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from topoi.jobs.opinions.morality import NONE, ROLES, Role, read_foundation

# By each aspect's option and column: its predicate, and other usual names of its column.
ASPECTS = {
    "stance": ("Stance", ()),
    "reason": ("Reason", ("reasons",)),
    "foundation": ("Foundation", ("moral foundation", "foundations")),
    "frames": ("Frame", ("frame", "policy frames", "policy frame")),
}
LEAST_LABELS = 20  # to learn anything from


@dataclass(frozen=True)
class Aspect:
    """Something that is decided for each post."""

    name: str
    values: tuple[str, ...]
    several: bool
    learned: bool  # from labels; if not, the codebook decides
    least: int = 0  # of several labels: 1 if every labelled post had one
    codebook: str | None = None  # as the program names it
    scored: bool = False  # whether the program reads the codebook's scores, or only its codes
    meanings: tuple[tuple[str, str, str], ...] = ()  # of foundations' codes: each with its value and its tone

    @property
    def predicate(self) -> str:
        return ASPECTS[self.name][0]


@dataclass(frozen=True)
class Design:
    aspects: Mapping[str, Aspect]
    encoder: str
    contexts: tuple[str, ...] = ()  # columns
    edited: bool = False  # then the program may read any of the user's columns
    learns_roles: bool = False
    learns_polarity: bool = False  # from labels of its own, and not only from the roles
    spellings: Mapping[str, str] = field(default_factory=dict)  # the user's, of roles and polarities
    familiar: tuple[str, ...] = ()  # the keys of entities that have weights of their own
    aliases: Mapping[str, str] = field(default_factory=dict)

    @property
    def learns(self) -> bool:
        return self.learns_polarity or any(each.learned for each in self.aspects.values())

    @property
    def foundations(self) -> dict[str, str | None]:
        """By each value of that aspect, the foundation that it names."""
        values = self.aspects["foundation"].values if "foundation" in self.aspects else ()
        return {each: read_foundation(each)[0] for each in values}

    @property
    def roles(self) -> list[Role]:
        return [each for each in ROLES if each.foundation in self.foundations.values()]

    @property
    def belongs(self) -> list[tuple[str, str]]:
        """Each role, and "none", with each value of the foundation that it may occur under."""
        pairs = [
            (role.name, value)
            for role in self.roles
            for value, own in self.foundations.items()
            if own == role.foundation
        ]
        return [*pairs, *((NONE, value) for value in self.foundations)]

    def learned(self, name: str) -> bool:
        return name in self.aspects and self.aspects[name].learned

    @classmethod
    def load(cls, saved: Mapping[str, Any]) -> "Design":
        aspects = {name: Aspect(**each | {"values": tuple(each["values"])}) for name, each in saved["aspects"].items()}
        return cls(**{**saved, "aspects": aspects})
