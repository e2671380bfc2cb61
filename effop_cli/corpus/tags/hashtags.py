"""Tags in running text: `#tea`, `#drinks/tea` and Logseq's `#[[green tea]]`."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from effop_cli.corpus.tags.names import WIKI_LINK, tag_name
from effop_cli.corpus.tags.written import Span

# As in Obsidian, anything but spaces and punctuation, so that every script and emoji will do.
_LETTER = r"[^\s\x00-/:-@\[-^`{-\xbf\u060c\u061f\u0964\u2010-\u206f\u3001-\u301f\uff01-\uff1f]"
_HASHTAG = re.compile(
    rf"#(?<![^\s*,\u3001\u3002\uff0c]#)(?:{WIKI_LINK}|{_LETTER}++(?:[/-]++{_LETTER}++)*+)"
)
_QUOTED_CODE = re.compile(r"^```.*?(?:^```|\Z)|`[^`\n]++`", re.MULTILINE | re.DOTALL)


def candidates(text: str, start: int) -> list[Span]:
    """Find all that is written like a hashtag. A number, as in #12, is none."""
    return [
        Span(tag_name(found[0]).removeprefix("#"), *found.span())
        for found in _HASHTAG.finditer(text, start)
        if not found[0][1:].replace("-", "").replace("/", "").isdigit()
    ]


def plain_hashtags(text: str, start: int = 0) -> list[Span]:
    """Find the hashtags in text with no markup, but perhaps for code in backticks."""
    found = candidates(text, start)
    return outside(found, (code.span() for code in _QUOTED_CODE.finditer(text, start)))


def outside(tags: list[Span], ranges: Iterable[tuple[int, int]]) -> list[Span]:
    """Keep the tags that start in none of the ranges, which come in order and do not overlap."""
    bounds = [bound for each in ranges for bound in each] if tags else []
    return [tag for tag in tags if bisect_right(bounds, tag.start) % 2 == 0]


def without(text: str, tags: Sequence[Span]) -> str:
    """Cut out each tag with the spaces after it, which could otherwise indent a line into code."""
    ends = [0, *(tag.end for tag in tags)]
    starts = [*(tag.start for tag in tags), len(text)]
    first, *rest = (text[end:start] for end, start in zip(ends, starts, strict=True))
    return first + "".join(part.lstrip(" \t") for part in rest)
