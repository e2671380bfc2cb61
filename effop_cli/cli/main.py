"""The `effop` command, and the mapping from what went wrong to an exit code."""

import gc
import io
import os
import signal
import sys
from typing import NoReturn

import click

from effop_cli import __version__
from effop_cli.cli import commands
from effop_cli.cli.console import say
from effop_cli.errors import EffopError

INTERRUPTED = 130
CLOSED_PIPE = 141
TERMINATED = 143

_OBJECTS_BETWEEN_COLLECTIONS = 10**5  # imports and rows make many objects, and hardly any cycles
# As a power of two. Idle BLAS threads would otherwise spin on the cores that sparse products need.
_CYCLES_BEFORE_BLAS_SLEEPS = "12"


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> None:
        """Catch here what click would turn into exit code 1."""
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except BrokenPipeError:
            _abandon_stdout()
            sys.exit(CLOSED_PIPE)
        except click.UsageError as error:
            path = (error.ctx or ctx).command_path
            _fail(f"{error.format_message()} See '{path} --help'.", error.exit_code)
        except EffopError as error:
            _fail(str(error), error.exit_code)
        except MemoryError:
            _fail("Out of memory. Try --max-terms, --min-tag-docs or a smaller --rank.", 1)
        except OSError as error:
            _abandon_stdout()
            _fail(f"{error.filename or 'Cannot write the output'}: {error.strerror or error}.", 1)


@click.group(
    cls=_Group, commands=commands.ALL, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="effop")
def effop() -> None:
    """Find related, duplicate and missing tags in a text collection.

    CORPUS is a folder of documents, a .jsonl, .csv or .tsv file, or a saved model. Left out, it is
    $EFFOP_CORPUS, ./corpus, or this folder if it holds a tags.csv.

    \b
    Examples:
      effop lsa corpus/
      effop tags --hidden text
    """


def run() -> None:
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", _CYCLES_BEFORE_BLAS_SLEEPS)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a table in an ASCII locale
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))  # so that drafts are removed
    effop(prog_name="effop")


def _fail(message: str, exit_code: int) -> NoReturn:
    say(message, "Error: ", "bold red")
    sys.exit(exit_code)


def _abandon_stdout() -> None:
    """Python flushes it again at exit, which would fail aloud."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
