"""Take markup out of text. No pattern here can backtrack, so time is linear on any input."""

import html
import re

_TEMPLATE = r"\{\{[^{}]*+\}\}|\{%[^{}]*+\}"
_COMMENT = r"<!--.*?(?:-->|\Z)"
_SCRIPT = r"<(?P<element>script|style)\b[^<>]*+>.*?(?:</(?P=element)\s*+>|\Z)"
_TAG = r"""<[/!?]?[a-z](?:"[^"<]*+"|[^<>])*+>"""
# In Markdown, `<` is often prose: a tag ends within its paragraph, and an element must be closed.
_INLINE_TAG = r"""<[/!?]?[a-z](?:"[^"<\n]*+"|[^<>\n]|\n(?![ \t]*+[\n>]))*+>"""
_CLOSED_COMMENT = r"<!--(?:(?!<!--|-->).)*+-->"
_CLOSED_SCRIPT = r"<(?:script|style)\b(?:(?!</?(?:script|style)\b).)*+</(?:script|style)\s*+>"
_CODE = (
    r"^[ ]{0,3}(?P<fence>```|~~~)[^\n`]*+\n(?P<block>.*?)(?:^[ ]{0,3}(?P=fence)|\Z)"
    r"|`(?P<span>[^`\n]++)`"
)
_LINK_TARGET = (
    r"\]\((?:[^()\n]|\([^()\n]*+\))*+\)|!\[\[[^\[\]\n]*+\]\]"
    r"""|^[ ]{0,3}\[(?!\^)[^\[\]\n]++\]:[ ]*+\S++[ ]*+(?:"[^"\n]*+")?+$"""
)
_ATTRIBUTES = r"\{:[^{}\n]*+\}"
_URL = r"\b(?:https?|ftp)://[^\s<>]++"
_DIRECTIVE = r"^[ ]*+\.\. (?:[\w-]++::|_[^\n]*+)|:[a-z]++:(?=`)"

_FLAGS = re.IGNORECASE | re.DOTALL | re.MULTILINE
_HTML = re.compile("|".join([_COMMENT, _SCRIPT, _TAG, _TEMPLATE]), _FLAGS)
_MARKDOWN = re.compile(
    "|".join(
        [
            _CODE,
            _CLOSED_COMMENT,
            _CLOSED_SCRIPT,
            _INLINE_TAG,
            _TEMPLATE,
            _ATTRIBUTES,
            _LINK_TARGET,
            _URL,
        ]
    ),
    _FLAGS,
)
_RST = re.compile("|".join([_DIRECTIVE, _URL, _TEMPLATE]), _FLAGS)
_WITHIN_WORDS = re.compile(r"</?(?:b|i|u|em|strong|wbr)>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_TITLE = re.compile(r"<title>([^<]*+)</title>", re.IGNORECASE)
_COMMON_TAG = re.compile(r"</(?:p|div|a|li|span|code)>|<br ?/?>", re.IGNORECASE)

MARKUP_OF_SUFFIX = {
    ".txt": "none",
    ".md": "markdown",
    ".markdown": "markdown",
    ".rst": "rst",
    ".html": "html",
    ".htm": "html",
}


def plain_text(text: str, markup: str) -> str:
    match markup:
        case "html":
            return _unescaped(_HTML.sub(" ", _WITHIN_WORDS.sub("", text)))
        case "markdown":
            # Code is kept as it is: `vector<int>` holds no HTML tag.
            return _unescaped(_MARKDOWN.sub(lambda m: f" {m['block'] or m['span'] or ''} ", text))
        case "rst":
            return _RST.sub(" ", text)
    return text


def split_html_title(text: str) -> tuple[str, str]:
    """Return a page's title, and the page without it."""
    found = _TITLE.search(text)
    return (
        (_unescaped(found[1]), text[: found.start()] + text[found.end() :]) if found else ("", text)
    )


def looks_like_html(text: str) -> bool:
    return "<" in text and _COMMON_TAG.search(text) is not None


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
