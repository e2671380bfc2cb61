"""A result as one JSON object, written a row to a line as the rows arrive."""

import json
from operator import methodcaller
from typing import TextIO

from effop_cli.output.safe_text import escaped_json
from effop_cli.results import Result

SCHEMA = 1

# A caller's NumPy scalars reach the settings.
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=methodcaller("item")).encode


def write_json(result: Result, stream: TextIO) -> None:
    head = {
        "schema": SCHEMA,
        "command": result.command,
        "settings": result.settings,
        "summary": result.summary,
    }
    stream.write(escaped_json(_encode(head)).removesuffix("}") + ', "rows": [')
    separator = "\n"
    for row in result:
        stream.write(separator + escaped_json(_encode(row)))
        separator = ",\n"
    stream.write("\n]}\n")
