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
@click.option("--text", help="Match this text,")
@click.option("--doc", metavar="ID", help="or this document,")
@click.option("--term", metavar="WORD", help="or this term,")
@click.option("--queries", type=click.Path(), metavar="FILE", help="or each line or record here.")
@click.option("--find", type=options.choice(Find), help="[default: docs]")
@options.top("Matches for each query (10)")
@options.LSA
@options.OUTPUT
@options.CORPUS
def similar(**parsed: Any) -> None:
    """Find the documents, terms or tags nearest to a query."""
    if not any(parsed[query] is not None for query in ("text", "doc", "term", "queries")):
        raise click.UsageError("Give the query with --text, --doc, --term or --queries.")
    with session(parsed) as run:
        run.show(effop_cli.similar(run.model, **run.options))
