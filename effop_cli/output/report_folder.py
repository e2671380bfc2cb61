"""`write_report`: a report as a folder."""

from pathlib import Path

from effop_cli.atomic import whole_folder
from effop_cli.output.report_page import rendered_page
from effop_cli.output.writing import write
from effop_cli.results import Report
from effop_cli.settings import StrPath


def write_report(report: Report, folder: StrPath) -> None:
    """Write index.html, and each result as CSV and as JSON. The page needs the `report` extra."""
    page = rendered_page(report.page)
    with whole_folder(Path(folder), "report") as draft:
        (draft / "index.html").write_text(page, encoding="utf-8", newline="")
        for name, result in report.results.items():
            for suffix in ("csv", "json"):
                with (draft / f"{name}.{suffix}").open("w", encoding="utf-8", newline="") as stream:
                    write(result, stream, format="csv" if suffix == "csv" else "json")
