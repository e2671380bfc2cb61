"""Carry changes to a file's text, as the reader sees it, back to the file's own bytes.

The reader sees no compression, no BOM and only "\\n" at the ends of lines.
"""

import codecs
import gzip
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Bounds = tuple[int, int]

_LINE_END = re.compile(r"\r\n|\r|\n")
_BOM = "\ufeff"
# These codecs drop a BOM in reading and write their own, so the byte order is named instead.
_BYTE_ORDERS = {
    "utf-8-sig": ("utf-8",),
    "utf-16": ("utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32-le", "utf-32-be"),
}


class Splice(NamedTuple):
    """Put `text` in place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


class Uneditable(Exception):
    """Why a file cannot be edited safely, worded to follow 'Cannot edit NAME: '."""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    parts, position = [], 0
    for start, end, replacement in sorted(splices, key=lambda splice: splice[:2]):
        if start < position:
            raise Uneditable("two of its tags are written in one place")
        parts += [text[position:start], replacement]
        position = end
    return "".join([*parts, text[position:]])


def deletions(bounds: Sequence[Bounds], gone: Sequence[bool]) -> list[Splice]:
    """Delete items of a row, each with the gap on one side, so that one gap parts the rest."""
    first_kept = next((number for number, is_gone in enumerate(gone) if not is_gone), None)
    if first_kept is None:
        return [Splice(bounds[0][0], bounds[-1][1], "")] if bounds else []
    leading = [Splice(bounds[0][0], bounds[first_kept][0], "")] if first_kept else []
    later = (number for number in range(first_kept, len(bounds)) if gone[number])
    return [*leading, *(Splice(bounds[number - 1][1], bounds[number][1], "") for number in later)]


def line_starts(text: str) -> list[int]:
    """List where each line starts, under its number from 1."""
    return [0, 0, *(found.end() for found in re.finditer("\n", text))]


def line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def line_end(text: str, position: int) -> int:
    """Find where the line ends, before its "\\n"."""
    end = text.find("\n", position)
    return len(text) if end < 0 else end


class StoredText:
    """The content of a file. `text` is what the reader sees of it."""

    def __init__(self, content: bytes, encoding: str, is_compressed: bool) -> None:
        self._is_compressed = is_compressed
        plain = gzip.decompress(content) if is_compressed else content
        orders = _BYTE_ORDERS.get(codecs.lookup(encoding).name, (encoding,))
        self._encoding = orders[0]
        for order in orders[1:]:
            if plain.startswith(_BOM.encode(order)):
                self._encoding = order
        decoded = plain.decode(self._encoding, "surrogateescape")
        if decoded.encode(self._encoding, "surrogateescape") != plain:
            raise Uneditable(f"saving it as {encoding} again would change other bytes")
        self._raw = decoded.removeprefix(_BOM)
        self._bom = _BOM if decoded.startswith(_BOM) else ""
        self.text = _LINE_END.sub("\n", self._raw) if "\r" in self._raw else self._raw
        pairs = re.finditer("\r\n", self._raw)
        self._shortened = [pair.start() - earlier for earlier, pair in enumerate(pairs)]

    def edited(self, splices: Iterable[Splice]) -> bytes:
        text = self._bom + spliced(self._raw, map(self._raw_splice, splices))
        try:
            plain = text.encode(self._encoding, "surrogateescape")
        except UnicodeEncodeError as error:
            missing = error.object[error.start : error.end]
            raise Uneditable(f"{self._encoding} has no '{missing}'") from None
        return gzip.compress(plain, compresslevel=6, mtime=0) if self._is_compressed else plain

    def _raw_splice(self, splice: Splice) -> Splice:
        """A line that stays keeps its own end, and a new one takes that of its neighbours."""
        start, end = (at + bisect_left(self._shortened, at) for at in splice[:2])
        *lines, rest = splice.text.split("\n")
        if not lines:
            return Splice(start, end, rest)
        old = self._raw[start:end]
        ends = dict(zip(_LINE_END.split(old), _LINE_END.findall(old), strict=False))
        nearby = _LINE_END.search(self._raw, start) or _LINE_END.search(self._raw)
        usual = nearby[0] if nearby else "\n"
        return Splice(start, end, "".join(line + ends.get(line, usual) for line in lines) + rest)
