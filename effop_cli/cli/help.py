"""Commands whose help has examples first, and options in sections."""

from collections import defaultdict
from typing import Any

import click

from effop_cli.cli.options import Decorator


class _Command(click.Command):
    def __init__(self, *arguments: Any, examples: tuple[str, ...], **attributes: Any) -> None:
        super().__init__(*arguments, **attributes)
        self.examples = examples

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
