"""The one record type that every reader yields."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from effop_cli.errors import InputError

_PADDING = " \0\u200b\ufeff"
_OTHER_WIDTHS = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\uff01-\uffee]+")


class Document(NamedTuple):
    """`tags` are whole tags; `tag_cells` await the separator that serves their whole file."""

    id: str
    title: str
    text: str
    source: str
    line: int = 0
    tags: Sequence[str] = ()
    tag_cells: Sequence[str] = ()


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
    return composed(composed(as_typed(name)).casefold())
