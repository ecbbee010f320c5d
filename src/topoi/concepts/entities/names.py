"""Gives the variants of an entity one key, by spelling alone, unless the user's aliases say otherwise."""

import re
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from topoi.runtime.errors import listed
from topoi.runtime.progress import note
from topoi.tables import columns
from topoi.tables.content import read_bytes
from topoi.tables.read import Source, decode, paths_among, read_table
from topoi.tables.spelling import text_key

PRONOUNS = {"me": "I", "i": "I", "us": "we", "we": "we", "them": "they", "they": "they", "him": "he", "he": "he"}
PRONOUNS |= {"she": "she", "you": "you"}
_OPENING = (
    r"(?i)^(?:(?:the|an?|our|my|your|their|his|her|its|this|these|those|all|many|some|more|every|[\d,.]+[km]?) )+"
)
_TITLE = r"^(?:(?:President|Pres|Senator|Sen|Rep|Governor|Gov|Dr|Mr|Gen|Sec|Secretary|Speaker)\.? )(\p{Lu})"
_PLURALS = (("(wo)?men$", "${1}man"), ("children$", "child"), ("(..)ies$", "${1}y"), ("(..[^sui])s$", "${1}"))


def entity_keys(phrases: pl.Series, aliases: Mapping[str, str]) -> pl.Series:
    """An alias counts where it is spelt as the phrase is, and otherwise for the phrase's variants.

    >>> phrases = pl.Series(["President Obama's", "the Women", "#PlannedParenthood", "us", "the U.S.", "ISIS"])
    >>> entity_keys(phrases, {}).to_list()
    ['obama', 'woman', 'plannedparenthood', 'we', 'US', 'isis']
    """
    keys = _keys(phrases)
    if not aliases:
        return keys
    spelt, meant = (pl.Series(list(each), dtype=pl.String) for each in (aliases, aliases.values()))
    named = "=" + text_key(meant)  # so that the user can part what spelling would join
    exact, alike = (dict(zip(reversed(own), reversed(named), strict=True)) for own in (_spelling(spelt), _keys(spelt)))
    return _spelling(phrases).replace_strict(exact, default=None, return_dtype=pl.String).fill_null(keys.replace(alike))


def entity_names(phrases: pl.Series, keys: pl.Series, aliases: Mapping[str, str]) -> pl.Series:
    """The user's name for each phrase's entity, or else its commonest spelling here."""
    meant = pl.Series(list(aliases.values()), dtype=pl.String)
    given = dict(zip("=" + text_key(meant), meant, strict=True)) | {name.lower(): name for name in PRONOUNS.values()}
    frame = pl.DataFrame({"key": keys, "phrase": phrases.str.replace_all(r"\s+", " ")})
    uses = (
        frame.group_by("key", "phrase")
        .len()
        .sort(-pl.col("len").cast(pl.Int64), pl.col("phrase").str.len_chars(), "phrase")
    )
    usual = dict(uses.unique("key", keep="first").select("key", "phrase").rows()) | given
    return keys.replace_strict(usual, return_dtype=pl.String)


def read_aliases(source: Source) -> dict[str, str]:
    """From a table with columns `alias` and `entity`, or a .txt file with a blank line after each entity's aliases."""
    if (paths := paths_among(source)) and paths[0].suffix.lower() == ".txt":
        name, pairs = paths[0].name, _blocks(paths[0])
    else:
        table = read_table(source, "aliases", ["alias", "entity"])
        cells = [columns.cells(table, columns.find_column(table, each, "--aliases")) for each in ("alias", "entity")]
        name, pairs = table.name, pl.DataFrame(cells).drop_nulls().rows()
    frame = pl.DataFrame(pairs, {"alias": pl.String, "entity": pl.String}, orient="row")
    frame = frame.with_columns(spelt=_spelling(frame["alias"]), meant=text_key(frame["entity"]))
    torn = pl.col("meant").n_unique().over("spelt") > 1
    if len(unclear := frame.filter(torn).unique("spelt", keep="first", maintain_order=True)["alias"]):
        note(f"{name}: {listed(unclear)} each stand for several entities, and so are not used.")
    return {entity: entity for _, entity in pairs} | dict(frame.filter(~torn).select("alias", "entity").rows())


def _blocks(path: Path) -> list[tuple[str, str]]:
    blocks = re.split(r"\n\s*\n", "\n".join(decode(read_bytes(path), path.name).splitlines()))
    groups = [[line.strip() for line in block.strip().splitlines()] for block in blocks]
    return [(alias, group[0]) for group in groups for alias in group]


def _spelling(phrases: pl.Series) -> pl.Series:
    return pl.select(
        pl.when(phrases.str.contains(r"^U\.?S\.?$")).then(pl.lit("US")).otherwise(text_key(phrases))
    ).to_series()


def _keys(phrases: pl.Series) -> pl.Series:
    phrases = phrases.str.replace(r"['\u2019]s?$", "").str.replace(_OPENING, "").str.replace(_TITLE, "${1}")
    keys = (spelt := _spelling(phrases)).replace({word: name.lower() for word, name in PRONOUNS.items()})
    for ending, singular in _PLURALS:
        keys = keys.str.replace(ending, singular)
    acronym = phrases.str.contains(r"^[#@]?\p{Lu}{3,4}$") & ~spelt.is_in(list(PRONOUNS))
    return (
        spelt.zip_with(acronym, keys).str.replace_all(r"[^\w]", "").replace("", None).fill_null(spelt).alias("entity")
    )
