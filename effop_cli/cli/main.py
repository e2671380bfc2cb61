"""The `effop` command, and the mapping from what went wrong to an exit code."""

import atexit
import gc
import io
import multiprocessing
import os
import sys
from typing import NoReturn

import click

from effop_cli import __version__, kernels
from effop_cli.cli import commands
from effop_cli.cli.console import say
from effop_cli.cli.signals import stopping_on_signals
from effop_cli.errors import EffopError

INTERRUPTED = 130
CLOSED_PIPE = 141

_OBJECTS_BETWEEN_COLLECTIONS = 10**5  # imports and rows make many objects, and hardly any cycles
# As a power of two. Idle BLAS threads would otherwise spin on the cores that sparse products need.
_CYCLES_BEFORE_BLAS_SLEEPS = "12"
# glibc reuses blocks up to the largest that it has freed, and gets fresh pages for each larger one.
_LARGEST_REUSED_BLOCK = 20 * 2**20  # most temporary arrays fit; more would hold on to memory


_COMMANDS_OF_JOB = {
    "Understand your tags": ("status", "tags", "explain", "cluster", "tree", "report"),
    "Put them right": ("discover", "duplicates", "suggest", "audit", "check", "review", "apply"),
    "Explore the text": ("similar", "lsa"),
    "Save and export": ("fit", "export"),
    "Check the mathematics": ("spectrum",),
}


class _Group(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        name_width = max(map(len, self.commands))
        for job, names in _COMMANDS_OF_JOB.items():
            commands = [self.commands[name] for name in names if name in self.commands]
            with formatter.section(job):
                formatter.write_dl(
                    [
                        (f"{c.name:{name_width}}", c.get_short_help_str(sys.maxsize))
                        for c in commands
                    ]
                )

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
@click.version_option(f"{__version__} ({kernels.in_use()})", prog_name="effop")
def effop() -> None:
    """Find related, duplicate and missing tags in a text collection.

    Most commands take a CORPUS: a folder of documents, a file of records such as .csv or .jsonl,
    or a saved model. Left out, it is $EFFOP_CORPUS, the one in effop.toml, ./corpus, or this
    folder if it holds a tags.csv. 'effop COMMAND --help' shows a command's options.

    \b
    Examples:
      effop tags my-blog/
      effop duplicates my-blog/
      effop report my-blog/ -o report/
    """


def run() -> None:
    _tune_the_process()
    atexit.register(gc.freeze)  # a last search for cycles would take a tenth of a second
    with stopping_on_signals():
        # On Windows, Click would take the pattern of --exclude-tag 'c*' for names of files.
        effop(prog_name="effop", windows_expand_args=False)


def _tune_the_process() -> None:
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", _CYCLES_BEFORE_BLAS_SLEEPS)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    bytes(_LARGEST_REUSED_BLOCK)  # freed at once, and never touched
    if sys.platform == "linux":  # elsewhere the system's libraries do not survive a fork
        multiprocessing.set_start_method("fork", force=True)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # help in an ASCII locale


def _fail(message: str, exit_code: int) -> NoReturn:
    say(message, "Error: ", "bold red")
    sys.exit(exit_code)


def _abandon_stdout() -> None:
    """Python flushes it again at exit, which would fail aloud."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
