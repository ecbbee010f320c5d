import numpy as np

from topoi.concepts.augment import METHODS, additions
from topoi.concepts.coding import Coding, Concept


def test_the_five_methods_on_events_tags_and_nothing():
    concepts = (Concept("PersonX hums", ("merry", "idle")), Concept("PersonX frets", ("tense",)), Concept("xNeed"))
    scores = np.array([[0.9, 0.5], [np.nan, np.nan], [0.9, np.nan]])
    coding = Coding.from_ranks(np.array([[0, 1], [0, 0], [2, 0]]), scores, concepts)
    assert {method: additions(coding, 3, method) for method in METHODS} == {
        "1": ["merry; idle", "", "xNeed"],
        "2": ["merry", "", "xNeed"],
        "3": ["merry; tense", "", "xNeed"],
        "4": ["PersonX hums: merry", "", "xNeed"],
        "5": ["PersonX hums: merry; idle", "", "xNeed"],
    }
