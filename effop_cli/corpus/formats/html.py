"""HTML pages."""

import re

from effop_cli.corpus.formats.interface import Page
from effop_cli.corpus.formats.not_words import FLAGS, TEMPLATE, unescaped
from effop_cli.corpus.formats.pages import page_format

_COMMENT = r"<!--.*?(?:-->|\Z)"
_SCRIPT = r"<(?P<element>script|style)\b[^<>]*+>.*?(?:</(?P=element)\s*+>|\Z)"
_TAG = r"""<[/!?]?[a-z](?:"[^"<]*+"|[^<>])*+>"""
_HTML = re.compile("|".join([_COMMENT, _SCRIPT, _TAG, TEMPLATE]), FLAGS)
_WITHIN_WORDS = re.compile(r"</?(?:b|i|u|em|strong|wbr)>", re.IGNORECASE)
_TITLE = re.compile(r"<title>([^<]*+)</title>", re.IGNORECASE)
_COMMON_TAG = re.compile(r"</(?:p|div|a|li|span|code)>|<br ?/?>", re.IGNORECASE)


def plain_text(text: str) -> str:
    return unescaped(_HTML.sub(" ", _WITHIN_WORDS.sub("", text)))


def split_title(text: str) -> tuple[str, str]:
    """Return a page's title, and the page without it."""
    found = _TITLE.search(text)
    return (
        (unescaped(found[1]), text[: found.start()] + text[found.end() :]) if found else ("", text)
    )


def looks_like_html(text: str) -> bool:
    return "<" in text and _COMMON_TAG.search(text) is not None


PAGE = Page(plain_text, has_front_matter=True, split_title=split_title)
FORMAT = page_format("html", (".html", ".htm"), PAGE)
