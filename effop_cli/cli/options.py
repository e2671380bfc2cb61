"""Every shared option, declared once. None has a default here: the library owns those."""

from collections.abc import Callable
from typing import Any, get_args

import click

from effop_cli import settings

Decorator = Callable[[Any], Any]


class SectionOption(click.Option):
    """An option that `--help` lists under the heading `section`."""

    def __init__(self, *names: Any, section: str, **attributes: Any) -> None:
        super().__init__(*names, **attributes)
        self.section = section


class NumberOrWord(click.ParamType):  # type: ignore[type-arg]  # generic only in newer click
    name = "number"

    def __init__(self, number: type[int] | type[float], *words: str) -> None:
        self._number, self._words = number, words

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return value if value in self._words else self._number(value)
        except ValueError:
            self.fail(f"{value!r} is not a number or {' or '.join(self._words)}.", param, ctx)


def choice(literal: object) -> click.Choice[str]:
    return click.Choice(get_args(literal))


def together(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def top(meaning: str) -> Decorator:
    return click.option("--top", type=click.IntRange(0), metavar="N", help=f"{meaning}; 0 is all.")


def new_corpus(purpose: str) -> Decorator:
    return click.option("--for", "for_", type=click.Path(), metavar="NEW", help=purpose)


def output_folder(metavar: str, meaning: str) -> Decorator:
    return click.option(
        "-o", "--output", type=click.Path(), required=True, metavar=metavar, help=meaning
    )


def _section(section: str) -> Callable[..., Decorator]:
    def option(names: str, kind: Any, help: str, **attributes: Any) -> Decorator:
        flags = [name for name in names.split() if not name.isupper() and "|" not in name]
        metavar = next((name for name in names.split() if name not in flags), None)
        attributes |= {"is_flag": True, "default": None} if kind is bool else {"type": kind}
        return click.option(
            *flags,
            cls=SectionOption,
            section=section,
            metavar=metavar,
            help=help,
            **attributes,
        )

    return option


_solver, _output, _tag, _text, _run = map(_section, ["Solver", "Output", "Tags", "Text", "Running"])
_FILE = click.Path(dir_okay=False)

# fmt: off
PRECISION = together(
    _solver("--tol X", float, "Relative accuracy. [default: 1e-9 if small, else 1e-3]"),
    _solver("--seed N", int, "Seed of every random start. [default: 0]"),
)
LSA = together(
    _solver("--rank K|full", NumberOrWord(int, "full"), "Concepts to keep. [default: up to 400]"),
    PRECISION,
)
RESOLVENT = together(
    _solver("--lambda lambda_ X", float, "Where the operator is taken."),
    _solver("--lambda-index N", int, "Or at the Nth largest eigenvalue. [default: 1]"),
    _solver("--damping X", float, "Soften the poles. [default: 0]"),
    _solver("--tag-weight auto|raw|X", NumberOrWord(float, "auto", "raw"),
            "Weight of the tags against the text."),
    _solver("--visible GLOB", str, "Hide all other tags too. Repeatable.", multiple=True),
    _solver("--rank K|full", NumberOrWord(int, "full"), "Denoise the text first. [default: full]"),
    PRECISION,
)
CONSTRUCTION = together(
    _solver("--hidden", choice(settings.Hidden), "What is hidden. [default: text]"),
    _solver("--method", choice(settings.Method), "The construction."),
    RESOLVENT,
)
OPERATOR = together(
    _solver("--score", choice(settings.Score), "What similarity is. [default: blend]"),
    CONSTRUCTION,
)
OUTPUT = together(
    _output("--format", choice(settings.Format), "[default: by -o; a table, or CSV in a pipe]"),
    _output("-o --output FILE", click.Path(readable=False), "Write here, whole or not at all."),
    _output("--raw-cells", bool, "Do not guard CSV and TSV cells against formulas."),
)
CORPUS = together(
    click.argument("corpus", nargs=-1, type=click.Path(allow_dash=True, readable=False)),
    _tag("--tags FILE", _FILE, "Take tags only from this CSV, TSV or JSON file."),
    _tag("--tags-encoding NAME", str, "Encoding of tag, alias and pair files."),
    _tag("--tag-field NAME", str, "Field or column of tags. Repeatable.", multiple=True),
    _tag("--tag-separator TEXT", str, "What separates tags in a cell, or 'none'."),
    _tag("--folder-tags", bool, "Tag each file with its folder's name."),
    _tag("--alias FILE", _FILE, "Merge tags by rows of alias,canonical."),
    _tag("--exclude-tag GLOB", str, "Drop these tags. Repeatable.", multiple=True),
    _tag("--min-tag-docs N", int, "Drop tags on fewer documents. [default: 1]"),
    _text("--weighting", choice(settings.Weighting), "[default: log-entropy]"),
    _text("--min-df N", int, "Keep terms in at least N documents. [default: 2]"),
    _text("--max-df SHARE", float, "Drop terms in a larger share of documents."),
    _text("--max-terms N", int, "Keep only the N commonest terms."),
    _text("--stop-words english|none|FILE", str, "[default: english]"),
    _text("--stem LANGUAGE", str, "Reduce words to stems."),
    _text("--encoding NAME", str, "[default: utf-8]"),
    _text("--markup", choice(settings.Markup), "Markup to take out. [default: auto]"),
    _text("--id-field NAME", str, "Field of ids, or 'none'. [default: id]"),
    _text("--text-field NAME", str, "Field of text. Repeatable. [default: text]", multiple=True),
    _text("--exclude GLOB", str, "Pass over files and folders. Repeatable.", multiple=True),
    _text("--skip-bad", bool, "Go on past unreadable files and records."),
    _run("--jobs N", int, "Cores to use. [default: all]"),
    _run("--scheduler ADDRESS", str, "Run on this Dask cluster."),
    _run("-q --quiet", bool, "Print only warnings beside the result."),
)
# fmt: on
