"""`effop report`."""

from typing import Any

import click

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session


@command(
    "effop report corpus/ -o report/",
    "effop report corpus/ --title 'My blog' -o report/",
)
@options.output_folder("FOLDER", "Write the report to this new folder, or over an earlier report.")
@click.option("--title", metavar="TEXT", help="Call the collection this on the page.")
@click.option(
    "--keep-apart",
    type=click.Path(),
    metavar="FILE",
    help="Do not propose to merge the pairs of tags in this file.",
)
@options.RESOLVENT
@options.CORPUS
def report(**parsed: Any) -> None:
    """Make a web page on which to explore your tags and decide on merges.

    The page works offline. It shows related tags, clusters, the tree of broader tags and likely
    duplicates, and gives your decisions as a file for 'effop apply'. The same results are written
    beside it as CSV and JSON.
    """
    with session(parsed, "report") as run:
        effop_cli.write_report(effop_cli.report(run.model, **run.options), parsed["output"])
        run.model.listener.notice(f"Wrote the report. Open index.html in {parsed['output']}.")
