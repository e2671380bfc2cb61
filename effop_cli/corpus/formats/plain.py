"""Plain text."""

from effop_cli.corpus.formats.interface import Page
from effop_cli.corpus.formats.pages import page_format

PAGE = Page(plain_text=str)
FORMAT = page_format("text", (".txt",), PAGE)
