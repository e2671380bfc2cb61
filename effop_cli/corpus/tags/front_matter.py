"""The title and tags in a Markdown file's YAML or TOML front matter."""

import re
import tomllib
from collections.abc import Collection
from typing import Any, NamedTuple

import yaml

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Unreadable, place
from effop_cli.corpus.tags.cells import split_cells

_OPENING = re.compile(r"\s*+(---|\+\+\+)[ \t]*+\n")
_CLOSING = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*+$", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*+$", re.MULTILINE),
}
_KNOWN_KEY = re.compile(r"^(?:title|tags?|date|layout)[ \t]*+[:=]", re.IGNORECASE | re.MULTILINE)
_ANY_KEY = re.compile(r"[a-z_][\w-]*+[ \t]*+[:=]")
_TAGS_ENTRY = re.compile(r"^tags?:[^\n]*+(?:\n[ \t]*+- [^\n]*+)*+", re.IGNORECASE | re.MULTILINE)
_BARE_HASHTAGS = re.compile(r"(?<=[:-]) ++\[?+(?:#\w[\w/-]*+[, ]*+)++\]?+$", re.MULTILINE)
# The C loader takes the stray tabs that real front matter has, and keeps `no` and `3.10` as text.
_LOADER = yaml.CBaseLoader


class FrontMatter(NamedTuple):
    title: str
    tags: list[str]
    body: str
    keys: Collection[str] = ()


class _Unquoted(str):
    """A bare YAML string, which Jekyll and Obsidian split at spaces."""


def split_front_matter(
    text: str, source: str, tag_fields: tuple[str, ...], separator: str | None
) -> FrontMatter:
    opening = _OPENING.match(text)
    if not opening:
        return FrontMatter("", [], text)
    fence, start = opening[1], opening.end()
    closing = _CLOSING[fence].search(text, start)
    block = text[start : closing.start()] if closing else text[start:].partition("\n\n")[0]
    if not (_KNOWN_KEY.search(block) or (closing and _ANY_KEY.match(block))):
        return FrontMatter("", [], text)  # an empty block, or a horizontal rule
    if not closing:
        raise Unreadable(f"{source}:1 opens front matter that never ends. Close it with {fence}.")
    if len(block) > limits.FRONT_MATTER_SIZE:
        raise Unreadable(f"{source} {limits.too_large('front matter', limits.FRONT_MATTER_SIZE)}.")
    first_line = text.count("\n", 0, start) + 1
    members = (_yaml_members if fence == "---" else _toml_members)(block, source, first_line)
    titles = [value for key, value in members if key == "title" and isinstance(value, str)]
    values = {(key, id(value)): value for key, value in members if key in tag_fields}
    tags = [
        tag for (key, _), value in values.items() for tag in _tags(key, value, source, separator)
    ]
    title, keys = str(titles[0]) if titles else "", {key for key, _ in members}
    return FrontMatter(title, tags, text[closing.end() :], keys)


def _tags(key: str, value: Any, source: str, separator: str | None) -> list[str]:
    if isinstance(value, str):
        tags = split_cells([value], separator)[0]
        hashtags = all(word.startswith("#") for word in value.split())
        is_spaced = isinstance(value, _Unquoted) and key in ("tags", "categories")
        if separator is None and tags == [value] and (hashtags or is_spaced):
            tags = value.split()
    elif isinstance(value, list) and all(isinstance(item, str) for item in value):
        tags = list(dict.fromkeys(value))
    else:
        raise Unreadable(f"{source}: tags in front matter must be a string or a list of strings.")
    return [str(tag).strip().removeprefix("#") for tag in tags]


def _yaml_members(block: str, source: str, first_line: int) -> list[tuple[str, Any]]:
    """Read two levels of the node graph. Aliases stay references, so they cannot multiply."""
    block = _TAGS_ENTRY.sub(_without_hashes, block)
    try:
        depth = 0
        for event in yaml.parse(block, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.NESTING:
                raise Unreadable(f"{source}: the front matter {limits.TOO_DEEP}.")
        root = yaml.compose(block, _LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        where = place(source, first_line + (mark.line if mark else 0))
        problem = getattr(error, "problem", "a control character")
        if "nesting depth" in problem:  # the parser looks ahead, and has a limit of its own
            raise Unreadable(f"{source}: the front matter {limits.TOO_DEEP}.") from None
        raise Unreadable(
            f"{where}: the front matter is not valid YAML ({problem})."
            " Close its brackets, and quote any value that holds a colon."
        ) from None
    if not isinstance(root, yaml.MappingNode):
        raise Unreadable(
            f"{place(source, first_line)}: the front matter is not 'key: value' lines."
        )
    named = {
        key: node for key, node in root.value if isinstance(key.value, str) and len(key.value) < 200
    }
    values = {node: _yaml_value(node) for node in set(named.values())}
    return [(key.value.casefold(), values[node]) for key, node in named.items()]


def _without_hashes(entry: re.Match[str]) -> str:
    """People type `tags: #a #b`, which YAML would take for a comment."""
    return _BARE_HASHTAGS.sub(lambda tags: tags[0].replace("#", ""), entry[0])


def _yaml_value(node: yaml.Node) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return ["" if item.value == "~" else item.value for item in node.value]
    if not isinstance(node, yaml.ScalarNode):
        return None
    if node.style:
        return node.value
    return "" if node.value in ("null", "~") else _Unquoted(node.value)


def _toml_members(block: str, source: str, first_line: int) -> list[tuple[str, Any]]:
    # The parser's time grows with the square of a dotted key's depth.
    if re.search(rf"^[ \t\[]*+(?:[^.=\n#]++\.){{{limits.NESTING}}}", block, re.MULTILINE):
        raise Unreadable(f"{source}: the front matter {limits.TOO_DEEP}.")
    try:
        table = tomllib.loads("\n" * (first_line - 1) + block, parse_float=str)
    except RecursionError:
        raise Unreadable(f"{source}: the front matter {limits.TOO_DEEP}.") from None
    except ValueError as error:
        raise Unreadable(f"{source}: the front matter is not valid TOML: {error}.") from None
    taxonomies = table.get("taxonomies")  # where Zola keeps tags
    members = [*table.items(), *(taxonomies.items() if isinstance(taxonomies, dict) else ())]
    return [(key.casefold(), _toml_value(value)) for key, value in members]


def _toml_value(value: Any) -> Any:
    def scalar(item: Any) -> Any:
        return str(item) if type(item) is int and item.bit_length() <= 64 else item

    return [scalar(item) for item in value] if isinstance(value, list) else scalar(value)
