"""MDX: Markdown with JavaScript's imports and components in it."""

import re

from effop_cli.corpus.formats import markdown
from effop_cli.corpus.formats.pages import page_format

_EXPRESSION = r"\{(?:[^{}]++|\{[^{}]*+\})*+\}"
_CODE_OR_SCRIPT = re.compile(
    r"(?P<code>^[ ]*+```.*?(?:^[ ]*+```|\Z)|`[^`\n]++`)"
    r"|^(?:import|export)\s(?:[^\n]++\n?)*+"
    r"|\{/\*[^{}]*+\}"
    rf"""|</?[A-Z][\w.]*+(?:"[^"<]*+"|{_EXPRESSION}|[^<>{{}}"])*+>"""
    r"|^[ \t]++",  # MDX has no indented code, so components may indent what they hold
    re.MULTILINE | re.DOTALL,
)


def _plain_text(text: str) -> str:
    return markdown.plain_text(_CODE_OR_SCRIPT.sub(_code_alone, text))


def _code_alone(found: re.Match[str]) -> str:
    return found["code"] or ("" if found[0].isspace() else " ")


FORMAT = page_format("markdown", markdown.PAGE._replace(plain_text=_plain_text))
