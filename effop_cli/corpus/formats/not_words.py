"""What is not words in any kind of markup. No pattern here can backtrack."""

import html
import re

TEMPLATE = r"\{\{[^{}]*+\}\}|\{%[^{}]*+\}"
URL = r"\b(?:https?|ftp)://[^\s<>]++"
FLAGS = re.IGNORECASE | re.DOTALL | re.MULTILINE

_ENTITY = re.compile(r"&#?\w{1,32};")


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
