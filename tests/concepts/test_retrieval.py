import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topoi.concepts.bertscore import BertScoreIndex
from topoi.concepts.knowledge import load_knowledge
from topoi.concepts.nearest import nearest
from topoi.concepts.structures import Structures


@given(st.integers(0, 1000), st.integers(1, 9), st.floats(-3, 3))
def test_nearest_is_a_sort_of_the_events_that_fit(seed, count, least):
    rng = np.random.default_rng(seed)
    texts, events, discount = rng.normal(size=(5, 4)), rng.normal(size=(7, 4)), rng.normal(size=7)
    ranked, cosines = nearest(texts, events, count, least, discount)
    for text, found, scores in zip(texts, ranked, cosines, strict=True):
        fitting = [event for event in range(7) if text @ events[event] >= least]
        expected = sorted(fitting, key=lambda event: discount[event] - text @ events[event])[:count]
        assert found[~np.isnan(scores)].tolist() == expected


def test_bertscore_agrees_with_the_reference(encoder):
    from bert_score import BERTScorer

    texts = ["My mother prays at the temple before the harvest.", "The bank refused our loan!", "zzz qqq"]
    index = BertScoreIndex(load_knowledge(), encoder)
    ranked, scores = index.search(texts)
    places = np.argwhere(~np.isnan(scores))
    events, rows = [index.descriptions[ranked[row, rank]] for row, rank in places], [texts[row] for row, _ in places]
    expected = BERTScorer(model_type=encoder.name, num_layers=6).score(events, rows, batch_size=1)[2]
    assert scores[~np.isnan(scores)] == pytest.approx(expected.numpy(), abs=1e-4)
    assert set(places[:, 0]) == {0, 1}
    assert (np.diff(scores[0, :10]) <= 0).all()


def test_unmarked_events_get_a_structure(encoder, tmp_path):
    expected = {
        "PersonX kneels in the chapel": "religion",
        "PersonX earns a bigger salary": "economy",
        "PersonX hugs PersonX's grandmother": "family",
        "PersonX lobbies ___ in the senate": "government",
        "PersonX revises for a chemistry exam": "education",
        "PersonX reboots the laptop": "technology",
        "PersonX peels an orange": None,
    }
    (tmp_path / "graph.csv").write_text("\n".join(["event", *expected]))
    assert Structures(encoder).of_events(load_knowledge(tmp_path / "graph.csv"), list(range(7))) == [*expected.values()]
