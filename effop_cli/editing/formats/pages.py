"""Files that are one document each: Markdown, reStructuredText, Org, HTML and plain text."""

from pathlib import Path

from effop_cli.corpus.documents import Unreadable
from effop_cli.corpus.formats import format_of
from effop_cli.corpus.tags.metadata import tag_fields
from effop_cli.corpus.tags.written import Metadata
from effop_cli.corpus.vaults import is_logseq_own_folder
from effop_cli.editing.formats.first_tags import first_tags
from effop_cli.editing.formats.source import Source
from effop_cli.editing.house_style import HouseStyle, header_of
from effop_cli.editing.notation.hashtags import hashtag_lists
from effop_cli.editing.notation.headers import Header
from effop_cli.editing.splices import Splice, Uneditable, spliced
from effop_cli.editing.tag_lists import TagList, retagged


def page_splices(source: Source) -> list[Splice]:
    text, corpus = source.text, source.corpus
    [change] = source.changes.values()
    page, metadata = header_of(source.file, text, corpus.text)
    style = corpus.house_style(source.file) if change.added else HouseStyle()
    lists: list[TagList] = []
    if metadata:
        header = Header(text, metadata, corpus.tags.tag_separator, corpus.survey.spaced)
        fields = sorted(tag_fields(metadata, corpus.tags), key=lambda f: f.key != corpus.tag_key)
        lists = [header.tag_list(field, style.habit, source.needs_lists) for field in fields]
        if corpus.tags.tag_field and not any(field.key == corpus.tag_key for field in fields):
            lists = [each._replace(capacity=0) for each in lists]  # new tags go to the first named
    if source.file.name in corpus.survey.with_hashtags and change.replaced:
        found = page.hashtags(text, metadata.body_start if metadata else 0)
        lists += hashtag_lists(text, found, has_links=_is_logseq(source.file.path, metadata))
    splices, homeless = retagged(lists, change)
    if homeless:
        splices.append(first_tags(text, metadata, style, homeless))
    if _all_but_tags(source, spliced(text, splices)) != _all_but_tags(source, text):
        raise Uneditable("the edit would change more than its tags")
    return splices


def _all_but_tags(source: Source, text: str) -> tuple[object, ...]:
    """Return what must read the same after an edit: the other fields, and the body."""
    corpus = source.corpus
    try:
        _, metadata = header_of(source.file, text, corpus.text)
    except Unreadable as error:
        raise Uneditable(f"the edit would spoil its header ({str(error).rstrip('.')})") from None
    if metadata is None:
        metadata = Metadata("lines", 0, 0, 0, [])
    places = [(field.key_start, field.end) for field in tag_fields(metadata, corpus.tags)]
    others = [
        (field.key, [item.text for item in field.items])
        for field in metadata.fields
        if field.value.kind != "object"
        and not any(start <= field.key_start < end for start, end in places)
    ]
    # In Org and HTML the tags stand within the body, as hashtags do.
    found = format_of(source.file.path)
    has_hashtags = source.file.name in corpus.survey.with_hashtags
    has_tags_in_body = has_hashtags or (found is not None and found.name in ("org", "html"))
    body = "" if has_tags_in_body else text[: metadata.opening] + text[metadata.body_start :]
    return others, body.split()


def _is_logseq(path: str, metadata: Metadata | None) -> bool:
    in_graph = any(
        is_logseq_own_folder(f"{above}/logseq") for above in Path(path).absolute().parents
    )
    return in_graph or (metadata is not None and metadata.language == "logseq")
