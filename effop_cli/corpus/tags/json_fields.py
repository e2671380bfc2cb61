"""The fields of a JSON object, each with its place."""

import json
import re

from effop_cli.corpus.tags.brackets import Dialect, parse_value
from effop_cli.corpus.tags.written import Field

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(
    rf"[\s,\ufeff]*+(?:(?P<opening>[\[{{])|(?P<closing>[\]}}])|(?P<key>{_STRING})\s*+:"
    rf"|(?P<quoted>{_STRING})|(?P<bare>[^\s,\]}}]++))"
)
JSON = Dialect(_TOKEN, json.JSONDecoder(strict=False).decode)


def json_fields(text: str, start: int = 0) -> list[Field]:
    """List the members of the valid object at `start`, with their keys as they are written."""
    node = parse_value(text, start, JSON)
    members = zip(node.keys, node.children, strict=False) if node else ()
    return [Field(key.text, key.start, value) for key, value in members]
