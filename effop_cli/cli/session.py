"""What every command does around its one library call: check, load, and render."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import effop_cli
from effop_cli.atomic import FolderKind, check_file, check_folder
from effop_cli.cli.console import ConsoleListener
from effop_cli.results import Result
from effop_cli.settings import LOAD_GROUPS
from effop_cli.settings.checks import require
from effop_cli.settings.declaration import keywords_of, updated
from effop_cli.settings.solver import SolverSettings

if TYPE_CHECKING:
    from effop_cli.model.model import Model


@dataclass(frozen=True)
class Session:
    """`options` are those that the user gave and that are the command's own."""

    model: "Model"
    options: dict[str, Any]
    output: str | None
    _style: dict[str, Any]
    _listener: ConsoleListener

    def show(self, result: Result) -> None:
        if self.output is None:
            self._listener.stop_bars()
            is_table = self._style.get("format", "table" if sys.stdout.isatty() else "") == "table"
            if not is_table and isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        effop_cli.write(result, self.output, **self._style)


@contextmanager
def session(parsed: dict[str, Any], folder: FolderKind | None = None) -> Iterator[Session]:
    """`folder` is the kind of folder that -o names, for the commands that write one."""
    from effop_cli.cli.destinations import refuse_input_as_output
    from effop_cli.corpus.locations import default_corpus
    from effop_cli.output.writing import format_of

    given = {keyword: value for keyword, value in parsed.items() if value not in (None, ())}
    updated(SolverSettings(), given)  # a bad value fails before the corpus is read
    corpus, output = given.pop("corpus", None) or (default_corpus(),), given.pop("output", None)
    require(output != "", "output", "needs a name")
    output = None if output == "-" and not folder else output
    if output and not folder and "format" not in given:
        format_of(Path(output))
    for path in filter(None, (output, given.get("write_aliases"))):
        if folder != "model":  # fitting a saved model again replaces it whole
            refuse_input_as_output(path, corpus, given)
        check_folder(Path(path), folder) if folder else check_file(Path(path))
    style: dict[str, Any] = {
        keyword: given.pop(keyword) for keyword in ("format", "raw_cells") if keyword in given
    }
    reading = {k: given.pop(k) for k in keywords_of(*LOAD_GROUPS) if k in given}
    listener = ConsoleListener(given.pop("quiet", False))
    try:
        with effop_cli.load(*corpus, listener=listener, **reading) as model:
            yield Session(model, given, output, style, listener)
    finally:
        listener.stop_bars()
