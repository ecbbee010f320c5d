"""Merges several annotators' spans in one text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from topoi.concepts.entities.phrases import TOKEN


class Mark(NamedTuple):
    start: int
    end: int
    role: str | None
    polarity: str | None
    annotator: str | None = None


def merge_marks(text: str, marks: Sequence[Mark]) -> Iterator[Mark]:
    """Each run of words that two annotators or more gave the same role. A word counts if any of it is marked.

    One run with two roles keeps the one that more gave it, and none in a tie. A lone annotator's marks stand.

    >>> marks = [Mark(0, 9, "a", None, "x"), Mark(6, 14, "a", None, "y"), Mark(0, 3, "b", None, "z")]
    >>> ["The young ones"[each.start : each.end] for each in merge_marks("The young ones", marks)]
    ['young']
    """
    if len({each.annotator for each in marks}) == 1:
        yield from marks
        return
    words, found = [each.span() for each in TOKEN.finditer(text)], defaultdict[tuple[int, int], list[Mark]](list)
    for role in dict.fromkeys(each.role for each in marks):
        own = [each for each in marks if each.role == role]
        voters = [{each.annotator for each in _within(own, *word)} for word in words]
        for agreed, places in groupby(range(len(words)), lambda at, voters=voters: len(voters[at]) > 1):  # type: ignore[misc]
            if agreed and (run := [at for at in places if any(map(str.isalnum, text[slice(*words[at])]))]):
                span = words[run[0]][0], words[run[-1]][1]
                found[span] += {each.annotator: each for each in _within(own, *span)}.values()
    for span, votes in sorted(found.items()):
        yield Mark(*span, _winner([each.role for each in votes]), _winner([each.polarity for each in votes]))


def _within(marks: Sequence[Mark], start: int, end: int) -> list[Mark]:
    return [each for each in marks if each.start < end and start < each.end]


def _winner(votes: Sequence[str | None]) -> str | None:
    best = Counter(filter(None, votes)).most_common(2)
    return best[0][0] if best and (len(best) == 1 or best[0][1] > best[1][1]) else None
