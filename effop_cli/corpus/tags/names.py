"""From a tag as an export writes it to its name."""

import html
import re
from html.entities import html5

WIKI_LINK = r"""\[\[(?!["'])[^\[\]\n]++\]\]"""
ENTITY = re.compile(r"&(?:amp(?:;amp)++|#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,31});")

# What spreadsheets and databases write where a value is missing.
SPREADSHEET_ERRORS = {"#N/A", "#NV", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
NO_VALUE = {*SPREADSHEET_ERRORS, "NULL", "(null)", "[NULL]", "\\N", "N/A", "n/a", "<NA>", "set()"}

_LINKED = re.compile(rf"#?{WIKI_LINK}")
_GUARDED = re.compile(r"'++\s*+[=+\-@#]")
# The soft hyphen, and marks of direction and of line breaking. Joiners shape letters, and stay.
_STRAY_MARKS = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def tag_name(written: str) -> str:
    """Undo what links, web pages and spreadsheets add to a tag."""
    name = (written if written.isascii() else _STRAY_MARKS.sub("", written)).strip()
    if _LINKED.fullmatch(name):
        name = name.removeprefix("#")[2:-2].partition("|")[0].strip()
    return unguarded(ENTITY.sub(_character, name) if "&" in name else name)


def unguarded(cell: str) -> str:
    """Undo the quote that effop writes before a cell that a spreadsheet would run."""
    return cell[1:] if _GUARDED.match(cell) else cell


def is_entity(written: str) -> bool:
    """Tell `&amp;` from the `&D;` in `R&D;tea`."""
    return written[1] == "#" or written[1:] in html5 or written.startswith("&amp;")


def _character(entity: re.Match[str]) -> str:
    if entity[0].startswith("&amp;"):  # WordPress may escape it anew at each save
        return "&"
    return html.unescape(entity[0]) if is_entity(entity[0]) else entity[0]
