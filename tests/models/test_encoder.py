import numpy as np
import pytest

from topoi import TopoiError
from topoi.models.encoder import Encoder
from topoi.models.finetune.tuned import TunedClassifier


def test_vectors_are_those_of_sentence_transformers(encoder, posts):
    texts = [*posts["text"][:40], "Ünïcode 🙂", "a"]
    assert encoder.embed(texts) == pytest.approx(encoder.network.model.encode(texts), abs=1e-5)


def test_a_vector_does_not_depend_on_its_batch(encoder, posts):
    texts = posts["text"].to_list()
    together = encoder.network.sentences(texts, lambda _: None)
    for row in range(0, len(texts), 30):
        assert np.array_equal(encoder.network.sentences([texts[row]], lambda _: None)[0], together[row])


def test_text_past_the_window_counts(encoder):
    opening = "The weather was mild. " * 60
    *long, topic = encoder.embed([opening + "We pray to God. " * 60, opening + "We fix cars. " * 60, "We pray to God."])
    assert long[0] @ topic > long[1] @ topic + 0.2


def test_cached_texts_need_no_model(encoder):
    expected, fresh = encoder.embed(["seen before"]), Encoder()
    assert np.array_equal(fresh.embed(["seen before"]), expected)
    assert "network" not in vars(fresh)


def test_a_folder_is_known_by_its_content(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    before = Encoder(str(tmp_path)).revision
    (tmp_path / "config.json").write_text("{ }")
    assert Encoder(str(tmp_path)).revision != before
    with pytest.raises(TopoiError, match="cannot be loaded"):
        Encoder(str(tmp_path)).embed(["text"])


def test_bad_names_get_messages():
    with pytest.raises(TopoiError, match="is not a folder"):
        Encoder("./no/such/folder").embed(["text"])
    with pytest.raises(TopoiError, match="--device"):
        Encoder(device="abacus").embed(["text"])


def test_a_downloaded_model_loads_without_the_network(encoder, monkeypatch):
    expected, asked = encoder.network.sentences(["text"], lambda _: None), []
    monkeypatch.setattr("huggingface_hub.file_download.get_hf_file_metadata", lambda *url, **_: asked.append(url))
    assert np.array_equal(Encoder().network.sentences(["text"], lambda _: None), expected)
    TunedClassifier.start(*Encoder().source, 2, "cpu")
    assert not asked
