"""Plain text."""

from effop_cli.corpus.formats.interface import Page
from effop_cli.corpus.formats.pages import page_format

FORMAT = page_format("text", Page())
