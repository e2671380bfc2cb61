"""Commands whose help has examples first, and options in sections."""

from collections import Counter, defaultdict
from typing import Any

import click

from effop_cli.cli.console import say
from effop_cli.cli.options import Decorator


class _Command(click.Command):
    def __init__(self, *arguments: Any, examples: tuple[str, ...], **attributes: Any) -> None:
        super().__init__(*arguments, **attributes)
        self.examples = examples

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click keeps the last of a repeated option, which would lose a file without a word."""
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option.type, click.Path) and not option.multiple:
                say(
                    f"{option.opts[-1]} takes one path, so only the last is used.",
                    "Warning: ",
                    "yellow",
                )
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  {example}\n")
        sections = defaultdict(list)
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections[getattr(parameter, "section", "Options")].append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=24)


def command(*examples: str) -> Decorator:
    return click.command(cls=_Command, examples=examples)
