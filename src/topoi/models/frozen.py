"""The fast classifier: logistic regression on frozen embeddings and character n-grams."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from topoi.models.encoder import Encoder
from topoi.models.features import Features, common_ngrams, log_counts, tfidf
from topoi.models.inputs import Inputs
from topoi.models.ridge import Array, Rows

_TEXTS_AT_ONCE = 10_000  # n-grams take several kilobytes a text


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
        ngrams, idf = common_ngrams(features.counts)
        matrix = sparse.hstack([sparse.csr_matrix(features.vectors), tfidf(features.counts, ngrams, idf)], format="csr")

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
        dense, words = np.split(self.weights, [features.vectors.shape[1]])
        return features.vectors @ dense + tfidf(features.counts, self.ngrams, self.idf) @ words + self.offsets

    def logits(self, inputs: Inputs) -> Array:
        texts = inputs.joined
        vectors = self.encoder.embed(texts)
        parts = (slice(start, start + _TEXTS_AT_ONCE) for start in range(0, len(texts), _TEXTS_AT_ONCE))
        return np.concatenate([self.apply(Features(vectors[part], log_counts(texts[part]))) for part in parts])

    def save(self, folder: Path) -> dict[str, Any]:
        arrays = {
            name: np.ascontiguousarray(array) for name, array in vars(self).items() if isinstance(array, np.ndarray)
        }
        save_file(arrays, folder / "head.safetensors")
        return {"kind": "frozen", "encoder": self.encoder.save(folder / "encoder")}

    @classmethod
    def load(cls, folder: Path, saved: dict[str, Any], device: str) -> "FrozenClassifier":
        return cls(Encoder.load(folder / "encoder", saved["encoder"], device), **load_file(folder / "head.safetensors"))
