"""Edit a list of YAML, TOML or JSON: `[a, b]` on any number of lines, or lines of `- a`.

The reader says where the items are. This only moves the commas, dashes and line breaks around them.
"""

import re
from collections.abc import Sequence

from effop_cli.editing.splices import Bounds, line_end, line_start

_COMMA_AFTER = re.compile(r"\s*+,[ \t]*+")
_LEAD = re.compile(r"[ \t]*+(?:-[ \t]++)*+")
_NOTHING_BUT_COMMENT = re.compile(r"[ \t]*+,?[ \t]*+(?:#.*)?")


def edited_list(
    text: str, elements: Sequence[Bounds], written: Sequence[str | None], added: Sequence[str]
) -> str:
    """`text` holds the list, from the start of a line. `written` has each element's new form."""
    kept = [number for number, element in enumerate(written) if element is not None]
    # From the end, so that the places of the elements still to do stay as they are.
    for number, (start, end) in reversed(list(enumerate(elements))):
        element = written[number]
        if element is None:
            text = _without(text, start, end)
            continue
        text = text[:start] + element + text[end:]
        if added and number == kept[-1]:
            text = _extended(text, start, start + len(element), added, _gap(text, elements, number))
    return text


def _without(text: str, start: int, end: int) -> str:
    before, after = text[:start], text[end:]
    if comma := _COMMA_AFTER.match(after):
        after = after[comma.end() :]
    elif _ends_with_comma(before) and not after.lstrip(" \t").startswith("#"):
        return before.rstrip()[:-1].rstrip(" \t") + after
    lead = before[line_start(before, len(before)) :]
    rest = after[: line_end(after, 0)]
    if not _LEAD.fullmatch(lead):
        return before + after if rest else before.rstrip(" \t") + after
    above = before.removesuffix(lead)
    if not rest.strip():
        return above.removesuffix("\n") + after.removeprefix(rest)
    return above + lead.partition("-")[0] + after.lstrip(" \t")


def _ends_with_comma(text: str) -> bool:
    """Whether the comma is the list's own. On an earlier line it may be the end of a comment."""
    trimmed = text.rstrip()
    is_on_earlier_line = "\n" in text[len(trimmed) :]
    comment = re.search(r"(?:^|\s)#[^\n\"']*+\Z", trimmed[line_start(trimmed, len(trimmed)) :])
    return trimmed.endswith(",") and not (is_on_earlier_line and comment)


def _gap(text: str, elements: Sequence[Bounds], number: int) -> str:
    """Return what parts two elements on a line, as this list has it."""
    gap = text[elements[number - 1][1] : elements[number][0]] if number else ""
    return gap if gap.strip(" ") == "," else ", "


def _extended(text: str, start: int, end: int, added: Sequence[str], gap: str) -> str:
    """Add elements after the last one: on lines of their own, if that has one."""
    lead = text[line_start(text, start) : start]
    if not _LEAD.fullmatch(lead):
        return text[:end] + "".join(gap + element for element in added) + text[end:]
    stop = line_end(text, end)
    rest = text[end:stop]
    if "-" in lead:
        return text[:stop] + "".join(f"\n{lead}{element}" for element in added) + text[stop:]
    lines = ",".join(f"\n{lead}{element}" for element in added)
    if not _NOTHING_BUT_COMMENT.fullmatch(rest):
        return f"{text[:end]},{lines}{text[end:]}"
    if rest.lstrip().startswith(","):
        return f"{text[:stop]}{lines},{text[stop:]}"
    return f"{text[:end]},{rest}{lines}{text[stop:]}"
