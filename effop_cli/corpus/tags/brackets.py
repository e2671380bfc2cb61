"""Find the strings in values that nest in brackets: JSON, TOML, and printed lists."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from effop_cli.corpus import limits
from effop_cli.corpus.tags.written import Node, Span

_NULLS = {"null", "NULL", "None", "nan", "NaN", "NA", "nil"}


class Dialect(NamedTuple):
    """`token` matches one of the groups `opening`, `closing`, `key`, `quoted` and `bare`."""

    token: re.Pattern[str]
    unquoted: Callable[[str], str]


@dataclass
class _Unfinished:
    start: int
    children: list[Node] = field(default_factory=list)
    keys: list[Span] = field(default_factory=list)


def parse_value(text: str, start: int, dialect: Dialect) -> Node | None:
    """Read the one value that begins at `start`, or return None if there is none."""
    enclosing: list[_Unfinished] = []
    while token := dialect.token.match(text, start):
        kind = token.lastgroup or ""
        written, span, start = token[kind], token.span(kind), token.end()
        if kind == "opening" and len(enclosing) <= limits.NESTING:
            enclosing.append(_Unfinished(span[0]))
            continue
        if kind == "key" and enclosing:
            enclosing[-1].keys.append(Span(dialect.unquoted(written), *span))
            continue
        if kind == "quoted":
            node = Node("string", *span, dialect.unquoted(written), is_quoted=True)
        elif kind == "bare":
            node = Node("string", *span, "" if written in _NULLS else written)
        elif kind == "closing" and enclosing:
            done = enclosing.pop()
            if done.keys and len(done.keys) != len(done.children):
                return None
            is_object = bool(done.keys) or (written == "}" and not done.children)
            form: Literal["object", "flow"] = "object" if is_object else "flow"
            node = Node(form, done.start, start, children=done.children, keys=done.keys)
        else:
            return None
        if not enclosing:
            return node
        enclosing[-1].children.append(node)
    return None
