"""`write_report`: a report as a folder."""

from pathlib import Path

from effop_cli.atomic import whole_folder
from effop_cli.output.report_page import rendered_page
from effop_cli.output.writing import write
from effop_cli.results import Report
from effop_cli.settings import StrPath


def write_report(report: Report, folder: StrPath) -> None:
    """Write a report's page as index.html, and each of its results as CSV and as JSON.

    Parameters
    ----------
    report
        What `report` returned.
    folder
        A new folder, or that of an earlier report, in which files of your own are kept.

    Examples
    --------
    >>> with effop_cli.load("corpus") as model:
    ...     effop_cli.write_report(effop_cli.report(model), "report")
    """
    page = rendered_page(report.page)
    with whole_folder(Path(folder), "report") as draft:
        (draft / "index.html").write_text(page, encoding="utf-8", newline="")
        for name, result in report.results.items():
            for suffix in ("csv", "json"):
                with (draft / f"{name}.{suffix}").open("w", encoding="utf-8", newline="") as stream:
                    write(result, stream, format="csv" if suffix == "csv" else "json")
