"""The registry of input formats. To add one, write a module with a `FORMAT` and list it here.

A module is imported when a file needs it, so that a worker starts with no more parsers than that.
"""

from importlib import import_module
from typing import NamedTuple

from effop_cli.corpus.formats.interface import Format, InMemory
from effop_cli.corpus.text_files import file_type


class _Entry(NamedTuple):
    """A folder's files are read unasked if each `is_document`, or if they are `in_folders`."""

    module: str
    is_document: bool = False
    in_folders: bool = False


_OF_SUFFIX = {
    ".txt": _Entry("plain", is_document=True),
    ".md": _Entry("markdown", is_document=True),
    ".markdown": _Entry("markdown", is_document=True),
    ".qmd": _Entry("markdown", is_document=True),
    ".rmd": _Entry("markdown", is_document=True),
    ".mdx": _Entry("mdx", is_document=True),
    ".rst": _Entry("rst", is_document=True),
    ".org": _Entry("org", is_document=True),
    ".html": _Entry("html", is_document=True),
    ".htm": _Entry("html", is_document=True),
    ".jsonl": _Entry("json_lines", in_folders=True),
    ".ndjson": _Entry("json_lines"),
    ".json": _Entry("json_array"),
    ".csv": _Entry("delimited"),
    ".tsv": _Entry("delimited"),
    ".xlsx": _Entry("workbook"),
    ".xlsm": _Entry("workbook"),
    ".parquet": _Entry("parquet"),
    ".pq": _Entry("parquet"),
}


def format_in(module: str) -> Format:
    found: Format = import_module(f"{__name__}.{module}").FORMAT
    return found


def format_of(path: str) -> Format | None:
    entry = _Entry("memory") if isinstance(path, InMemory) else _OF_SUFFIX.get(file_type(path))
    return format_in(entry.module) if entry else None


def is_document_suffix(suffix: str) -> bool:
    """Whether a file with this suffix is one document, and not a file of records."""
    entry = _OF_SUFFIX.get(suffix.lower())
    return entry is not None and entry.is_document


def is_corpus_file(name: str) -> bool:
    """Whether a file of this name is read where a folder holds it."""
    entry = _OF_SUFFIX.get(file_type(name))
    return entry is not None and (entry.is_document or entry.in_folders)
