"""Edit the tags in running text: hashtags, and the `:a:b:` at the end of an Org headline."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from effop_cli.corpus.tags.hashtags import candidates
from effop_cli.corpus.tags.written import Span
from effop_cli.editing.splices import Splice, Uneditable, deletions, line_end, line_start
from effop_cli.editing.tag_lists import TagList
from effop_cli.errors import listed

_ORG_NAME = re.compile(r"[\w@#%]+")


def hashtag_lists(text: str, found: Sequence[Span], has_links: bool) -> Iterator[TagList]:
    """Each line is a list, as a tag may mark several places in a note.

    `has_links` says whether the note's program knows `#[[a name with spaces]]`.
    """
    for start, on_line in groupby(found, lambda tag: line_start(text, tag.start)):
        tags = list(on_line)
        rewrite = partial(_rewritten, text, tags, has_links)
        yield TagList(start, [tag.text for tag in tags], rewrite, capacity=0)


def _rewritten(
    text: str,
    tags: list[Span],
    has_links: bool,
    outcomes: Sequence[str | None],
    added: Sequence[str],
) -> list[Splice]:
    labels = _first_label(text, tags)
    splices = []
    for number, (tag, name) in enumerate(zip(tags, outcomes, strict=True)):
        written = text[tag.start : tag.end]
        if name is None and number < labels:  # a word of the sentence, which stays as a word
            splices.append(Splice(tag.start, tag.end, tag.text))
        elif name is not None and name != tag.text:
            splices.append(Splice(tag.start, tag.end, _hashtag(name, written, has_links)))
    gone = [name is None for name in outcomes[labels:]]
    if gone and all(gone):
        return [*splices, _without_labels(text, tags[labels])]
    return [*splices, *deletions([(tag.start, tag.end) for tag in tags[labels:]], gone)]


def _first_label(text: str, tags: list[Span]) -> int:
    """Find the run of tags that ends the line. They are labels, and no part of a sentence."""
    is_headline = not text.startswith("#", tags[-1].start)
    gaps = ":" if is_headline else " \t,"
    end = line_end(text, tags[-1].end)
    if text[tags[-1].end : end].strip(f"{gaps} "):
        return len(tags)
    first = len(tags) - 1
    while first and not text[tags[first - 1].end : tags[first].start].strip(gaps):
        first -= 1
    before = text[line_start(text, end) : tags[first].start].strip()
    runs_on = before[-1:].isalpha() and text[end + 1 : end + 2].islower()  # wrapped prose
    return len(tags) if runs_on else first


def _without_labels(text: str, first: Span) -> Splice:
    start, end = line_start(text, first.start), line_end(text, first.end)
    before = text[start : first.start]
    is_headline = not text.startswith("#", first.start)
    kept = (before.removesuffix(":") if is_headline else before).rstrip()
    return Splice(start + len(kept), end if kept else min(end + 1, len(text)), "")


def _hashtag(name: str, like: str, has_links: bool) -> str:
    if not like.startswith("#"):
        if _ORG_NAME.fullmatch(name):
            return name
        raise Uneditable(f"{listed([name])} cannot be the tag of an Org headline")
    is_whole = [tag.text for tag in candidates(f"#{name}", 0)] == [name]
    if like.startswith("#[[") or (has_links and not is_whole):
        return f"#[[{name}]]"
    if not is_whole:
        raise Uneditable(f"{listed([name])} cannot be a hashtag, which has no spaces or signs")
    return f"#{name}"
