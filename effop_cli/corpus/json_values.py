"""Parse JSON with numbers kept as they are written, so that the tags 4.2 and 4.20 differ."""

import json
from typing import Any

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Unreadable, place
from effop_cli.errors import listed


class Members(list[tuple[str, Any]]):
    """An object's members in order. Unlike a dict, it loses nothing when a key repeats."""


_DECODER = json.JSONDecoder(
    parse_float=str,
    parse_int=str,
    parse_constant=lambda _: None,
    object_pairs_hook=Members,
    strict=False,
)


def parse_json(text: str, source: str, first_line: int) -> Any:
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        where = place(source, first_line + error.lineno - 1)
        near = " ".join(text[max(0, error.pos - 20) : error.pos + 20].split())
        raise Unreadable(
            f"{where} is not valid JSON: {error.msg.removesuffix(' at')} near {listed([near])}."
            " JSON allows no comments, code fences or trailing commas."
        ) from None
    except RecursionError:
        raise Unreadable(f"{place(source, first_line)} {limits.TOO_DEEP}.") from None
    if text.count("[") + text.count("{") > limits.NESTING and _is_too_deep(value):
        raise Unreadable(f"{place(source, first_line)} {limits.TOO_DEEP}.")
    return value


def strings_in(value: Any) -> list[str] | None:
    """Return a string or a flat list as a list of strings; None for any other shape."""
    items = value if type(value) is list else [value]
    present = [item for item in items if type(item) is str]
    return present if len(present) + items.count(None) == len(items) else None


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.NESTING):
        level = [
            item[1] if isinstance(parent, Members) else item
            for parent in level
            if isinstance(parent, list)
            for item in parent
        ]
    return any(isinstance(item, list) for item in level)
