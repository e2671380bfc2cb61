"""The library speaks of keywords, and the command line of flags."""

import re

# `rank`, `min_df=1` or `method='bloch'`. What stands in quotes is a user's own text, and stays.
_QUOTED_OR_KEYWORD = re.compile(
    r"(?<!\w)'.*?'(?!\w)|`(?P<keyword>[a-z][a-z_]*)(?:=(?P<value>[^`]+))?`"
)
_NEEDS_NO_QUOTES = re.compile(r"'([\w./-]+)'")


def flag(keyword: str) -> str:
    name = keyword.rstrip("_").replace("_", "-")
    return f"-{name}" if len(name) == 1 else f"--{name}"


def with_flags(message: str) -> str:
    """Rewrite `method='bloch'` as --method bloch, and `skip_bad=True` as --skip-bad."""
    return _QUOTED_OR_KEYWORD.sub(_as_typed, message)


def _as_typed(found: re.Match[str]) -> str:
    keyword, value = found["keyword"], found["value"]
    if keyword is None:
        return found[0]
    if value in (None, "True"):
        return flag(keyword)
    plain = _NEEDS_NO_QUOTES.fullmatch(value)
    return f"{flag(keyword)} {plain[1] if plain else value}"
