"""The commands for rule programs."""

import os
from typing import Annotated

import typer
from typer import Argument, Option

from topoi.cli import options
from topoi.cli.running import run
from topoi.runtime import defaults

app = typer.Typer()

Program = Annotated[
    str, Argument(metavar="PROGRAM", help="A .topoi file, a PSL .json, an Alchemy .mln or a ProbLog .pl.")
]
Runnable = Annotated[
    str,
    Argument(metavar="PROGRAM", help="A .topoi, PSL .json, Alchemy .mln or ProbLog .pl, or a learned model."),
]
Model = Annotated[str | None, Option(metavar="DIR", help="A folder from `topoi learn`, to weigh the program's rules.")]
Mode = Annotated[str | None, Option(metavar="NAME", help="map, soft or marginal; by default the syntax's own.")]
Facts = Annotated[
    list[str] | None, Option(metavar="NAME=FILE", help="A table for a predicate, or in place of a file. Repeatable.")
]
Evidence = Annotated[list[str] | None, Option(metavar="FILE", help="For a .mln program: a .db file. Repeatable.")]
Query = Annotated[
    list[str] | None,
    Option(
        metavar="WHAT", help="For a .mln: the predicates to infer, as P,Q. For a .pl: an atom, in place of its own."
    ),
]
Examples = Annotated[
    str | None, Option(metavar="FILE", help="For a .pl: a table whose columns are atoms, or the variables of --query.")
]
TimeLimit = Annotated[float, Option(metavar="SECONDS", help="About how long solving may take.")]


@app.command()
def check(
    call: typer.Context,
    program: Program,
    facts: Facts = None,
    evidence: Evidence = None,
    query: Query = None,
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Find a rule program's mistakes, and give each rule's size without grounding it."""
    _run(call, needs_out=False)


@app.command()
def infer(
    call: typer.Context,
    program: Runnable,
    out: options.OutFolder = None,
    model: Model = None,
    mode: Mode = None,
    facts: Facts = None,
    evidence: Evidence = None,
    query: Query = None,
    examples: Examples = None,
    group: Annotated[
        str | None, Option(metavar="COL", help="With --examples: rows that share it are one example.")
    ] = None,
    samples: Annotated[
        int | None, Option(metavar="N", help="For a .pl: estimate from N draws, with intervals.")
    ] = None,
    time_limit: TimeLimit = defaults.TIME_LIMIT,
    device: options.Device = "auto",
    format: options.Format = "csv",
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Ray cluster to solve independent parts on.")
    ] = None,
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Decide a rule program's open atoms together."""
    _run(call)


@app.command()
def explain(
    call: typer.Context,
    program: Runnable,
    atom: Annotated[str, Argument(metavar="ATOM", help='Such as "Stance(p1,pro)".')],
    model: Model = None,
    mode: Mode = None,
    facts: Facts = None,
    evidence: Evidence = None,
    query: Query = None,
    time_limit: TimeLimit = defaults.TIME_LIMIT,
    device: options.Device = "auto",
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Show the ground rules for and against an atom, and what would change it."""
    _run(call, needs_out=False)


@app.command()
def learn(
    call: typer.Context,
    program: Program,
    out: Annotated[str | None, Option(metavar="MODEL", help="The folder for the model and its report.")] = None,
    method: Annotated[
        str | None,
        Option(
            metavar="NAME", help="local, joint, global, likelihood or weak. By default joint, or weak without labels."
        ),
    ] = None,
    group: Annotated[
        str | None,
        Option(
            metavar="ARGUMENT",
            help="Such as thread: what a split keeps whole. By default, what rules link. "
            "For a .pl: the column whose rows are one example.",
        ),
    ] = None,
    folds: Annotated[
        int | None,
        Option(
            metavar="N",
            help="How many of five folds the comparison scores; 0 skips it. By default 5, or 1 in fine-tuning.",
        ),
    ] = None,
    mode: Mode = None,
    facts: Facts = None,
    evidence: Evidence = None,
    query: Query = None,
    examples: Examples = None,
    networks: Annotated[
        list[str] | None, Option(metavar="NAME=KIND", help="For a .pl: what an nn(...) is, as reader=text. Repeatable.")
    ] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Examples a batch, in training a network.")] = None,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="For a .pl: for each grounding and compiling.")
    ] = defaults.TIME_LIMIT,
    epochs: Annotated[int | None, Option(metavar="N", help="At most; by default 40, or 4 in fine-tuning.")] = None,
    learning_rate: Annotated[float | None, Option(metavar="RATE", help="In fine-tuning; by default 5e-5.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the checkpoint of the same command.")] = False,
    device: options.Device = "auto",
    format: options.Format = "csv",
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """Learn a rule program's weights and networks, from labels or from its rules alone."""
    _run(call)


@app.command()
def neighbours(
    call: typer.Context,
    model: Annotated[str, Argument(metavar="MODEL", help="A folder from `topoi learn`.")],
    entity: Annotated[str, Argument(metavar="ENTITY", help='Such as a12, or "author a12".')],
    kind: Annotated[str | None, Option(metavar="NAME", help="Of the neighbours; by default the entity's own.")] = None,
    count: Annotated[int, Option(metavar="N", help="How many to list.")] = 10,
    seed: options.Seed = defaults.SEED,
    json: options.Json = False,
) -> None:
    """List the entities nearest to one in a learned model's shared space."""
    _run(call, needs_out=False)


def _run(call: typer.Context, needs_out: bool = True) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the solvers have their own threads, and idle ones spin
    run(call, needs_out)
