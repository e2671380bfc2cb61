"""`effop cluster`."""

from typing import Any

import click

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session
from effop_cli.settings.choices import Items


@command("effop cluster corpus/", "effop cluster corpus/ --of docs -n 6 -o groups.csv")
@click.option("--of", type=options.choice(Items), help="What to group. [default: tags]")
@click.option(
    "-n",
    type=click.IntRange(1),
    metavar="N",
    help="How many groups to make. [default: enough for each to be readable]",
)
@options.OPERATOR
@options.OUTPUT
@options.CORPUS
def cluster(**parsed: Any) -> None:
    """Sort the tags or the documents into groups."""
    with session(parsed) as run:
        run.show(effop_cli.cluster(run.model, **run.options))
