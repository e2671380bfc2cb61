"""`effop suggest`."""

from typing import Any

import click

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session
from effop_cli.settings.checks import refuse_given


@command("effop suggest corpus/ --top 3", "effop suggest corpus/ --evaluate")
@options.new_corpus("Suggest for this corpus, not the untagged documents.")
@options.top("Tags for each document (10)")
@click.option("--min-score", type=float, metavar="X", help="Leave out lower scores.")
@click.option("--evaluate", is_flag=True, help="Measure held-out precision and recall.")
@options.PRECISION
@options.OUTPUT
@options.CORPUS
def suggest(evaluate: bool, **parsed: Any) -> None:
    """Suggest tags for untagged or new documents."""
    if evaluate:
        refuse_given(parsed, ["for_"], "to --evaluate")
    with session(parsed) as run:
        analysis = effop_cli.evaluate_suggestions if evaluate else effop_cli.suggest
        run.show(analysis(run.model, **run.options))
