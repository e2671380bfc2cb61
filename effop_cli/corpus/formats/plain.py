"""Plain text."""

from effop_cli.corpus.formats.interface import Page
from effop_cli.corpus.formats.not_words import without_latex
from effop_cli.corpus.formats.pages import page_format

VERBATIM = Page(plain_text=str)
PAGE = Page(without_latex)
FORMAT = page_format("text", (".txt",), PAGE)
