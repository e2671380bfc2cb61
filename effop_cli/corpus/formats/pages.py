"""What the formats share in which a file is one document."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Document
from effop_cli.corpus.fields import is_passed_over, tag_keys
from effop_cli.corpus.formats.interface import CorpusFile, Format, Page, Reading
from effop_cli.corpus.tags.hashtags import without
from effop_cli.corpus.tags.metadata import header_tags, tag_fields, title_of
from effop_cli.corpus.tags.written import Metadata
from effop_cli.corpus.text_files import TextFile

_NO_HEADER = Metadata("lines", 0, 0, 0, [])
# A line such as `tags: a, b` near the top, and before any code.
_STRAY_TAG_LINE = re.compile(
    r"(?:(?![ \t]*+(?:```|~~~))[^\n]*+\n){0,12}?"
    r"[^\w\n]{0,6}(?:export const )?(?:file)?tags?[^\w\s:=]{0,2}[ ]?[:=]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PageFile:
    file: TextFile
    size: int
    id: str
    folder: str
    reads_hashtags: bool
    page: Page

    def documents(self, reading: Reading) -> list[Document]:
        source, findings = self.file.name, reading.findings
        text = self.file.read("a document", limits.DOCUMENT_SIZE)
        markup = reading.markup or self.page
        header = self.page.metadata(text, source)
        if header is None and reading.text.markup == "markdown":
            header = markup.metadata(text, source)
        header = header or _NO_HEADER
        tags, phrases, separated = header_tags(header, reading.tags, source)
        findings.separated_strings += separated
        _note_fields(header, reading)

        title, body = title_of(header), text[header.body_start :]
        hashtags = self.page.hashtags(body, 0)
        if self.reads_hashtags:
            findings.with_hashtags += bool(hashtags)
            tags += [tag.text for tag in hashtags]
            body = without(body, hashtags)
        else:
            findings.unread_hashtags += bool(hashtags)
        is_untagged = "tags" in tag_keys(reading.tags) and not (tags or phrases)
        if is_untagged and header.language != "org" and _STRAY_TAG_LINE.match(body):
            findings.unread_headers.append(source)
        findings.in_subfolders += bool(self.folder)
        if reading.tags.folder_tags and not reading.tags.tags and self.folder:
            tags.append(self.folder)

        if markup.split_title and not title:
            title, body = markup.split_title(body)
        words = markup.plain_text(text[: header.opening] + body)
        return [Document(self.id, title, words, source, tags=tags, phrases=phrases)]


def _note_fields(header: Metadata, reading: Reading) -> None:
    findings, with_tags = reading.findings, tag_fields(header, reading.tags)
    findings.fields.update(field.key for field in header.fields)
    filled = {field.key for field in header.fields if field.value.text or field.value.children}
    findings.unread_fields.update(key for key in filled if is_passed_over(key, reading.tags))
    findings.tag_strings += sum(field.value.kind == "string" for field in with_tags)


def page_format(name: str, page: Page) -> Format:
    return Format(name, partial(_pieces, page), page=page)


def _pieces(page: Page, source: CorpusFile) -> Iterator[PageFile]:
    size = os.path.getsize(source.file.path)
    yield PageFile(source.file, size, source.id, source.folder, source.reads_hashtags, page)
