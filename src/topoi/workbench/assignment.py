"""Each post's theme, as `topoi code` gives it with a state's codebook, but redoing only what changed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.concepts.codebooks.codebook import Codebook, Entry
from topoi.concepts.codebooks.prototypes import fit
from topoi.jobs.themes.space import Space
from topoi.models.encoder import Vectors
from topoi.tables.spelling import text_key
from topoi.workbench.edits import NO_THEME, NewTheme
from topoi.workbench.state import State


@dataclass(frozen=True, eq=False)
class Assignment:
    """A theme is its place in `keys`, and -1 is none. The arrays go by post."""

    keys: list[str]
    codebook: Codebook
    fits: list[Vectors]  # by theme
    guessed: NDArray[np.intp]  # by fit alone
    themes: NDArray[np.intp]  # with the examples and counter-examples standing
    settled: NDArray[np.bool_]  # the examples


def assign(state: State, space: Space, name: str, last: Assignment | None) -> Assignment:
    book, keys, size = _codebook(state, space, name), list(state.themes), len(space.texts)
    known = dict(zip(map(_meaning, last.codebook.entries), last.fits, strict=True)) if last else {}
    fits = [
        known[meaning] if (meaning := _meaning(each)) in known else fit(each, space.vectors, space.origin, space.embed)
        for each in book.entries
    ]
    guessed, top = np.full(size, -1), np.full(size, state.least_fit, np.float32)
    for own in fits:
        np.maximum(top, own, out=top)
    for theme in reversed(range(len(fits))):
        guessed[fits[theme] == top] = theme

    themes, settled, against = guessed.copy(), np.zeros(size, dtype=bool), dict[int, set[int]]()
    for theme, post in _posts(space, [each.counter_examples for each in book.entries]):
        against.setdefault(post, set()).add(theme)
    for post, ruled_out in against.items():
        left = [
            (own[post], -theme)
            for theme, own in enumerate(fits)
            if theme not in ruled_out and own[post] >= state.least_fit
        ]
        themes[post] = -max(left)[1] if left else -1
    for theme, post in _posts(space, [book.uncoded, *(each.all_examples for each in book.entries)]):
        themes[post], settled[post] = theme - 1, True
    return Assignment(keys, book, fits, guessed, themes, settled)


def _codebook(state: State, space: Space, name: str) -> Codebook:
    """A text is an example of one theme only: by a person's mark, or else as it was last typed, or else as a seed.
    The random sample's texts are examples of none."""
    owners = {space.texts[post]: key for key, theme in state.themes.items() for post in theme.all_seeds}
    typed = [
        *((text, NO_THEME) for text in state.uncoded),
        *((text, key) for key, theme in state.themes.items() for text in theme.all_examples),
    ]
    counters = [(text, key) for key, theme in state.themes.items() for text in theme.counter_examples]
    spelt = _spellings(space, [text for text, _ in (*typed, *counters)])
    owners |= {spelt[text]: key for text, key in typed if text in spelt}
    owners |= {space.texts[post]: key for post, key in state.marks.items()}
    marked = {(space.texts[post], key) for post, key in state.marks.items()}
    against = dict.fromkeys(
        [
            *((spelt[text], key) for text, key in counters if text in spelt),
            *((space.texts[post], key) for post, key in state.bad),
        ]
    )

    examples, counter_examples = ({key: list[str]() for key in (NO_THEME, *state.themes)} for _ in range(2))
    for text, key in owners.items():
        if (text, key) in marked or (text, key) not in against:
            examples[key].append(text)
    for text, key in (each for each in against if each not in marked):
        counter_examples[key].append(text)

    def entry(key: str, theme: NewTheme) -> Entry:
        left, parts = dict.fromkeys(examples[key]), []
        for part in theme.parts:
            texts = dict.fromkeys([*(space.texts[post] for post in part.seeds), *map(spelt.get, part.examples)])
            parts.append(
                Entry(part.name, part.definition, tuple(each for each in left if each in texts), (), part.words)
            )
            left = {each: None for each in left if each not in texts}
        return Entry(theme.name, theme.definition, tuple(left), tuple(counter_examples[key]), theme.words, tuple(parts))

    entries = tuple(entry(*each) for each in state.themes.items())
    return Codebook(
        name,
        entries,
        uncoded=tuple(examples[NO_THEME]),
        method="nearest",
        least_fit=state.least_fit,
        background=space.background,
    )


def _spellings(space: Space, texts: Sequence[str]) -> dict[str, str]:
    """One for all copies of a text: the table's, if it has that text."""
    if not texts:
        return {}
    firsts, keys = dict[str, str](), text_key(pl.Series(texts, dtype=pl.String))
    return {
        text: space.texts[post] if post >= 0 else firsts.setdefault(key, text)
        for text, key, post in zip(texts, keys, space.find(texts), strict=True)
        if post < 0 or space.open[post]
    }


def _posts(space: Space, lists: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
    """The place of each list, with each of its texts that is a post."""
    places = [place for place, texts in enumerate(lists) for _ in texts]
    posts = space.find([text for texts in lists for text in texts]).tolist()
    return [(place, post) for place, post in zip(places, posts, strict=True) if post >= 0]


def _meaning(entry: Entry) -> tuple[object, ...]:
    """All that its direction depends on."""
    return (
        entry.gloss if entry.definition or not entry.examples else "",
        entry.examples,
        entry.counter_examples,
        *map(_meaning, entry.parts),
    )
