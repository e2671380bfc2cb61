"""Split cells that hold several tags."""

import re
from collections.abc import Sequence

from effop_cli.errors import listed
from effop_cli.results import Listener

SEPARATORS = (";", "|", ",", "\n")

_RECURRING = 0.75  # words recur where at most this share of them are distinct
_ANGLED = re.compile(r"(?:<[^<>]++>\s*+)++")
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
_LIST_ITEM = re.compile(rf"""{_QUOTED}|[^\s,\[\]{{}}"'][^,\[\]{{}}]*+""")
_BRACKETED = re.compile(rf"[\[{{]\s*+(?:(?:{_LIST_ITEM.pattern})\s*+,?+\s*+)*+[\]}}]")
_HASHTAGS = re.compile(r"#[^\s#,;|]++(?:\s++#[^\s#,;|]++)++")
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})++|\\(.)")


def split_cells(cells: Sequence[str], separator: str | None) -> list[list[str]]:
    """Split all the cells of one file, by `separator` or else the first of `SEPARATORS` in use."""
    if separator == "none":
        return [[cell] for cell in cells]
    separator = separator and separator.replace(r"\t", "\t").replace(r"\n", "\n")
    lists = [_written_list(cell.strip()) for cell in cells]
    loose = [cell.strip() for cell, items in zip(cells, lists, strict=True) if items is None]
    separator = separator or next((s for s in SEPARATORS if any(s in cell for cell in loose)), None)
    return [
        items if items is not None else cell.split(separator) if separator else [cell]
        for cell, items in zip(cells, lists, strict=True)
    ]


def split_file_cells(
    cells: Sequence[str], separator: str | None, source: str, listener: Listener
) -> list[list[str]]:
    """Split as `split_cells` does, with a warning where the separator was a doubtful guess."""
    split = split_cells(cells, separator)
    if not separator and (warning := _separator_warning(cells, split, source)):
        listener.warning(warning)
    return split


def _separator_warning(
    cells: Sequence[str], split: Sequence[Sequence[str]], source: str
) -> str | None:
    """Warn where another separator than the one that was chosen looks more likely."""
    pairs = list(zip(cells, split, strict=True))
    unsplit = [cell for cell, tags in pairs if list(tags) == [cell] and "," in cell]
    parted = sum(len(tags) > 1 for tags in split)
    if len(unsplit) > parted > 0:
        return (
            f"Commas in {source} do not split tags, as in {listed([min(unsplit)])}, because other"
            " cells use another separator. Use one throughout, or pass `tag_separator`."
        )
    if parted:
        return None
    phrases = [cell for cell in set(cells) if len(cell.split()) > 1]
    words = [word for phrase in phrases for word in phrase.split()]
    recurring = len(set(words)) <= _RECURRING * len(words) or set(words) & set(cells)
    if not phrases or 2 * len(phrases) < len(set(cells)) or not recurring:
        return None
    return (
        f"The tags in {source} look space-separated, as in {listed([min(phrases)])}."
        " Pass `tag_separator=' '` to split them, or `tag_separator='none'` to keep them."
    )


def _written_list(cell: str) -> list[str] | None:
    """Read `<a><b>`, `#a #b`, or a list as JSON, Python, NumPy, YAML or PostgreSQL prints it."""
    if _HASHTAGS.fullmatch(cell):
        return cell.split()
    if _ANGLED.fullmatch(cell):
        return re.findall(r"<([^<>]+)>", cell)
    if _BRACKETED.fullmatch(cell):
        items = _LIST_ITEM.findall(cell[1:-1])
        return [_ESCAPE.sub(_unescaped, item[1:-1]) if item[0] in "\"'" else item for item in items]
    return None


def _unescaped(escape: re.Match[str]) -> str:
    return escape[1] or bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")
