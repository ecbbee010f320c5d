"""The `topoi` command. Each subcommand passes its options to the function of the same name."""

import io
import json as json_module
import sys
from typing import Annotated, Any

import typer
from typer import Option

import topoi
from topoi.cli import options
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError
from topoi.runtime.progress import printable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"topoi {topoi.__version__}")
        raise typer.Exit


@app.callback()
def _topoi(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Make the social assumptions in text explicit."""


@app.command()
def demo(
    context: typer.Context,
    out: options.OutFolder = None,
    encoder: options.Encoder = defaults.ENCODER,
    device: options.Device = "auto",
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Audit sentences of State of the Union addresses, labelled by era."""
    _run(context)


@app.command()
def audit(
    context: typer.Context,
    data: options.Data,
    out: options.OutFolder = None,
    text: options.Text = None,
    label: options.Label = None,
    group: options.Group = None,
    valid: options.Valid = None,
    test: options.Test = None,
    duplicates: options.Duplicates = "majority",
    positive: Annotated[
        list[str] | None, Option(metavar="LABEL", help="A label that shows a positive attitude. Repeatable.")
    ] = None,
    negative: Annotated[
        list[str] | None, Option(metavar="LABEL", help="A label that shows a negative attitude. Repeatable.")
    ] = None,
    knowledge: options.Knowledge = defaults.KNOWLEDGE,
    clusters: Annotated[
        int, Option(metavar="N", help="How many of the most common events to use.")
    ] = defaults.CLUSTERS,
    min_fit: options.MinFit = None,
    sample: Annotated[int, Option(metavar="N", help="Also write N random events' texts, for you to judge.")] = 0,
    format: Annotated[str, Option(metavar="KIND", help="Of the tables: csv, tsv, xlsx, json, jsonl, parquet.")] = "csv",
    encoder: options.Encoder = defaults.ENCODER,
    protocol: Annotated[
        str, Option(metavar="NAME", help="fast, or paper to add the paper's 40 or so fine-tuning runs.")
    ] = "fast",
    confirm: Annotated[int, Option(metavar="N", help="Fine-tune without each of the top N events.")] = 0,
    finetune_encoder: Annotated[str | None, Option(metavar="MODEL", help="To fine-tune, if not --encoder.")] = None,
    learning_rate: Annotated[float, Option(metavar="RATE", help="In fine-tuning.")] = defaults.LEARNING_RATES[0],
    epochs: Annotated[int, Option(metavar="N", help="In fine-tuning.")] = defaults.EPOCHS,
    batch_size: options.BatchSize = defaults.BATCH_SIZE,
    accumulate: options.Accumulate = 1,
    seeds: options.Seeds = defaults.SEEDS,
    device: options.Device = "auto",
    cluster: options.Cluster = None,
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Find the events that go with a label, those that a model leans on, and rows that look mislabelled."""
    _run(context)


@app.command()
def events(
    context: typer.Context,
    data: options.Data,
    out: options.OutTable = None,
    text: options.Text = None,
    knowledge: options.Knowledge = defaults.KNOWLEDGE,
    method: options.Method = "nearest",
    top: Annotated[int, Option(metavar="N", help="Events for each row.")] = 3,
    relation: Annotated[str, Option(metavar="NAME", help="The graph's relation to show as attributes.")] = "xAttr",
    min_fit: options.MinFit = None,
    sample: Annotated[int, Option(metavar="N", help="Also write N random matches, for you to judge.")] = 0,
    label: Annotated[str | None, Option(metavar="COL", help="A column of labels to show in that sample.")] = None,
    judged: Annotated[bool, Option("--judged", help="DATA is a sample that you filled in: score it.")] = False,
    encoder: options.Encoder = defaults.ENCODER,
    device: options.Device = "auto",
    cluster: options.Cluster = None,
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Match each row to everyday events, with their attributes."""
    _run(context)


@app.command()
def train(
    context: typer.Context,
    data: options.Data,
    out: options.OutFolder = None,
    text: options.Text = None,
    label: options.Label = None,
    multilabel: Annotated[bool, Option("--multilabel", help="A cell of the label column may hold several.")] = False,
    group: options.Group = None,
    valid: Annotated[str | None, Option(metavar="FILE", help="Rows to choose settings and calibrate on.")] = None,
    test: options.Test = None,
    duplicates: options.Duplicates = "majority",
    encoder: options.Encoder = defaults.ENCODER,
    finetune: Annotated[bool, Option("--finetune", help="Train the encoder too. Slow without a GPU.")] = False,
    learning_rate: Annotated[
        list[float] | None, Option(metavar="RATE", help="Repeat it to try several; by default 2e-5 and 8e-5.")
    ] = None,
    epochs: Annotated[list[int] | None, Option(metavar="N", help="Repeat it to try several; by default 3.")] = None,
    batch_size: options.BatchSize = defaults.BATCH_SIZE,
    accumulate: options.Accumulate = 1,
    augment: Annotated[
        str, Option(metavar="WAY", help="Add retrieved knowledge to the texts: none, 1 to 5, or auto.")
    ] = "none",
    knowledge: options.Knowledge = defaults.KNOWLEDGE,
    method: options.Method = "nearest",
    retrieval_encoder: Annotated[
        str, Option(metavar="MODEL", help="The encoder that retrieves events.")
    ] = defaults.ENCODER,
    seeds: options.Seeds = defaults.SEEDS,
    device: options.Device = "auto",
    cluster: options.Cluster = None,
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Train a text classifier, and save it as a folder."""
    _run(context)


@app.command()
def predict(
    context: typer.Context,
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A folder that `topoi train` wrote.")],
    data: options.Data,
    out: options.OutTable = None,
    text: options.Text = None,
    device: options.Device = "auto",
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Add a prediction, and a probability for each label, to each row."""
    _run(context)


def _run(context: typer.Context) -> None:
    arguments: dict[str, Any] = dict(context.params)
    as_json, out = arguments.pop("json"), arguments["out"]
    if not (out or as_json or arguments.get("judged")):
        raise TopoiError("Say where to write the result with --out, or print it with --json.")
    result = getattr(topoi, str(context.command.name))(**arguments)
    if as_json:
        print(json_module.dumps(result.to_dict(), allow_nan=False))
    else:
        print(printable(str(result)))
        if out:
            print("\nWritten:", *result.written, sep="\n  ")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a label's characters may be beyond the terminal's encoding
    try:
        app()
    except TopoiError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(2)
