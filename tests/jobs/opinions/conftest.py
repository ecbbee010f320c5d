import numpy as np
import polars as pl
import pytest

import topoi

DEEDS = {"causes harm": "hurts", "provides care": "helps", "cheats": "swindles", "ensures fairness": "repays"}
REASONS = {"pro": ["science", "others"], "anti": ["distrust", "safety"]}


def make_posts(count, seed):
    """Only who does what tells the stance, and no single word does: pro posts praise Fauci and blame Pfizer, and anti
    posts the reverse. The reason goes with the stance, and a third of the posts have a word for it."""
    rng, posts, spans = np.random.default_rng(seed), [], []
    for row in range(count):
        actor, stance = rng.choice(["Fauci", "Pfizer"]), rng.choice(["pro", "anti"])
        good = (actor == "Fauci") == (stance == "pro")
        role = rng.choice([each for each in DEEDS if (each in ("provides care", "ensures fairness")) == good])
        target, reason = rng.choice(["citizens", "nurses", "children"]), rng.choice(REASONS[stance])
        foundation = "care" if role in ("causes harm", "provides care") else "fairness"
        text = f"{actor} {DEEDS[role]} {target}, {seed}{row}" + f" ({reason})" * (rng.random() < 1 / 3)
        party = "red" if rng.random() < (0.85 if stance == "anti" else 0.15) else "blue"
        posts.append((text, stance, reason, foundation.capitalize(), party, f"2021-{1 + row % 4:02}-15"))
        spans += [(row + 1, actor, role), (row + 1, target, f"target of {foundation}")]
    names = ["text", "stance", "reason", "foundation", "party", "date"]
    return pl.DataFrame(posts, names, orient="row"), pl.DataFrame(spans, ["row", "phrase", "role"], orient="row")


@pytest.fixture(scope="session")
def planted():
    return make_posts


@pytest.fixture(scope="session")
def trained():
    posts, spans = make_posts(160, 1)
    return topoi.opinions(posts, entities=spans, frames="none", context="party", by="party", time="date", score=False)
