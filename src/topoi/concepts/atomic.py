"""ATOMIC's download and its layouts: the CSV files, ATOMIC-2020's TSV files, and archives of either."""

import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath

import polars as pl

from topoi.runtime.errors import TopoiError, first_line
from topoi.runtime.files import cache_folder
from topoi.runtime.progress import note
from topoi.tables.content import check_size, read_bytes
from topoi.tables.read import decode, parse_table, table_format

URL = "https://storage.googleapis.com/ai2-mosaic/public/atomic/v1.0/atomic_data.tgz"
RELATIONS = ("oEffect", "oReact", "oWant", "xAttr", "xEffect", "xIntent", "xNeed", "xReact", "xWant")

_ARCHIVES = (".tgz", ".tar.gz", ".tar", ".zip")
_WHOLE_GRAPH = ("v4_atomic_all_agg.csv", "v4_atomic_all.csv")  # either repeats all that the splits hold
_TRIPLE = re.compile(rb"[^\t\n]+\t(?:[xo]|is|[A-Z][a-z]+)[A-Z][A-Za-z]+\t|[^\t\n]+\t(?:Causes|Desires)\t")


def download() -> Path:
    """The official archive, fetched once. TOPOI_ATOMIC_URL names a mirror."""
    path = cache_folder("knowledge") / "atomic_data.tgz"
    if path.exists():
        return path
    import pooch

    url = os.environ.get("TOPOI_ATOMIC_URL", URL)
    note(f"Downloading ATOMIC (Sap et al. 2019, CC BY 4.0) from {url}")

    def fetch_whole(url: str, draft: str, _: object) -> None:
        pooch.HTTPDownloader(timeout=30)(url, draft, None)
        members(Path(draft), "atomic_data.tgz")  # so that a login page or half a file is never kept

    try:
        pooch.get_logger().setLevel("WARNING")
        pooch.retrieve(url, known_hash=None, fname=path.name, path=path.parent, downloader=fetch_whole)
    except (OSError, TopoiError) as error:
        raise TopoiError(
            f"ATOMIC could not be downloaded ({first_line(error)}). Fetch {url} another way and pass its path, "
            "as in --knowledge atomic_data.tgz, or leave out --knowledge to use the built-in events."
        ) from error
    return path


def is_collection(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith(_ARCHIVES)


def members(path: Path, name: str | None = None) -> dict[str, bytes]:
    """The graph's files in a folder or archive, by name. Nothing is unpacked to disk."""
    name = name or path.name
    try:
        if path.is_dir():
            sizes = {file.name: file.stat().st_size for file in path.iterdir() if file.is_file()}
            return _choose(name, sizes, lambda member: read_bytes(path / member))
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as zipped:
                return _choose(name, {info.filename: info.file_size for info in zipped.infolist()}, zipped.read)
        with tarfile.open(path) as tar:
            sizes = {info.name: info.size for info in tar if info.isfile()}
            return _choose(name, sizes, lambda member: tar.extractfile(member).read())  # type: ignore[union-attr]
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise TopoiError(f"{name} cannot be read as an archive: {first_line(error)}") from error


def _choose(name: str, sizes: dict[str, int], read: Callable[[str], bytes]) -> dict[str, bytes]:
    tables = sorted(
        member
        for member in sizes
        if table_format(member) in (".csv", ".tsv") and not PurePosixPath(member).name.startswith(".")
    )
    whole = [member for file in _WHOLE_GRAPH for member in tables if member.removesuffix(".gz").endswith(file)]
    chosen = whole[:1] or tables
    if not chosen:
        raise TopoiError(f"{name} holds no .csv or .tsv file of events.")
    check_size(sum(sizes[member] for member in chosen), name)
    return {member: read(member) for member in chosen}


def parse(content: bytes, name: str) -> pl.DataFrame | None:
    """The triples (event, relation, tail) of one file, or None if it is in neither of ATOMIC's layouts."""
    if _TRIPLE.match(content.lstrip()):
        # Split by hand, since tails hold double quotes that are not quoting.
        lines = pl.Series("line", decode(content, name).split("\n"))
        return lines.str.splitn("\t", 3).struct.rename_fields(["event", "relation", "tail"]).struct.unnest()
    if b"xattr" not in content[:1000].lower():
        return None
    frame = parse_table(content, name, ["event"])
    spelling = {column.casefold(): column for column in ("event", *RELATIONS)}
    frame = frame.rename(lambda column: spelling.get(column.casefold(), column))
    if not {"event", "xAttr"} <= set(frame.columns):
        return None
    relations = [relation for relation in RELATIONS if relation in frame.columns]
    cells = frame.unpivot(relations, index="event", variable_name="relation", value_name="tail")
    try:
        return cells.with_columns(pl.col("tail").str.json_decode(pl.List(pl.String))).explode("tail")
    except pl.exceptions.PolarsError as error:
        raise TopoiError(f'{name}: each relation\'s cell must be a JSON list, such as ["kind"].') from error
