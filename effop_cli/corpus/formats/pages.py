"""What the formats share in which a file is one document."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Document
from effop_cli.corpus.fields import tag_keys
from effop_cli.corpus.formats.interface import CorpusFile, Format, Page, Reading
from effop_cli.corpus.tags.front_matter import split_front_matter
from effop_cli.corpus.text_files import TextFile


@dataclass(frozen=True)
class PageFile:
    file: TextFile
    size: int
    id: str
    folder: str
    page: Page

    def documents(self, reading: Reading) -> list[Document]:
        text = self.file.read("a document", limits.DOCUMENT_SIZE)
        markup = reading.markup or self.page
        title, tags = "", list[str]()
        if self.page.has_front_matter or reading.text.markup == "markdown":
            title, tags, text, keys = split_front_matter(
                text, self.file.name, tag_keys(reading.tags), reading.tags.tag_separator
            )
            reading.fields.update(keys)
        if markup.split_title and not title:
            title, text = markup.split_title(text)
        if reading.tags.folder_tags and not reading.tags.tags and self.folder:
            tags.append(self.folder)
        return [Document(self.id, title, markup.plain_text(text), self.file.name, tags=tags)]


def page_format(name: str, suffixes: tuple[str, ...], page: Page) -> Format:
    return Format(name, suffixes, partial(_pieces, page), in_folders=suffixes, page=page)


def _pieces(page: Page, source: CorpusFile) -> Iterator[PageFile]:
    yield PageFile(source.file, os.path.getsize(source.file.path), source.id, source.folder, page)
