"""Notices, warnings and progress bars, on standard error."""

import sys
from typing import TYPE_CHECKING

import click

from effop_cli.cli.flags import with_flags
from effop_cli.results import Listener
from effop_cli.safe_text import on_one_line

if TYPE_CHECKING:
    from rich.progress import Progress


def say(message: str, label: str = "", colour: str | None = None) -> None:
    message = on_one_line(with_flags(message))
    if not sys.stderr.isatty():
        click.echo(label + message, err=True)
        return
    from rich.console import Console
    from rich.text import Text

    line = Text.assemble((label, colour or ""), message)
    Console(stderr=True).print(line, style=None if label else "dim")


class ConsoleListener(Listener):
    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._shows_bars = not quiet and sys.stderr.isatty()
        self._bar: Progress | None = None
        self._said: set[str] = set()

    def progress(self, stage: str, done: int, total: int | None) -> None:
        if not self._shows_bars:
            return
        if self._bar is None or self._bar.tasks[0].description != stage:
            self._clear()
            self._bar = _started_bar(stage)
        self._bar.update(self._bar.task_ids[0], completed=done, total=total)

    def notice(self, message: str) -> None:
        if not self._quiet:
            self._once(message)

    def warning(self, message: str) -> None:
        self._once(message, "Warning: ", "yellow")

    def stop_bars(self) -> None:
        self._clear()
        self._shows_bars = False

    def _once(self, message: str, label: str = "", colour: str | None = None) -> None:
        if message not in self._said:
            self._said.add(message)
            self._clear()
            say(message, label, colour)

    def _clear(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


def _started_bar(stage: str) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    bar = Progress(
        "{task.description}",
        BarColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task(stage, total=None)
    bar.start()
    return bar
