"""The registry of input formats. To add one, write a module with a `FORMAT` and list it here."""

from effop_cli.corpus.formats import (
    delimited,
    html,
    json_array,
    json_lines,
    markdown,
    mdx,
    memory,
    org,
    parquet,
    plain,
    rst,
    workbook,
)
from effop_cli.corpus.formats.interface import Format
from effop_cli.corpus.text_files import file_type

_DOCUMENTS = (plain, markdown, mdx, rst, org, html)
_RECORDS = (json_lines, json_array, delimited, workbook, parquet, memory)
FORMATS = tuple(module.FORMAT for module in (*_DOCUMENTS, *_RECORDS))

_OF_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes}


def format_of(path: str) -> Format | None:
    if isinstance(path, memory.InMemory):
        return memory.FORMAT
    return _OF_SUFFIX.get(file_type(path))


def is_document_suffix(suffix: str) -> bool:
    """Whether a file with this suffix is one document, and not a file of records."""
    found = _OF_SUFFIX.get(suffix.lower())
    return found is not None and found.page is not None


def is_corpus_file(name: str) -> bool:
    """Whether a file of this name is read where a folder holds it."""
    found = format_of(name)
    return found is not None and file_type(name) in found.in_folders
