"""The one record type that every reader yields."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from effop_cli.errors import InputError

_PADDING = " \0\u200b\ufeff"
_OTHER_WIDTHS = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\uff01-\uffee]+")
# The soft hyphen, joiners, marks of direction, and the selectors of an emoji's style.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)


class Phrase(NamedTuple):
    """A string in a header whose spaces may or may not part several tags."""

    text: str
    is_quoted: bool


class Document(NamedTuple):
    """`tags` are whole. How to split `tag_cells` is for their file to show, and `phrases` for all.

    `line` is a record's first line or row, and 0 for a file that is one document.
    """

    id: str
    title: str
    text: str
    source: str
    line: int = 0
    tags: Sequence[str] = ()
    tag_cells: Sequence[str] = ()
    phrases: Sequence[Phrase] = ()


class Unreadable(InputError):
    """One file or record cannot be read; `skip_bad` passes over it."""


def place(source: str, line: int) -> str:
    return f"{source}:{line}" if line else source


def composed(name: str) -> str:
    """Trim a name, compose its accents, and replace halves of characters that cannot be written."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return name.strip().strip(_PADDING)


def as_typed(name: str) -> str:
    """Undo no-break spaces and full-width letters. All of NFKC would also make 10² into 102."""
    return _OTHER_WIDTHS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), name)


def folded(name: str) -> str:
    """Return the form in which two tags, or two column names, are compared."""
    if not name.isascii():
        name = composed(as_typed(_INVISIBLE.sub("", name)))
    return composed(name.casefold())
