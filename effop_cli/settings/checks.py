"""Refuse an option that is out of range, or that would have no effect."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, get_args

from effop_cli.errors import UsageError


def require(holds: bool, keyword: str, complaint: str) -> None:
    if not holds:
        raise UsageError(f"`{keyword}` {complaint}.")


def require_choice(keyword: str, value: str, choices: object) -> None:
    require(value in get_args(choices), keyword, f"must be one of {', '.join(get_args(choices))}")


def refuse_unknown(options: Mapping[str, Any], accepted: Collection[str]) -> None:
    for keyword in options:
        require(keyword in accepted, keyword, "is not an option here")


def refuse_given(options: Mapping[str, Any], keywords: Collection[str], context: str) -> None:
    """Refuse options that would have no effect, so that none is silently ignored."""
    for keyword in keywords:
        value = options.get(keyword)
        is_unset = value is None or (isinstance(value, tuple) and not value)
        require(is_unset, keyword, f"does not apply {context}")


def rows_wanted(top: int, available: int) -> int:
    """Resolve `top`, where 0 asks for everything."""
    require(top >= 0, "top", "must be 0 (all) or more")
    return min(top or available, available)


def as_tuple(value: Iterable[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)
