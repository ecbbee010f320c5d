"""The commands that discover themes."""

from importlib import import_module
from typing import Annotated

import typer
from typer import Option

from topoi.cli import options
from topoi.cli.opinions import Authors, By
from topoi.cli.running import run
from topoi.runtime import defaults

app = typer.Typer()

Start = Annotated[str | None, Option(metavar="NAME_OR_FILE", help="A codebook to start from.")]


@app.command()
def themes(
    call: typer.Context,
    data: options.Data,
    out: options.OutFolder = None,
    text: options.Text = None,
    codebook: Start = None,
    count: Annotated[int | None, Option(metavar="N", help="New themes; by default, more for more posts.")] = None,
    format: options.Format = "csv",
    encoder: options.Encoder = defaults.ENCODER,
    device: options.Device = "auto",
    cluster: options.Cluster = None,
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Propose themes for the posts that no codebook covers yet, and write them as a codebook."""
    run(call)


@app.command()
def workbench(
    call: typer.Context,
    data: Annotated[str, typer.Argument(metavar="DATA", help="A table of posts, or a project's file.")],
    project: Annotated[
        str | None, Option(metavar="FILE", help="Where the work is kept; by default DATA.topoi.sqlite.")
    ] = None,
    text: options.Text = None,
    label: Annotated[str | None, Option(metavar="COL", help="Labels to explain by rules, and to audit.")] = None,
    by: By = None,
    group: Authors = None,
    codebook: Start = None,
    replay: Annotated[str | None, Option(metavar="FILE", help="An exported log of edits to start from.")] = None,
    port: Annotated[int, Option(metavar="N", help="On 127.0.0.1; by default a free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
    encoder: Annotated[str | None, Option(metavar="MODEL", help="A sentence encoder, for a new project.")] = None,
    device: options.Device = "auto",
    seed: Annotated[int | None, Option(metavar="N", help="For a new project; by default 0.")] = None,
    json: Annotated[bool, Option("--json", help="Print the address as one JSON object.")] = False,
) -> None:
    """Build themes, label posts and try rules, in your browser."""
    import_module("topoi.workbench").serve(**call.params)
