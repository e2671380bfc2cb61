"""reStructuredText."""

import re

from effop_cli.corpus.formats.interface import Page
from effop_cli.corpus.formats.not_words import FLAGS, TEMPLATE, URL
from effop_cli.corpus.formats.pages import page_format

_DIRECTIVE = r"^[ ]*+\.\. (?:[\w-]++::|_[^\n]*+)|:[a-z]++:(?=`)"
_RST = re.compile("|".join([_DIRECTIVE, URL, TEMPLATE]), FLAGS)


def plain_text(text: str) -> str:
    return _RST.sub(" ", text)


FORMAT = page_format("rst", (".rst",), Page(plain_text))
