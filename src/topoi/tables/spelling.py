"""When two cells count as the same text, label or group."""

import polars as pl

LABEL_JOINER = "; "
_MISSING = ["na", "n/a", "nan", "null", "none", "."]


def text_key(cells: pl.Series) -> pl.Series:
    """Equal for cells that differ only in letter case, spacing, invisible characters or Unicode form."""
    folded = cells.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\p{Cf}", "")
    return folded.str.replace_all(r"[\s\p{Cc}]+", " ").str.strip_chars()


def label_key(cells: pl.Series) -> pl.Series:
    """As `text_key`; also, 1.0 is 1 and a full stop after a word is nothing."""
    return text_key(cells).str.replace(r"^([+-]?\d+)[.,]0+$", "${1}").str.replace(r"(\p{L})\.$", "${1}")


def respelled(cells: pl.Series, known: pl.Series) -> pl.Series:
    """A cell that is not known, but has the `label_key` of just one that is, is spelt as that.

    >>> respelled(pl.Series(["Ann", "bo", "BO", "cy"]), pl.Series(["ann", "Bo", "bo"])).to_list()
    ['ann', 'bo', 'BO', 'cy']
    """
    single = known.filter(label_key(known).is_unique())
    alike = label_key(cells).replace_strict(label_key(single), single, default=None, return_dtype=pl.String)
    return alike.fill_null(cells).alias(cells.name)


def tidy_labels(cells: pl.Series, gaps: bool = True) -> pl.Series:
    """Give each label its most common spelling. "NA" is a label, except where all others are numbers;
    a spreadsheet's error "#N/A" never is. Without `gaps`, only that is dropped.

    >>> tidy_labels(pl.Series(["Pro", "pro", "Pro", "NA"])).to_list()
    ['Pro', 'Pro', 'Pro', 'NA']
    >>> tidy_labels(pl.Series(["1.0", "1", "0", "NA"])).to_list()
    ['1', '1', '0', None]
    """
    keys = label_key(cells)
    missing = keys.is_in(_MISSING)
    others = keys.filter(~missing)
    numbers = others.n_unique() > 1 and others.str.contains(r"^([+-]?[\d.,]+|true|false)$").all()
    frame = pl.DataFrame({"cell": cells, "key": keys, "gap": (missing & (numbers and gaps)) | (keys == "#n/a")})
    usual = pl.col("cell").sort_by(-pl.col("uses"), pl.col("cell").str.len_chars(), "cell").first().over("key")
    counted = frame.with_columns(uses=pl.len().over("cell").cast(pl.Int64))
    return counted.select(pl.when(~pl.col("gap")).then(usual)).to_series()


def tidy_label_sets(cells: pl.Series) -> pl.Series:
    """Several labels a cell, each tidied, then sorted and joined. The first mark that any cell uses separates them.

    >>> tidy_label_sets(pl.Series(["rushed pharma", "pharma", None])).to_list()
    ['pharma; rushed', 'pharma', None]
    >>> tidy_label_sets(pl.Series(['["side effect", "cost"]', "[]"])).to_list()
    ['cost; side effect', '']
    """
    if cells.str.contains(r"(?s)^\[.*\]$").all():  # a list as JSON or Python writes it
        parts = cells.str.extract_all(r""""[^"]*"|'[^']*'|[^\s,\[\]"'][^,\[\]]*""")
        parts = parts.list.eval(pl.element().str.strip_chars("\"'"))
    else:
        parts = cells.str.split(next((mark for mark in ";|," if cells.str.contains(mark, literal=True).any()), " "))
    flat = parts.to_frame("label").with_row_index().explode("label")
    labels = flat["label"].str.replace_all(";", ",").str.strip_chars().replace("", None)
    joined = (
        flat.with_columns(label=tidy_labels(labels)).group_by("index").agg(pl.col("label").drop_nulls().unique().sort())
    )
    sets = pl.Series([""] * len(cells)).scatter(joined["index"], joined["label"].list.join(LABEL_JOINER))
    return sets.zip_with(cells.is_not_null(), cells)
