"""The commands that compare opinions across groups."""

from typing import Annotated, Any

import typer
from typer import Option

from topoi.cli import options
from topoi.cli.running import run
from topoi.runtime import defaults

app = typer.Typer()

By = Annotated[str | None, Option(metavar="COL", help="The groups to compare, such as parties.")]
Authors = Annotated[
    str | None, Option(metavar="COL", help="Author, thread or the like. A column with such a name is found unasked.")
]


def _aspect(what: str) -> Any:
    return Option(metavar="CODEBOOK_OR_COL", help=f"{what} Or none, to leave it out.")


@app.command()
def opinions(
    call: typer.Context,
    data: options.Data,
    out: options.OutFolder = None,
    text: options.Text = None,
    stance: Annotated[str | None, _aspect("Labels of stance, even for only some rows.")] = None,
    reason: Annotated[str | None, _aspect("Labels of reasons, or a codebook such as vaccine-reasons.")] = None,
    foundation: Annotated[str | None, _aspect("Labels of moral foundations; by default a built-in codebook.")] = None,
    frames: Annotated[str | None, _aspect("Labels of policy frames; by default a built-in codebook.")] = None,
    entities: Annotated[
        str | None, Option(metavar="FILE", help="A table of entities' spans, perhaps with roles and polarities.")
    ] = None,
    aliases: Annotated[str | None, Option(metavar="FILE", help="Which phrases name the same entity.")] = None,
    context: Annotated[
        list[str] | None, Option(metavar="COL", help="What the model may know, such as party or topic. Repeatable.")
    ] = None,
    by: By = None,
    time: Annotated[str | None, Option(metavar="COL", help="Dates, to show shares over time.")] = None,
    group: Authors = None,
    model: Annotated[str | None, Option(metavar="DIR", help="Apply an earlier run's model, and train none.")] = None,
    program: Annotated[str | None, Option(metavar="FILE", help="Use this edited rule program.")] = None,
    write_program: Annotated[
        str | None, Option(metavar="DIR", help="Only write the rule program and its codebooks, for you to edit.")
    ] = None,
    score: Annotated[bool, Option(help="Score on held-out labels, which nearly doubles the training.")] = True,
    format: options.Format = "csv",
    encoder: options.Encoder = defaults.ENCODER,
    device: options.Device = "auto",
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Find each post's stance, reason, frames and moral foundation, and who is cast in which role, by group."""
    run(call, needs_out=write_program is None)


@app.command()
def prevalence(
    call: typer.Context,
    data: options.Data,
    out: options.OutFolder = None,
    prediction: options.Prediction = None,
    label: Annotated[
        str | None, Option(metavar="COL", help="Gold labels, on a random sample of the rows. By default, gold.")
    ] = None,
    gold: Annotated[list[str] | None, Option(metavar="FILE", help="A sample that you filled in. Repeatable.")] = None,
    by: By = None,
    group: Authors = None,
    multilabel: options.Multilabel = False,
    sample: Annotated[int, Option(metavar="N", help="Also write N random rows, for you to label.")] = 0,
    precision: Annotated[
        float, Option(metavar="SHARE", help="Say how many more labels intervals of plus or minus this need.")
    ] = defaults.PRECISION,
    format: options.Format = "csv",
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Estimate each concept's share, by group, from any predictions and a random sample of gold labels."""
    run(call)
