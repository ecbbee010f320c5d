"""Which texts have which words, and the words that set a concept's texts apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

_MOST_WORDS = 5_000


class Words:
    """The most common words of some texts. `rows[i]` are the texts that contain `names[i]`."""

    def __init__(self, texts: Sequence[str], least: int = 3) -> None:
        plain = pl.col("text").str.to_lowercase().str.replace_all(r"https?://\S+", " ")
        pairs = (
            pl.DataFrame({"text": texts}, schema={"text": pl.String})
            .select(word=plain.str.extract_all(r"\p{L}\w+").list.unique())
            .with_row_index("row")
            .explode("word")
            .drop_nulls()
        )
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

    def typical(self, inside: NDArray[np.bool_], count: int = 5) -> tuple[str, ...]:
        """Words that are frequent in the `inside` texts and at least four times as frequent as in the rest."""
        uses = self.totals(inside)
        here = uses / inside.sum()
        elsewhere = (self._uses - uses + 1) / (self.size - inside.sum() + 1)
        merit = np.where((uses >= 3) & (here >= 4 * elsewhere), here * np.log((here + 1e-9) / elsewhere), 0)
        return tuple(self.names[word] for word in np.argsort(-merit, kind="stable")[:count] if merit[word] > 0)
