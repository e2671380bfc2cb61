"""`effop spectrum`."""

from typing import Any

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session


@command("effop spectrum corpus/", "effop spectrum corpus/ --method feshbach --lambda-index 1")
@options.top("Eigenvalues (all)")
@options.CONSTRUCTION
@options.OUTPUT
@options.CORPUS
def spectrum(**parsed: Any) -> None:
    """Compare the operator's eigenvalues with the whole problem's."""
    with session(parsed) as run:
        run.show(effop_cli.spectrum(run.model, **run.options))
