"""The fast classifier: logistic regression on frozen embeddings and character n-grams."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from topoi.models.encoder import Encoder, Vectors
from topoi.models.inputs import Inputs
from topoi.models.ridge import Array, Rows

# Part of the saved format. Hashing means that a saved model holds no fragment of its training texts.
_NGRAMS = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 5), n_features=2**20, alternate_sign=False, norm=None)
_MOST_NGRAMS = 100_000


@dataclass(frozen=True)
class Features:
    vectors: Vectors
    counts: sparse.csr_matrix  # 1 + the log count of each hashed n-gram

    @classmethod
    def of(cls, inputs: Inputs, encoder: Encoder) -> "Features":
        texts = inputs.texts
        if inputs.additions is not None:
            texts = [f"{text} {added}".strip() for text, added in zip(texts, inputs.additions, strict=True)]
        counts = _NGRAMS.transform(texts)
        counts.data = 1 + np.log(counts.data)
        return cls(encoder.embed(texts), counts)

    def __getitem__(self, rows: Rows) -> "Features":
        return Features(self.vectors[rows], self.counts[rows])

    def matrix(self, ngrams: Rows, idf: Array) -> sparse.csr_matrix:
        weighted = normalize(self.counts[:, ngrams] @ sparse.diags(idf))
        return sparse.hstack([sparse.csr_matrix(self.vectors), weighted], format="csr")


@dataclass(frozen=True)
class FrozenClassifier:
    encoder: Encoder
    ngrams: Rows  # the hashes in use
    idf: Array
    weights: Array  # (embedding width + ngrams, labels)
    offsets: Array

    @classmethod
    def fit(
        cls, encoder: Encoder, features: Features, targets: Array, multilabel: bool, c: float
    ) -> "FrozenClassifier":
        """`c` is scikit-learn's inverse penalty."""
        uses = np.bincount(features.counts.indices, minlength=_NGRAMS.n_features)
        ngrams = np.sort(np.argsort(-uses, kind="stable")[: np.clip((uses >= 2).sum(), 1, _MOST_NGRAMS)])
        idf = 1 + np.log((1 + len(targets)) / (1 + uses[ngrams]))
        matrix = features.matrix(ngrams, idf)

        # A label that these rows lack, or all have, keeps zero weights and its smoothed share.
        present = targets.sum(axis=0)
        weights = np.zeros((matrix.shape[1], len(present)))
        offsets = np.log((present + 0.5) / (len(targets) - present + 0.5 if multilabel else len(targets)))
        varied = np.flatnonzero((present > 0) & (present < len(targets)))
        with threadpool_limits(1):  # the solver's many small products only lose by threads
            for labels in varied[:, None] if multilabel else [varied] if len(varied) else []:
                answers = targets[:, labels[0]] if multilabel else targets[:, labels].argmax(axis=1)
                model = LogisticRegression(C=c, max_iter=1000).fit(matrix, answers)
                # With two classes there is one set of weights, for the second against the first.
                offsets[labels] = 0
                fitted = labels[-len(model.coef_) :]
                weights[:, fitted], offsets[fitted] = model.coef_.T, model.intercept_
        return cls(encoder, ngrams, idf, weights, offsets)

    def apply(self, features: Features) -> Array:
        return features.matrix(self.ngrams, self.idf) @ self.weights + self.offsets

    def logits(self, inputs: Inputs) -> Array:
        return self.apply(Features.of(inputs, self.encoder))

    def save(self, folder: Path) -> dict[str, Any]:
        arrays = {name: array for name, array in vars(self).items() if isinstance(array, np.ndarray)}
        save_file(arrays, folder / "head.safetensors")
        return {"kind": "frozen", "encoder": self.encoder.save(folder / "encoder")}

    @classmethod
    def load(cls, folder: Path, saved: dict[str, Any], device: str) -> "FrozenClassifier":
        return cls(Encoder.load(folder / "encoder", saved["encoder"], device), **load_file(folder / "head.safetensors"))
