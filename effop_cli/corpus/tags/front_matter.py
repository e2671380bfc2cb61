"""Find the YAML, TOML or JSON at the top of a document."""

import re

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Unreadable
from effop_cli.corpus.json_values import parse_json
from effop_cli.corpus.tags.brackets import parse_value
from effop_cli.corpus.tags.json_fields import JSON, json_fields
from effop_cli.corpus.tags.toml_fields import toml_fields
from effop_cli.corpus.tags.written import Field, Metadata
from effop_cli.corpus.tags.yaml_fields import NotYaml, yaml_fields

# Keys that show some lines to be a header, and not prose under a horizontal rule.
USUAL_KEYS = "title|tags?|date|layout|categor(?:y|ies)|keywords|slug"

_OPENING = re.compile(
    r"[\s\ufeff]*+(?:%YAML [\d.]++\n)?(-{3,}+|\+\+\+|;;;)[ \t]*+(yaml|toml|json|js)?"
    r"(?:(?<= )[#!][^\n]*+)?[ \t]*+\n"
)
_CLOSING = {
    "-": re.compile(r"^(?:-{3,}+|\.\.\.)[ \t]*+$", re.MULTILINE),
    "+": re.compile(r"^\+\+\+[ \t]*+$", re.MULTILINE),
    ";": re.compile(r"^;;;[ \t]*+$", re.MULTILINE),
}
_USUAL_KEY = re.compile(
    rf"""^[ \t{{]*+["']?(?:{USUAL_KEYS})["']?[ \t]*+[:=]""", re.IGNORECASE | re.MULTILINE
)
_ANY_KEY = re.compile(r"[a-z_][\w-]*+[ \t]*+[:=]")
_YAML_LINES = re.compile(
    r"\s*+(?:[\w-]++:[^\n]*+\n(?:\n*+[ \t][^\n]*+\n|[#-](?!--)[^\n]*+\n)*+\n*+)++(?=---)"
)
_JSON_OPENING = re.compile(r'\s*+(\{)\s*+"[^"\n]*+"\s*+:')
_JSON_MEMBERS = re.compile(r'\s*+"[^"\n]*+"\s*+:')


def front_matter(text: str, source: str) -> Metadata | None:
    if opening := _OPENING.match(text):
        return _fenced(text, opening, source)
    if brace := _JSON_OPENING.match(text):
        return _json_object(text, brace.start(1), source)
    # Hexo lets the opening fence be left out.
    if _JSON_MEMBERS.match(text) and (closing := _CLOSING[";"].search(text)):
        return _json_members(text, 0, closing, source)
    lines = _YAML_LINES.match(text, 0, limits.FRONT_MATTER_SIZE)
    if (
        lines
        and _USUAL_KEY.search(lines[0])
        and (closing := _CLOSING["-"].match(text, lines.end()))
    ):
        fields = yaml_fields(text, 0, closing.start(), source)
        return Metadata("yaml", 0, closing.start(), closing.end(), fields)
    return None


def _fenced(text: str, opening: re.Match[str], source: str) -> Metadata | None:
    fence, start = opening[1], opening.end()
    closing = _CLOSING[fence[0]].search(text, start)
    if not closing:
        if _USUAL_KEY.search(text[start:].partition("\n\n")[0]):
            raise Unreadable(
                f"{source}:1 opens front matter that never ends. Close it with {fence[:3]}."
            )
        return None
    end = closing.start()
    is_surely_a_header = _USUAL_KEY.search(text, start, end) or _ANY_KEY.match(text, start, end)
    if end - start > limits.FRONT_MATTER_SIZE and not is_surely_a_header:
        return None
    _check_size(end - start, source)
    if fence == ";;;":
        return _json_members(text, start, closing, source)
    if fence == "+++" or opening[2] == "toml":
        if not (is_surely_a_header or "=" in text[start:end]) and text[start:end].strip():
            return None
        return Metadata("toml", start, end, closing.end(), toml_fields(text, start, end, source))
    try:
        fields = yaml_fields(text, start, end, source)
    except NotYaml:
        if is_surely_a_header and opening[2] != "js":  # Eleventy's may be a program
            raise
        return None
    is_prose = all(" " in field.key for field in fields) and text[start:end].strip()
    return None if is_prose else Metadata("yaml", start, end, closing.end(), fields)


def _json_object(text: str, start: int, source: str) -> Metadata:
    """Read the object with which a page opens, as Hugo does."""
    end = start + limits.FRONT_MATTER_SIZE
    try:
        node = parse_value(text[:end], start, JSON)
    except ValueError:  # a bad escape, which `parse_json` will name
        node = None
    if node is None:
        _check_size(len(text) - start, source)
    end = node.end if node else end
    parse_json(text[:end], source, 1)
    return Metadata("json", start, end, end, json_fields(text, start))


def _json_members(text: str, start: int, closing: re.Match[str], source: str) -> Metadata:
    """Read Hexo's JSON, whose braces may be left out."""
    end = closing.start()
    _check_size(end - start, source)
    if text[start:end].lstrip().startswith("{"):
        parse_json(text[start:end], source, text.count("\n", 0, start) + 1)
        return Metadata("json", start, end, closing.end(), json_fields(text, start))
    parse_json(f"{{{text[start:end]}}}", source, text.count("\n", 0, start) + 1)
    fields: list[Field] = []
    while (key := JSON.token.match(text, fields[-1].end if fields else start, end)) and (
        value := parse_value(text, key.end(), JSON)
    ):
        fields.append(Field(JSON.unquoted(key["key"]), key.start("key"), value))
    return Metadata("json", start, end, closing.end(), fields)


def _check_size(size: int, source: str) -> None:
    if size > limits.FRONT_MATTER_SIZE:
        raise Unreadable(f"{source} {limits.too_large('front matter', limits.FRONT_MATTER_SIZE)}.")
