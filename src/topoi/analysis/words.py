"""Which texts have which words, and the words that set a concept's texts apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

_MOST_WORDS, _AT_ONCE = 5_000, 5_000
_DULL = "ll ve just like amp did does shall dont im rt"


class Words:
    """The most common words of some texts. `rows[i]` are the texts that contain `names[i]`."""

    def __init__(self, texts: Sequence[str], least: int = 3, phrases: bool = False) -> None:
        """With `phrases`, two words in a row count too, and common English words and users' handles do not."""
        find, starts = _phrases if phrases else _words, range(0, max(len(texts), 1), _AT_ONCE)
        pairs = pl.concat(find(texts[at : at + _AT_ONCE]).with_columns(pl.col("row") + at) for at in starts)
        common = (
            pairs.group_by("word")
            .agg("row", uses=pl.len())
            .filter(pl.col("uses") >= least)
            .sort("uses", "word", descending=[True, False])
            .head(_MOST_WORDS)
        )
        self.size = len(texts)
        self.names: list[str] = common["word"].to_list()
        self.rows: list[NDArray[np.intp]] = [rows.to_numpy().astype(np.intp) for rows in common["row"]]
        self._uses = common["uses"].to_numpy().astype(np.intp)
        self._row_of_pair = np.concatenate([np.zeros(0, np.intp), *self.rows])
        self._word_of_pair = np.repeat(np.arange(len(self.rows)), self._uses)

    def totals(self, values: NDArray[np.floating] | NDArray[np.bool_]) -> NDArray[Any]:
        """For each word, the sum of a value over the texts that contain it."""
        return np.bincount(self._word_of_pair, values[self._row_of_pair], minlength=len(self.names))

    def typical(self, inside: NDArray[np.bool_], count: int = 5, ratio: float = 4) -> tuple[str, ...]:
        """Words that are frequent in the `inside` texts and at least `ratio` times as frequent as in the rest."""
        uses = self.totals(inside)
        here = uses / inside.sum()
        elsewhere = (self._uses - uses + 1) / (self.size - inside.sum() + 1)
        merit = np.where((uses >= 3) & (here >= ratio * elsewhere), here * np.log((here + 1e-9) / elsewhere), 0)
        return tuple(self.names[word] for word in np.argsort(-merit, kind="stable")[:count] if merit[word] > 0)


def _words(texts: Sequence[str]) -> pl.DataFrame:
    plain = pl.col("text").str.to_lowercase().str.replace_all(r"https?://\S+", " ")
    words = pl.DataFrame({"text": texts}, {"text": pl.String}).select(
        word=plain.str.extract_all(r"\p{L}\w+").list.unique()
    )
    return words.with_row_index("row").explode("word").drop_nulls()


def _phrases(texts: Sequence[str]) -> pl.DataFrame:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    plain = pl.col("text").str.to_lowercase().str.replace_all(r"https?://\S+|@\w+|&\w+;|\w+ ?['\u2019] ?t\b", " . ")
    tokens = pl.DataFrame({"text": texts}).select(word=plain.str.extract_all(r"\w+|[^\w\s#-]")).with_row_index("row")
    word, dull = pl.col("word"), [*ENGLISH_STOP_WORDS - {"side", "system", "bill"}, *_DULL.split()]
    tokens = tokens.explode("word").with_columns(pl.when(word.str.contains(r"^\p{L}\w") & ~word.is_in(dull)).then(word))
    paired = tokens.select(
        "row", word=pl.when(pl.col("row") == pl.col("row").shift(-1)).then(word + " " + word.shift(-1))
    )
    return pl.concat([tokens, paired]).drop_nulls().unique(maintain_order=True)
