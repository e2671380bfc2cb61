"""Split a string that holds several tags."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from effop_cli.corpus.tags.brackets import Dialect, parse_value
from effop_cli.corpus.tags.names import (
    ENTITY,
    NO_VALUE,
    SPREADSHEET_ERRORS,
    WIKI_LINK,
    is_entity,
    tag_name,
)
from effop_cli.corpus.tags.written import Cell, Span, Style

SEPARATORS = (";", "|", ",", "\n")  # the rarer in a name, the surer as a separator

_ANGLED = re.compile(r"<([^<>]++)>")
_MARKED = re.compile(rf"#?{WIKI_LINK}|#[^\s#,;|]++")
_ALL_ANGLED = re.compile(rf"(?:{_ANGLED.pattern}\s*+)++")
_ALL_MARKED = re.compile(rf"(?:{_MARKED.pattern})(?:[\s,]*+(?<=[\s,\]])(?:{_MARKED.pattern}))++")
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
_LIST_START = re.compile(r"""[\[{]|(?:c|list)?\(\s*+["']""")
_LIST_TOKEN = re.compile(
    rf"""[\s,]*+(?:(?P<opening>[\[{{]|(?:c|list)?\((?=\s*+["']))|(?P<closing>[\]}})])"""
    rf"""|(?P<key>{_QUOTED})\s*+(?::|=>)|(?P<quoted>{_QUOTED})"""
    r"""|(?P<bare>[^\s,\[\]{}"'](?:\s*+[^\s,\[\]{}]++)*+))"""
)
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})++|\\x([0-9a-fA-F]{2})|\\(.)")


def read_cell(cell: str, separator: str | None) -> Cell:
    """Read a list in a form that shows itself, or else split at `separator`, if there is one."""
    if cell.strip() in NO_VALUE:
        return _flat("separated", [], None if separator == "none" else separator)
    if separator == "none":
        return _separated(cell, None)
    return _written_list(cell) or _separated(cell, separator)


def file_separator(cells: Iterable[str], given: str | None) -> str | None:
    """Choose for all the cells of a file: the user's, or else the first of `SEPARATORS` in use."""
    if given:
        return given.replace(r"\t", "\t").replace(r"\n", "\n")
    loose = [cell.strip() for cell in cells if _written_list(cell) is None]
    for separator in SEPARATORS:
        suspects = (cell for cell in loose if separator in cell)
        if any(cut[0] == separator for cell in suspects for cut in _cuts(cell, separator)):
            return separator
    return None


def _separated(cell: str, separator: str | None) -> Cell:
    tags, start = [], 0
    cuts = [cut.span() for cut in _cuts(cell, separator)] if separator else []
    for end, next_start in [*cuts, (len(cell), len(cell))]:
        padded = cell[start:end]
        written, first = padded.strip(), end - len(padded.lstrip())
        name = written
        if separator and len(name) > 1 and name[0] == name[-1] == '"' and name.count('"') == 2:
            name = name[1:-1]
        if "\\" in name:
            name = _escaped_separator(separator).sub("", name)
        if written not in SPREADSHEET_ERRORS:
            tags.append(Span(tag_name(name), first, first + len(written)))
        start = next_start
    return _flat("separated", tags, separator)


def _cuts(cell: str, separator: str) -> Iterator[re.Match[str]]:
    """Find the separators and line breaks outside entities, escapes, links and quoted tags."""
    pattern, start = _cut_or_shelter(separator), 0
    while found := pattern.search(cell, start):
        start = found.end()
        if found.lastgroup == "cut":
            yield found
        elif found.lastgroup == "entity" and not is_entity(found[0]):
            start = found.start() + 1


@cache
def _cut_or_shelter(separator: str) -> re.Pattern[str]:
    cut = re.escape(separator)
    quoted_tag = rf'(?:\A|(?<={cut})|(?<={cut} ))"[^"\n]*+"(?= ?(?:{cut}|\Z))'
    escape = f"{_escaped_separator(separator).pattern}."
    return re.compile(
        rf"(?P<entity>{ENTITY.pattern})|{escape}|{WIKI_LINK}|{quoted_tag}|(?P<cut>{cut}|\n)"
    )


@cache
def _escaped_separator(separator: str | None) -> re.Pattern[str]:
    return re.compile(rf"\\(?=[;|,]|{re.escape(separator or ',')})")


def _written_list(cell: str) -> Cell | None:
    """Read `<a><b>`, `#a #b`, or a list as JSON, Python, NumPy, R or PostgreSQL prints it."""
    bare = cell.strip()
    if _ALL_MARKED.fullmatch(bare):
        tags = [Span(tag_name(found[0]), *found.span()) for found in _MARKED.finditer(cell)]
        return _flat("hashtags", tags)
    if _ALL_ANGLED.fullmatch(bare):
        tags = [Span(tag_name(found[1]), *found.span()) for found in _ANGLED.finditer(cell)]
        return _flat("angled", tags)
    if not _LIST_START.match(bare) or _MARKED.fullmatch(bare):
        return None
    node = parse_value(cell, 0, _PRINTED)
    if node is None or cell[node.end :].strip() or (items := node.named_items()) is None:
        return None
    items = [(item, element) for item, element in items if tag_name(item.text)]
    return Cell(
        "bracketed",
        None,
        [Span(tag_name(item.text), item.start, item.end) for item, _ in items],
        not node.keys and all(child.kind == "string" for child in node.children),
        [(element.start, element.end) for _, element in items],
    )


def _flat(style: Style, tags: list[Span], separator: str | None = None) -> Cell:
    """Make a cell in which each tag is its own element."""
    tags = [tag for tag in tags if tag.text]
    return Cell(style, separator, tags, True, [(tag.start, tag.end) for tag in tags])


def _unquoted(string: str) -> str:
    return _ESCAPE.sub(_unescaped, string[1:-1])


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(int(escape[1], 16))
    return escape[2] or bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")


_PRINTED = Dialect(_LIST_TOKEN, _unquoted)
