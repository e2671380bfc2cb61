"""Markdown."""

import re

from effop_cli.corpus.formats.interface import Page
from effop_cli.corpus.formats.not_words import FLAGS, TEMPLATE, URL, unescaped
from effop_cli.corpus.formats.pages import page_format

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
_MARKDOWN = re.compile(
    "|".join(
        [
            _CODE,
            _CLOSED_COMMENT,
            _CLOSED_SCRIPT,
            _INLINE_TAG,
            TEMPLATE,
            _ATTRIBUTES,
            _LINK_TARGET,
            URL,
        ]
    ),
    FLAGS,
)


def plain_text(text: str) -> str:
    # Code is kept as it is: `vector<int>` holds no HTML tag.
    return unescaped(_MARKDOWN.sub(lambda m: f" {m['block'] or m['span'] or ''} ", text))


PAGE = Page(plain_text, has_front_matter=True)
FORMAT = page_format("markdown", (".md", ".markdown"), PAGE)
