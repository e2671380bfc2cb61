"""`effop explain`."""

from typing import Any

import click

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session


@command("effop explain corpus/ --tag coffee --tag tea", "effop explain corpus/ --tag coffee")
@click.option(
    "--tag",
    metavar="NAME",
    multiple=True,
    required=True,
    help="The tag to explain. Give it twice for the link between two tags.",
)
@options.top("How many words to show (10)")
@options.RESOLVENT
@options.OUTPUT
@options.CORPUS
def explain(**parsed: Any) -> None:
    """Show the words that link two tags, or that mark one."""
    with session(parsed) as run:
        run.show(effop_cli.explain(run.model, **run.options))
