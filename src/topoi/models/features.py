"""What the linear classifiers read: a frozen embedding and character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from topoi.models.encoder import Encoder, Vectors
from topoi.models.inputs import Inputs
from topoi.models.ridge import Array, Rows

# Part of the saved format. Hashing means that a saved model holds no fragment of its training texts.
NGRAMS = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 5), n_features=2**20, alternate_sign=False, norm=None)
MOST_NGRAMS = 100_000


@dataclass(frozen=True)
class Features:
    vectors: Vectors
    counts: sparse.csr_matrix  # 1 + the log count of each hashed n-gram

    @classmethod
    def of(cls, inputs: Inputs, encoder: Encoder) -> "Features":
        texts = inputs.joined
        return cls(encoder.embed(texts), log_counts(texts))

    @classmethod
    def stacked(cls, parts: Sequence["Features"]) -> "Features":
        return cls(np.vstack([each.vectors for each in parts]), sparse.vstack([each.counts for each in parts], "csr"))

    def __getitem__(self, rows: Rows) -> "Features":
        return Features(self.vectors[rows], self.counts[rows])


def common_ngrams(counts: sparse.csr_matrix, most: int = MOST_NGRAMS) -> tuple[Rows, Array]:
    """The hashes that two texts or more have, and their inverse document frequencies."""
    uses = np.bincount(counts.indices)
    hashes = np.flatnonzero(uses)
    kept = hashes[np.sort(np.argsort(-uses[hashes], kind="stable")[: np.clip((uses >= 2).sum(), 1, most)])]
    return kept, 1 + np.log((1 + counts.shape[0]) / (1 + uses[kept]))


def tfidf(counts: sparse.csr_matrix, ngrams: Rows, idf: Array) -> sparse.csr_matrix:
    weighted = counts[:, ngrams] @ sparse.diags(idf)
    return normalize(weighted) if weighted.nnz else weighted


def log_counts(texts: Sequence[str]) -> sparse.csr_matrix:
    """No n-gram crosses a space, so each distinct word is hashed only once."""
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(word, len(numbers)) for word in text.split()] for text in texts]
    words, starts = [word for row in rows for word in row], np.cumsum([0, *map(len, rows)])
    uses = sparse.csr_matrix((np.ones(len(words)), words, starts), (len(rows), max(len(numbers), 1)))
    counts = uses @ NGRAMS.transform(list(numbers) or [""])
    counts.data = 1 + np.log(counts.data)
    return counts
