"""`effop fit`."""

from typing import Any

import click

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session


@command("effop fit corpus/ -o model/", "effop fit model/ --add corpus/cold-brew-by-the-jug.txt")
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    metavar="MODEL",
    help="A new folder, or a model to replace. [default: the model that is changed]",
)
@click.option(
    "--add",
    type=click.Path(allow_dash=True),
    metavar="NEW",
    help="Take in these documents. One with a known id replaces the old one.",
)
@click.option("--remove", type=click.Path(), metavar="FILE", help="Drop the documents listed here.")
@options.NEW_VECTORS
@options.LSA
@options.CORPUS
def fit(**parsed: Any) -> None:
    """Save a model that answers at once, or add documents to one."""
    from effop_cli.corpus.locations import is_model

    if parsed["output"] is None:
        is_changed = parsed["add"] is not None or parsed["remove"] is not None
        if not (is_changed and len(parsed["corpus"]) == 1 and is_model(parsed["corpus"][0])):
            raise click.UsageError("Name the folder for the model with -o.")
        parsed["output"] = parsed["corpus"][0]
    with session(parsed, "model") as run:
        effop_cli.fit(run.model, parsed["output"], **run.options)
