"""`effop duplicates`."""

from pathlib import Path
from typing import Any

import click

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session
from effop_cli.errors import UsageError


@command("effop duplicates corpus/", "effop duplicates corpus/ --write-aliases aliases.csv")
@options.top("Pairs (50)")
@click.option(
    "--write-aliases", type=click.Path(), metavar="FILE", help="Draft a file for --alias."
)
@click.option("--keep-apart", type=click.Path(), metavar="FILE", help="Pairs already refused.")
@options.RESOLVENT
@options.OUTPUT
@options.CORPUS
def duplicates(**parsed: Any) -> None:
    """Rank the pairs of tags that may be one and the same."""
    from effop_cli.corpus.locations import same_file
    from effop_cli.output.alias_draft import refuse_existing_draft

    if draft := parsed["write_aliases"]:
        refuse_existing_draft(Path(draft))
        if parsed["output"] and same_file(draft, parsed["output"]):
            raise UsageError("--write-aliases and -o name the same file.")
    with session(parsed) as run:
        run.options.pop("write_aliases", None)
        candidates = effop_cli.duplicates(run.model, **run.options)
        if draft:
            effop_cli.write_aliases(candidates, draft)
        run.show(candidates)
