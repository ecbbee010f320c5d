"""A data set's distinct texts as vectors and clusters, from which the audit takes its samples."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.concepts.coding import Coding
from topoi.concepts.retrieval import Retriever
from topoi.jobs.audit.sample import Sample
from topoi.models.ridge import Array, design
from topoi.tables.dataset import Dataset

# A cluster keeps its event's structure only if this share of its texts read as that structure themselves.
# Otherwise gifts to a charity, nearest to "donates to an election campaign", would speak of government.
_AGREEMENT = 0.6


@dataclass(frozen=True)
class Corpus:
    # One row for each distinct labelled text: the audited ones (train and valid) first, then the test
    # split's, then those set aside. Has the data set's columns, and concept, fit and structure.
    texts: pl.DataFrame
    features: Array
    audited: Sample
    test: Sample | None
    coding: Coding  # of the audited texts


def build_corpus(dataset: Dataset, retriever: Retriever, clusters: int) -> Corpus:
    labelled = dataset.rows.drop_nulls(["text", "label"])
    texts = pl.concat([dataset.used, labelled]).unique("key", keep="first", maintain_order=True)
    audited = dataset.used.filter(pl.col("split") != "test").height
    vectors = retriever.encoder.embed(texts["text"].to_list())

    coding = retriever.clusters(vectors, np.arange(texts.height) < audited, clusters)
    names = pl.Series([concept.name for concept in coding.concepts], dtype=pl.String)
    matches = coding.table.select(index="row", concept=names.gather(coding.table["concept"]), fit="score")
    texts = texts.with_row_index("index").join(matches, on="index", how="left", maintain_order="left")

    readings = retriever.structures.of_texts(vectors)
    texts = texts.with_columns(structure=retriever.agreed_structures(vectors, readings))
    coding = Coding(coding.table.filter(pl.col("row") < audited), coding.concepts)
    concepts = tuple(
        concept
        if (readings[rows] == concept.structure).sum() >= _AGREEMENT * len(rows)
        else replace(concept, structure=None)
        for concept, rows in zip(coding.concepts, coding.members(), strict=True)
    )
    features = design(vectors, audited)

    def sample(start: int, stop: int) -> Sample:
        part = texts[start:stop]
        return Sample(
            features=features[start:stop],
            labels=label_numbers(part["label"], dataset),
            classes=len(dataset.labels),
            groups=dataset.group_numbers(part),
            trusted=(part["split"] == "valid").to_numpy(),
        )

    test = sample(audited, dataset.used.height) if "test" in dataset.tables else None
    return Corpus(texts, features, sample(0, audited), test, Coding(coding.table, concepts))


def label_numbers(labels: pl.Series, dataset: Dataset) -> NDArray[np.intp]:
    return labels.cast(pl.Enum(dataset.labels)).to_physical().to_numpy().astype(np.intp)
