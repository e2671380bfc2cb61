"""The members of a YAML header, each with its place."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Unreadable, place
from effop_cli.corpus.tags.written import Field, Node, Span

# The C loader takes the stray tabs that real front matter has, and keeps `no` and `3.10` as text.
_LOADER = yaml.CBaseLoader
_NULLS = ("null", "Null", "NULL", "~")

# People type `tags: #a #b` and `tags: [[a]], [[b]]`, which to YAML are a comment and a fault.
# Characters from the private-use area stand in for the marks while it parses.
_HIDDEN, _RESTORED = str.maketrans("#[", "\ue000\ue001"), str.maketrans("\ue000\ue001", "#[")
_TAGS_ENTRY = re.compile(
    r"""^[ ]*+["']?tags?["']?:[^\n]*+(?:\n[ \t]*+- [^\n]*+)*+""", re.IGNORECASE | re.MULTILINE
)
_HASHTAG = r"""#[^\s#,\[\]"':]++"""
_MARKED_VALUE = re.compile(
    rf"""(?<=[:-])[ ]++(?:(?:{_HASHTAG}|#?\[\[[^\[\]\n,"':]++\]\])[, ]*+)++$""", re.MULTILINE
)
_LIST_ON_ONE_LINE = re.compile(r"(?<=:)[ ]++\[[^\[\]\n]*+\]")
_HASH_BY_A_COMMA = re.compile(r"(?<=, )#(?=[^\s#])|(?<=: )#(?=[^\s#,]++,)")
_WHOLE_BRACKETS = re.compile(r"\[[^\]]*+\](?: .*+)?")
_MORE_OF_THE_VALUE = re.compile(r"\n[ \t]*+- ")
_HASHTAGS = re.compile(rf"{_HASHTAG}(?: ++{_HASHTAG})++")
_PLACEHOLDER = re.compile(r"\{\{|\{%|<%")  # of Obsidian, Templater, Hugo and their like
_COMMENT_LINES = re.compile(r"\A(?:(?:#[^\n]*+)?\n)*+")
_ENTRY = re.compile(r"(?P<key>\w[\w -]*+):[ \t]*+(?P<value>[^\n]*+(?:\n[ \t#-][^\n]*+)*+)\s*+")


class NotYaml(Unreadable):
    """The lines are not a mapping, which may only mean that they are not a header."""


def yaml_fields(text: str, start: int, end: int, source: str) -> list[Field]:
    """Read `text[start:end]` as YAML, or else as Pelican's lines, whose values need no quotes."""
    try:
        return _fields(text, start, end)
    except yaml.YAMLError as error:
        if (fields := _entry_by_entry(text, start, end)) is not None:
            return fields
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        where = place(source, text.count("\n", 0, start) + 1 + (mark.line if mark else 0))
        advice = "Close its brackets, and quote any value that holds a colon."
        if _PLACEHOLDER.search(text, start, end):
            advice += " If the file is a template, leave it or its folder out with `exclude`."
        raise NotYaml(
            f"{where}: the front matter is not valid YAML"
            f" ({getattr(error, 'problem', 'a control character')}). {advice}"
        ) from None
    except RecursionError:
        raise Unreadable(f"{source}: the front matter {limits.TOO_DEEP}.") from None


def _fields(text: str, start: int, end: int) -> list[Field]:
    try:
        root = _parsed(_TAGS_ENTRY.sub(_with_marks_hidden, text[start:end]), start)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # the parser looks ahead, with a limit of its own
            raise RecursionError from None
        raise
    if root and root.kind != "object":
        raise yaml.MarkedYAMLError(problem="it is not 'key: value' lines")
    members = zip(root.keys, root.children, strict=True) if root else ()
    return [Field(key.text, key.start, value) for key, value in members]


def _entry_by_entry(text: str, start: int, end: int) -> list[Field] | None:
    fields = []
    start += len(_COMMENT_LINES.findall(text[start:end])[0])
    while start < end:
        if not (entry := _ENTRY.match(text, start, end)):
            return None
        try:
            fields += _fields(text, *entry.span())
        except yaml.YAMLError:
            value = entry["value"].partition("\n#")[0].rstrip()
            # A title may open with a bracket, as "[Draft] Tea" does.
            is_broken_list = value.startswith("[") and not _WHOLE_BRACKETS.fullmatch(value)
            if is_broken_list or "\n" in value:
                return None
            node = Node("string", entry.start("value"), entry.start("value") + len(value), value)
            fields.append(Field(entry["key"], start, node))
        start = entry.end()
    return fields


def _with_marks_hidden(entry: re.Match[str]) -> str:
    def hidden(value: re.Match[str]) -> str:
        is_comment = value.string[value.start() - 1] == ":" and _MORE_OF_THE_VALUE.match(
            value.string, value.end()
        )
        return value[0] if is_comment else value[0].translate(_HIDDEN)

    lines = _MARKED_VALUE.sub(hidden, entry[0].replace("\t", " "))
    lines = _HASH_BY_A_COMMA.sub("\ue000", lines)
    return _LIST_ON_ONE_LINE.sub(lambda items: items[0].replace("#", "\ue000"), lines)


def _parsed(block: str, offset: int) -> Node | None:
    """Build the tree from the parser's events. An alias shares its anchor's children."""
    openings: list[Any] = []
    children: list[list[Node]] = [[]]  # of the document, and of each collection that is open
    anchors: dict[str | None, Node] = {}
    events: Iterator[Any] = yaml.parse(block, _LOADER)
    for event in events:
        start, end = offset + event.start_mark.index, offset + event.end_mark.index
        if isinstance(event, yaml.CollectionStartEvent):
            if len(openings) >= limits.NESTING:
                raise RecursionError
            openings.append(event)
            children.append([])
            continue
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise yaml.MarkedYAMLError(problem="an alias has no anchor")
            children[-1].append(anchors[event.anchor]._replace(start=start, end=end))
            continue
        if isinstance(event, yaml.ScalarEvent):
            opening: Any = event
            node = _scalar(event, start, end)
        elif isinstance(event, yaml.CollectionEndEvent):
            opening = openings.pop()
            node = _collection(opening, children.pop(), offset + opening.start_mark.index, end)
        else:
            continue
        if opening.anchor or opening.tag:
            node = anchors[opening.anchor] = node._replace(is_simple=False)
        children[-1].append(node)
    return next(iter(children[0]), None)


def _scalar(event: yaml.ScalarEvent, start: int, end: int) -> Node:
    is_null = not event.style and event.value in _NULLS
    text = "" if is_null else event.value.translate(_RESTORED)
    is_simple = event.style not in ("|", ">")
    return Node("string", start, end, text, is_quoted=bool(event.style), is_simple=is_simple)


def _collection(
    opening: yaml.CollectionStartEvent, children: list[Node], start: int, end: int
) -> Node:
    if not opening.flow_style and children:
        end = children[-1].end  # the parser would include the comments that follow
    if isinstance(opening, yaml.MappingStartEvent):
        keys = [Span(key.text[: limits.KEY_LENGTH], key.start, key.end) for key in children[::2]]
        return Node("object", start, end, children=children[1::2], keys=keys)
    items = [item for child in children for item in _each_hashtag(child)]
    return Node("flow" if opening.flow_style else "block", start, end, children=items)


def _each_hashtag(item: Node) -> list[Node]:
    """Take the one item of `[#a #b]` for the two that were meant."""
    is_as_written = item.is_simple and item.end - item.start == len(item.text) + 2 * item.is_quoted
    if not (is_as_written and _HASHTAGS.fullmatch(item.text)):
        return [item]
    first = item.start + item.is_quoted
    return [
        Node("string", first + tag.start(), first + tag.end(), tag[0], is_simple=False)
        for tag in re.finditer(_HASHTAG, item.text)
    ]
