"""Options that mean the same in every command."""

from typing import Annotated

from typer import Argument, Option

from topoi.runtime.defaults import CODEBOOKS

Data = Annotated[str, Argument(metavar="DATA", help="A CSV, TSV, xlsx, JSON, JSON Lines or Parquet file.")]
Text = Annotated[str | None, Option(metavar="COL", help="The column of texts, if it is not obvious.")]
Label = Annotated[str | None, Option(metavar="COL", help="The column of labels, if it is not obvious.")]
Valid = Annotated[str | None, Option(metavar="FILE", help="Rows whose labels you trust, to judge the others by.")]
Test = Annotated[str | None, Option(metavar="FILE", help="Rows used for nothing but scoring.")]
Group = Annotated[
    str | None, Option(metavar="COL", help="Author, thread or the like, if rows that share one are alike.")
]
Duplicates = Annotated[
    str, Option(metavar="RULE", help="Which label a text with several gets: majority, first or last.")
]
Knowledge = Annotated[
    str, Option(metavar="GRAPH", help="builtin, atomic (downloaded once), or the path of a graph of events.")
]
MinFit = Annotated[
    float | None,
    Option(metavar="COSINE", help="The least similarity at which an event fits; 0.35 for the default encoder."),
]
Encoder = Annotated[str, Option(metavar="MODEL", help="A sentence encoder: a Hugging Face name or a folder.")]
Device = Annotated[str, Option(metavar="NAME", help="auto, cpu, cuda, cuda:1, mps, ...")]
Seed = Annotated[int, Option(metavar="N", help="The same data and seed give the same result.")]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object; --out is then optional.")]
OutFolder = Annotated[str | None, Option(metavar="DIR", help="The folder to write into.")]
OutTable = Annotated[
    str | None,
    Option(metavar="FILE", help="The table to write: .csv, .tsv, .xlsx, .json, .jsonl or .parquet."),
]
Method = Annotated[
    str, Option(metavar="NAME", help="Of retrieval: nearest (sentence embeddings) or paper (TF-IDF, then BERTScore).")
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Ray cluster to encode and fine-tune on.")]
BatchSize = Annotated[int, Option(metavar="N", help="Texts a batch, in fine-tuning.")]
Accumulate = Annotated[int, Option(metavar="N", help="Batches an update, in fine-tuning.")]
Seeds = Annotated[int, Option(metavar="N", help="How often each fine-tuning comparison is repeated.")]
LearningRates = Annotated[
    list[float] | None, Option(metavar="RATE", help="Repeat it to try several; by default 2e-5 and 8e-5.")
]
Epochs = Annotated[list[int] | None, Option(metavar="N", help="Repeat it to try several; by default 3.")]
Multilabel = Annotated[bool, Option("--multilabel", help="A cell of the label column may hold several.")]
Format = Annotated[str, Option(metavar="KIND", help="Of the tables: csv, tsv, xlsx, json, jsonl, parquet.")]
CODEBOOK = f"A .yaml codebook, a .dic or CSV dictionary, or one of: {', '.join(CODEBOOKS)}."
By = Annotated[
    str | None, Option(metavar="CODEBOOK_OR_COL", help="A codebook or a column, in place of everyday events.")
]
Prediction = Annotated[str | None, Option(metavar="COL", help="The predictions, if they are not obvious.")]
