"""`effop fit`."""

from typing import Any

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session


@command("effop fit corpus/ -o model/")
@options.output_folder("MODEL", "A new folder, or a model to replace.")
@options.LSA
@options.CORPUS
def fit(**parsed: Any) -> None:
    """Save a model that every command takes in place of the corpus."""
    with session(parsed, "model") as run:
        effop_cli.fit(run.model, parsed["output"], **run.options)
