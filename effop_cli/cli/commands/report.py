"""`effop report`."""

from typing import Any

import effop_cli
from effop_cli.cli import options
from effop_cli.cli.help import command
from effop_cli.cli.session import session


@command("effop report corpus/ -o report/")
@options.output_folder("FOLDER", "A new folder, or an earlier report.")
@options.RESOLVENT
@options.CORPUS
def report(**parsed: Any) -> None:
    """Write a page to explore offline, with CSV and JSON results."""
    from effop_cli.output.report_page import require_report_extra

    require_report_extra()
    with session(parsed, "report") as run:
        effop_cli.write_report(effop_cli.report(run.model, **run.options), parsed["output"])
        run.model.listener.notice(f"Wrote the report. Open index.html in {parsed['output']}.")
