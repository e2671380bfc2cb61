"""`effop lsa`."""

from typing import Any

import click

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session
from effop_cli.settings.choices import Show


@command("effop lsa corpus/", "effop lsa corpus/ --show term-term --top 5 -o terms.csv")
@click.option(
    "--show",
    type=options.choice(Show),
    help="List the concepts, the nearest neighbours of every word or document, or their"
    " coordinates for use in other programs. [default: concepts]",
)
@options.top("How many words name a concept, or how many neighbours to list (10)")
@options.new_corpus("With --show doc-vectors, give coordinates to these other documents.")
@options.NEW_VECTORS
@options.LSA
@options.OUTPUT
@options.CORPUS
def lsa(**parsed: Any) -> None:
    """Find the main themes of the text.

    A theme, or concept, is a group of words that tend to appear in the same documents. They are
    found by latent semantic analysis, which needs no tags.
    """
    with session(parsed) as run:
        run.show(effop_cli.lsa(run.model, **run.options))
