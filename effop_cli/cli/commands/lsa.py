"""`effop lsa`."""

from typing import Any

import click

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session
from effop_cli.settings.choices import Show


@command("effop lsa corpus/", "effop lsa corpus/ --show term-term --top 5 -o terms.csv")
@click.option("--show", type=options.choice(Show), help="[default: concepts]")
@options.top("Terms of a concept, or neighbours (10)")
@options.new_corpus("Fold in this corpus, with --show doc-vectors.")
@options.LSA
@options.OUTPUT
@options.CORPUS
def lsa(**parsed: Any) -> None:
    """Find the concepts in the text, by latent semantic analysis."""
    with session(parsed) as run:
        run.show(effop_cli.lsa(run.model, **run.options))
