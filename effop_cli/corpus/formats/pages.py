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
from effop_cli.corpus.tags.metadata import HeaderTags, header_tags, tag_fields, title_of
from effop_cli.corpus.tags.written import Metadata
from effop_cli.corpus.text_files import TextFile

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
        source = self.file.name
        text = self.file.read("a document", limits.DOCUMENT_SIZE)
        markup = reading.markup or self.page
        header = self.page.metadata(text, source) or (
            markup.metadata(text, source) if reading.text.markup == "markdown" else None
        )
        title = title_of(header) if header else ""
        tags, phrases, separated = (
            header_tags(header, reading.tags, source) if header else HeaderTags([], [], 0)
        )
        reading.findings.separated_strings += separated
        reading.findings.in_subfolders += bool(self.folder)
        self._note_what_is_passed_over(text, header, reading)

        opening, body_start = (header.opening, header.body_start) if header else (0, 0)
        before, body = text[:opening], text[body_start:]
        hashtags = self.page.hashtags(body, 0)
        if self.reads_hashtags:
            reading.findings.with_hashtags += bool(hashtags)
            tags += [tag.text for tag in hashtags]
            body = without(body, hashtags)
        elif hashtags:
            reading.findings.unread_hashtags += 1
        if markup.split_title and not title:
            title, body = markup.split_title(body)
        if reading.tags.folder_tags and not reading.tags.tags and self.folder:
            tags.append(self.folder)
        words = markup.plain_text(before + body)
        return [Document(self.id, title, words, source, tags=tags, phrases=phrases)]

    def _note_what_is_passed_over(
        self, text: str, header: Metadata | None, reading: Reading
    ) -> None:
        findings, fields = reading.findings, header.fields if header else []
        findings.fields.update(field.key for field in fields)
        filled = {field.key for field in fields if field.value.text or field.value.children}
        findings.unread_fields.update(key for key in filled if is_passed_over(key, reading.tags))
        with_tags = tag_fields(header, reading.tags) if header else []
        findings.tag_strings += sum(field.value.kind == "string" for field in with_tags)
        if (
            with_tags
            or "tags" not in tag_keys(reading.tags)
            or (header and header.language == "org")
        ):
            return
        if _STRAY_TAG_LINE.match(text, header.body_start if header else 0):
            findings.unread_headers.append(self.file.name)


def page_format(name: str, page: Page) -> Format:
    return Format(name, partial(_pieces, page), page=page)


def _pieces(page: Page, source: CorpusFile) -> Iterator[PageFile]:
    size = os.path.getsize(source.file.path)
    yield PageFile(source.file, size, source.id, source.folder, source.reads_hashtags, page)
