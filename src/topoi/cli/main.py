"""The `topoi` command. Each subcommand passes its options to the function of the same name."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer
from typer import Option

import topoi
from topoi.cli import opinions, options, qa, rules, themes
from topoi.cli.running import run
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError
from topoi.runtime.progress import printable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(qa.app, name="qa")
app.add_typer(rules.app)
app.add_typer(opinions.app)
app.add_typer(themes.app)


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
    call: typer.Context,
    out: options.OutFolder = None,
    encoder: options.Encoder = defaults.ENCODER,
    device: options.Device = "auto",
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Audit sentences of State of the Union addresses, labelled by era."""
    run(call)


@app.command()
def audit(
    call: typer.Context,
    data: options.Data,
    out: options.OutFolder = None,
    text: options.Text = None,
    label: options.Label = None,
    group: options.Group = None,
    valid: options.Valid = None,
    test: options.Test = None,
    by: options.By = None,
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
    format: options.Format = "csv",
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
    """Find the events or concepts that go with a label, those that a model leans on, and rows that look mislabelled."""
    run(call)


@app.command()
def events(
    call: typer.Context,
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
    run(call, needs_out=not judged)


@app.command()
def train(
    call: typer.Context,
    data: options.Data,
    out: options.OutFolder = None,
    text: options.Text = None,
    label: options.Label = None,
    multilabel: options.Multilabel = False,
    group: options.Group = None,
    valid: Annotated[str | None, Option(metavar="FILE", help="Rows to choose settings and calibrate on.")] = None,
    test: options.Test = None,
    duplicates: options.Duplicates = "majority",
    encoder: options.Encoder = defaults.ENCODER,
    finetune: Annotated[bool, Option("--finetune", help="Train the encoder too. Slow without a GPU.")] = False,
    blend: Annotated[
        str | None, Option(metavar="MODEL", help="Average the fine-tuned model with a frozen one on this encoder.")
    ] = None,
    learning_rate: options.LearningRates = None,
    epochs: options.Epochs = None,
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
    run(call)


@app.command()
def predict(
    call: typer.Context,
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A folder that `topoi train` wrote.")],
    data: options.Data,
    out: options.OutTable = None,
    text: options.Text = None,
    device: options.Device = "auto",
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Add a prediction, and a probability for each label, to each row."""
    run(call)


@app.command()
def code(
    call: typer.Context,
    data: options.Data,
    out: options.OutTable = None,
    codebook: Annotated[str | None, Option(metavar="NAME_OR_FILE", help=options.CODEBOOK)] = None,
    examples: Annotated[str | None, Option(metavar="FILE", help="A table of labelled texts to learn from.")] = None,
    text: options.Text = None,
    label: Annotated[
        str | None, Option(metavar="COL", help="The labels: learnt from in --examples, and scored against in DATA.")
    ] = None,
    multilabel: Annotated[bool, Option("--multilabel", help="Allow several codes a row.")] = False,
    min_score: Annotated[float, Option(metavar="SCORE", help="Give no code that scores less, from 0 to 1.")] = 0.0,
    abstain: Annotated[bool, Option(help="Leave a row uncoded where no concept fits.")] = True,
    nearest: Annotated[int, Option(metavar="N", help="How many of its nearest examples to show for each row.")] = 1,
    encoder: options.Encoder = defaults.ENCODER,
    device: options.Device = "auto",
    cluster: options.Cluster = None,
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Code each row with a codebook's concepts, from their definitions, examples or words."""
    run(call)


@app.command()
def codebook(
    call: typer.Context,
    source: Annotated[str, typer.Argument(metavar="NAME_OR_FILE", help=options.CODEBOOK)],
    out: Annotated[str | None, Option(metavar="FILE", help="A new .yaml file to copy it to.")] = None,
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Check and show a codebook, or copy it to a file that you can edit."""
    run(call, needs_out=False)


@app.command()
def errors(
    call: typer.Context,
    data: options.Data,
    out: options.OutFolder = None,
    by: options.By = None,
    text: options.Text = None,
    label: options.Label = None,
    prediction: options.Prediction = None,
    multilabel: options.Multilabel = False,
    group: options.Group = None,
    format: options.Format = "csv",
    encoder: options.Encoder = defaults.ENCODER,
    device: options.Device = "auto",
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Find the events or concepts on which any model's predictions are wrong more often."""
    run(call)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a label's characters may be beyond the terminal's encoding
    gc.set_threshold(200_000)  # importing the libraries makes many objects, and hardly any garbage
    status: list[int] = []
    atexit.register(_leave, status)
    try:
        app()
    except TopoiError as error:
        print(printable(str(error)), file=sys.stderr)
        status.append(2)
        sys.exit(2)
    except SystemExit as leaving:
        status += [leaving.code] if isinstance(leaving.code, int) else []
        raise


def _leave(status: list[int]) -> None:
    """Runs after the libraries' own exit handlers, and spares taking their objects apart one by one."""
    if status:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status[0])
