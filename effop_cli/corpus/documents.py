"""The one record type that every reader yields."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from effop_cli.errors import InputError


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
    """One file or record cannot be read; `--skip-bad` passes over it."""


def place(source: str, line: int) -> str:
    return f"{source}:{line}" if line else source


def composed(name: str) -> str:
    """Trim a name, compose its accents, and replace halves of characters that cannot be written."""
    if name.isascii():
        return name.strip()
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode()).strip()


def folded(name: str) -> str:
    """Return the form in which two tags, or two column names, are compared."""
    return composed(composed(name).casefold())
