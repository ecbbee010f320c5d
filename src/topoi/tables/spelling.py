"""When two cells count as the same text, label or group."""

import polars as pl

_MISSING = ["na", "n/a", "nan", "null", "none", "."]


def text_key(cells: pl.Series) -> pl.Series:
    """Equal for cells that differ only in letter case, spacing, invisible characters or Unicode form."""
    folded = cells.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\p{Cf}", "")
    return folded.str.replace_all(r"[\s\p{Cc}]+", " ").str.strip_chars()


def label_key(cells: pl.Series) -> pl.Series:
    """As `text_key`; also, 1.0 is 1 and a full stop after a word is nothing."""
    return text_key(cells).str.replace(r"^([+-]?\d+)[.,]0+$", "${1}").str.replace(r"(\p{L})\.$", "${1}")


def tidy_labels(cells: pl.Series) -> pl.Series:
    """Give each label its most common spelling. "NA" is a label, except where all others are numbers;
    a spreadsheet's error "#N/A" never is.

    >>> tidy_labels(pl.Series(["Pro", "pro", "Pro", "NA"])).to_list()
    ['Pro', 'Pro', 'Pro', 'NA']
    >>> tidy_labels(pl.Series(["1.0", "1", "0", "NA"])).to_list()
    ['1', '1', '0', None]
    """
    keys = label_key(cells)
    missing = keys.is_in(_MISSING)
    others = keys.filter(~missing)
    numbers = others.n_unique() > 1 and others.str.contains(r"^([+-]?[\d.,]+|true|false)$").all()
    frame = pl.DataFrame({"cell": cells, "key": keys, "gap": (missing & numbers) | (keys == "#n/a")})
    usual = pl.col("cell").sort_by(-pl.col("uses"), pl.col("cell").str.len_chars(), "cell").first().over("key")
    counted = frame.with_columns(uses=pl.len().over("cell").cast(pl.Int64))
    return counted.select(pl.when(~pl.col("gap")).then(usual)).to_series()
