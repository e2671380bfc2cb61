"""`effop similar`."""

from typing import Any

import click

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session
from effop_cli.settings.choices import Find


@command(
    'effop similar corpus/ --text "a flat tyre"', "effop similar corpus/ --term dough --find tags"
)
@click.option("--text", help="Search for this text.")
@click.option("--doc", metavar="ID", help="Search for what is like this document.")
@click.option("--term", metavar="WORD", help="Search for what goes with this one word.")
@click.option(
    "--queries",
    type=click.Path(),
    metavar="FILE",
    help="Run a search for each line of a .txt file, or for each record.",
)
@click.option("--find", type=options.choice(Find), help="What to look for. [default: docs]")
@options.top("How many matches to list for each search (10)")
@options.NEW_VECTORS
@options.LSA
@options.OUTPUT
@options.CORPUS
def similar(**parsed: Any) -> None:
    """Search for documents, words or tags by subject.

    A match need not hold the words that you typed. Give one of --text, --doc, --term and --queries.
    """
    if not any(parsed[query] is not None for query in ("text", "doc", "term", "queries")):
        raise click.UsageError("Give the query with --text, --doc, --term or --queries.")
    with session(parsed) as run:
        run.show(effop_cli.similar(run.model, **run.options))
