"""Write a string in YAML, TOML or JSON, quoted like the one that it replaces or joins."""

import json
import re

import yaml

# Nothing that starts another kind of YAML value, ends a plain one, or parts a list in brackets.
_PLAIN_ITEM = re.compile(r"\w(?:[^\s,:\[\]{}?]| (?=[^\s#]))*+")
_PLAIN_VALUE = re.compile(r"\w(?:[^\s:]| (?=[^\s#]))*+")
# PyYAML reads these as text, but other sites' parsers as a truth value or a number.
_ALSO_TYPED = re.compile(r"[yYnN]|[\d.]+[eE][-+]?\d+|0o?\d+")
_TEXT_TYPE = "tag:yaml.org,2002:str"


def quoted(text: str, language: str, like: str, in_list: bool = True) -> str:
    """`like` is a string as it is written in the file. Other quotes serve where its own cannot."""
    quote = like[:1]
    if language == "yaml" and text.isprintable():
        if quote == "'":
            return "'{}'".format(text.replace("'", "''"))
        if quote != '"' and _is_plain(text, in_list):
            return text
    if language == "toml" and quote == "'" and text.isprintable() and "'" not in text:
        return f"'{text}'"
    # JSON's escapes are also YAML's and TOML's, but for the pairs that spell an emoji.
    written = json.dumps(text, ensure_ascii=language == "json" and "\\u" in like)
    return written.replace("/", "\\/") if language == "json" and "\\/" in like else written


def _is_plain(text: str, in_list: bool) -> bool:
    if not (_PLAIN_ITEM if in_list else _PLAIN_VALUE).fullmatch(text):
        return False
    resolver = yaml.resolver.Resolver()
    kind = resolver.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    return kind == _TEXT_TYPE and not _ALSO_TYPED.fullmatch(text)
