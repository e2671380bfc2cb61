"""`effop export`."""

from typing import Any

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session


@command("effop export corpus/ -o matrices/")
@options.output_folder("FOLDER", "A new folder, or an earlier export.")
@options.CORPUS
def export(**parsed: Any) -> None:
    """Write the term and tag matrices in Matrix Market form."""
    with session(parsed, "export") as run:
        effop_cli.export(run.model, parsed["output"])
