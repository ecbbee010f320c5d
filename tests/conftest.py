import itertools
import os
import re
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import settings

import topoi
from topoi.models.encoder import Encoder

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

TOPICS = {
    "government": [
        "The senate voted down the bill",
        "Parliament rejected the new bill",
        "The MPs voted against the bill",
    ],
    "religion": ["We pray to God for my aunt", "I said a prayer for my aunt", "She is praying for all of us"],
    "food": ["I baked a loaf of bread", "We are baking fresh bread", "He baked bread and rolls"],
    "sport": ["Our team won the football match", "We won the big match", "My side won the final game"],
}
ENDINGS = ["today", "again", "last night", "this morning", "on Monday", "at last", "yesterday", "this week"]


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOPOI_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def research_data():
    folder = os.environ.get("TOPOI_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("TOPOI_DATA does not name a folder of research data")
    return Path(folder)


@pytest.fixture(scope="session")
def encoder():
    return Encoder()


@pytest.fixture(scope="session")
def posts():
    """288 posts. Those on government are nearly all angry, those on religion nearly all calm, the rest even."""
    rows = []
    for topic, openings in TOPICS.items():
        texts = [f"{opening} {ending}{mark}" for opening, ending, mark in itertools.product(openings, ENDINGS, ".!?")]
        angry = np.random.default_rng(0).permutation(72) < {"government": 68, "religion": 4}.get(topic, 36)
        rows += [(text, "angry" if flag else "calm") for text, flag in zip(texts, angry, strict=True)]
    return pl.DataFrame(rows, schema=["text", "mood"], orient="row").sample(fraction=1, shuffle=True, seed=0)


@pytest.fixture(scope="session")
def audited(posts):
    return topoi.audit(posts, negative="angry", positive="calm")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, posts):
    """The folder of a one-layer BERT with random weights, which knows the words of `posts`."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted(set(re.findall(r"\w+|\S", " ".join(posts["text"]).lower()))),
    ]
    folder = tmp_path_factory.mktemp("tiny")
    BertTokenizer(vocab={word: index for index, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "max_position_embeddings": 64}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def questions():
    """96 questions whose right answer is the one that mentions bread."""
    rng, asked = np.random.default_rng(0), ["Why did {} do this?", "How would {} feel?", "What will happen to {}?"]
    rows = []
    for opening, ending in itertools.product(itertools.chain(*TOPICS.values()), ENDINGS):
        answers = rng.permutation(["fresh bread", "the big match", "a prayer"]).tolist()
        question = rng.choice(asked).format(rng.choice(["Ada", "Bo"]))
        rows.append((f"Ada told Bo: {opening} {ending}.", question, *answers, "ABC"[answers.index("fresh bread")]))
    return pl.DataFrame(rows, ["context", "question", "answerA", "answerB", "answerC", "correct"], orient="row")


@pytest.fixture(scope="session")
def topics(posts):
    """The same posts, labelled by topic, which any model can learn."""
    starts = {opening: topic for topic, openings in TOPICS.items() for opening in openings}
    return posts.select("text", topic=pl.col("text").str.extract(f"^({'|'.join(starts)})").replace_strict(starts))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)
