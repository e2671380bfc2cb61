"""Files that are one document each: Markdown, reStructuredText, Org, HTML and plain text."""

import re
from collections.abc import Sequence
from pathlib import Path

from effop_cli.corpus.tags.metadata import tag_fields
from effop_cli.corpus.tags.written import Language, Metadata
from effop_cli.corpus.vaults import is_logseq_own_folder
from effop_cli.editing.formats.source import Source
from effop_cli.editing.house_style import HouseStyle, header_of
from effop_cli.editing.notation.hashtags import hashtag_lists
from effop_cli.editing.notation.headers import HAS_LISTS, Header, line_value
from effop_cli.editing.notation.quoting import quoted
from effop_cli.editing.splices import Splice, Uneditable, line_end, line_start
from effop_cli.editing.tag_lists import TagList, retagged
from effop_cli.errors import listed

_LINES = {"lines": "{}: {}", "rst": ":{}: {}", "logseq": "{}:: {}", "org": "#+{}: {}"}
_FENCES = {"yaml": "---", "toml": "+++"}
_TOML_TABLE = re.compile(r"\n*^[ \t]*\[+[\w.\"' -]+\]+[ \t]*(?:#.*)?$", re.MULTILINE)
_ORG_DRAWER = re.compile(r"(?:\s*:PROPERTIES:\n(?s:.*?):END:\n)?", re.IGNORECASE)
_RST_TITLE = re.compile(r"(?:\s*(?:[^\w\s]{2,}\n)?.+\n[^\w\s]{2,}\n)?")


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
    if homeless and metadata and metadata.language != "html":
        splices.append(_new_field(text, metadata, style, homeless))
    elif homeless:
        splices.append(_new_header(text, style, homeless))
    return splices


def _is_logseq(path: str, metadata: Metadata | None) -> bool:
    in_graph = any(
        is_logseq_own_folder(f"{above}/logseq") for above in Path(path).absolute().parents
    )
    return in_graph or (metadata is not None and metadata.language == "logseq")


def _entry(key: str, names: Sequence[str], language: Language, style: HouseStyle) -> str:
    if language not in HAS_LISTS:
        key = "filetags" if language == "org" and key.lower() == "tags" else key
        return _LINES[language].format(key, line_value(names, language))
    habit = style.habit if style.language == language else HouseStyle().habit
    written = (
        key if re.fullmatch(r"[\w-]+", key) and language != "json" else quoted(key, "json", "")
    )
    return written + (" =" if language == "toml" else ":") + habit.new_list(names, language)


def _new_field(text: str, metadata: Metadata, style: HouseStyle, names: Sequence[str]) -> Splice:
    """Add a line of tags to a header that has none: last, or under the key that others have."""
    language, fields = metadata.language, metadata.fields
    key = style.key if style.language == language else style.key.lower()
    first = fields[0].key_start if fields else metadata.start
    indent = re.sub(r"\S", " ", text[line_start(text, first) : first])
    if language == "json":
        if not fields:
            raise Uneditable("its header is empty. Give it a title, or remove it")
        gap = f"\n{indent}" if text[line_start(text, first) : first].isspace() else " "
        last = max(field.end for field in fields)
        return Splice(last, last, f",{gap}{_entry(key, names, language, style)}")
    if style.parent and language in _FENCES:
        return _nested_field(text, metadata, style, names)
    entry, end = _entry(key, names, language, style), metadata.end
    if language == "toml" and (table := _TOML_TABLE.search(text, metadata.start, end)):
        end = max(table.start() + text.startswith("\n", table.start()), metadata.start)
    if language == "rst" and text[first - 1] == " ":  # Nikola's comments
        entry = f".. {entry[1:]}"
    elif language in ("yaml", "logseq"):
        entry = indent + entry.replace("\n", f"\n{indent}")
    return _new_lines(text, end, entry)


def _nested_field(text: str, metadata: Metadata, style: HouseStyle, names: Sequence[str]) -> Splice:
    """Zola and others keep tags under `taxonomies`, and would not see them at the top."""
    is_toml, parent = metadata.language == "toml", re.escape(style.parent)
    opening = re.compile(rf"^\[{parent}\].*" if is_toml else rf"^{parent}:[ \t]*$", re.MULTILINE)
    flat = style._replace(habit=style.habit._replace(lead=""))
    entry = _entry(style.key, names, metadata.language, flat)
    if found := opening.search(text, metadata.start, metadata.end):
        below = text[found.end() + 1 : line_end(text, found.end() + 1)]
        indent = below.removesuffix(below.lstrip()) or ("" if is_toml else "  ")
        return _new_lines(text, found.end() + 1, indent + entry)
    if not is_toml and re.search(rf"(?m)^{parent}:", text[metadata.start : metadata.end]):
        raise Uneditable(
            f"its {listed([style.parent])} stand on one line. Add a list of tags there"
        )
    lines = f"[{style.parent}]\n{entry}" if is_toml else f"{style.parent}:\n  {entry}"
    return _new_lines(text, metadata.end, lines)


def _new_header(text: str, style: HouseStyle, names: Sequence[str]) -> Splice:
    language = style.language
    if language is None or language == "html":
        raise Uneditable(f"it has no header for {listed(names)}. Keep its tags in a tags.csv")
    if language in _FENCES:
        lines = _new_field("", Metadata(language, 0, 0, 0, []), style, names).text
        return Splice(0, 0, f"{_FENCES[language]}\n{lines}{_FENCES[language]}\n")
    entry = _entry(style.key, names, language, style)
    if language == "json":
        return Splice(0, 0, f"{{\n  {entry}\n}}\n")
    preamble = {"org": _ORG_DRAWER, "rst": _RST_TITLE}.get(language, re.compile("")).match(text)
    start = preamble.end() if preamble else 0
    if language == "org":
        return Splice(start, start, f"{entry}\n")
    above, below = "\n" if start else "", "" if text.startswith("\n", start) else "\n"
    return Splice(start, start, f"{above}{entry}\n{below}")


def _new_lines(text: str, at: int, lines: str) -> Splice:
    return Splice(at, at, f"{lines}\n" if at == 0 or text[at - 1] == "\n" else f"\n{lines}")
