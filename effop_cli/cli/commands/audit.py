"""`effop audit`."""

from typing import Any

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session


@command("effop audit corpus/ --top 5")
@options.top("The most findings of each kind (50)")
@options.PRECISION
@options.OUTPUT
@options.CORPUS
def audit(**parsed: Any) -> None:
    """Find tags that documents seem to lack, or to carry wrongly.

    Each document is compared with how you tagged the others. Read the list from the top, and stop
    where it no longer helps. No file is changed.
    """
    with session(parsed) as run:
        run.show(effop_cli.audit(run.model, **run.options))
