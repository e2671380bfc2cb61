"""Declare an option as a field of a group, and fill groups from a caller's keywords."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from types import UnionType
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from effop_cli.settings.checks import as_tuple, require


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group of options. `--help` lists the fields that a class declares under its `HEADING`."""

    HEADING: ClassVar[str]


Group = TypeVar("Group", bound=Settings)


class Accepts(NamedTuple):
    """What an annotation allows: any value of these `types`, or one of these `words`."""

    types: tuple[type, ...]
    words: tuple[str, ...]


def option(default: Any, metavar: str | None, help: str) -> Any:
    """`metavar` stands for the value in `--help`. A switch or a choice of words needs none."""
    return field(default=default, metadata={"metavar": metavar, "help": help})


def keywords_of(*groups: type[Settings]) -> list[str]:
    return [declared.name for group in groups for declared in fields(group)]


def is_repeatable(declared: Field[Any]) -> bool:
    return get_origin(declared.type) is tuple


def accepts(declared: Field[Any]) -> Accepts:
    is_union = get_origin(declared.type) in (Union, UnionType)
    members = get_args(declared.type) if is_union else (declared.type,)
    literals = [member for member in members if get_origin(member) is Literal]
    types = [member for member in members if member not in (*literals, type(None))]
    return Accepts(tuple(types), tuple(word for each in literals for word in get_args(each)))


def updated(group: Group, options: Mapping[str, Any]) -> Group:
    """Return `group` with those of `options` that belong to it. None leaves a field as it is."""
    changes = {
        declared.name: _plain(options[declared.name], declared)
        for declared in fields(group)
        if options.get(declared.name) is not None
    }
    return replace(group, **changes)


def _plain(value: Any, declared: Field[Any]) -> Any:
    """Turn paths and NumPy scalars into plain values, and refuse a value of another type."""
    if is_repeatable(declared):
        texts = as_tuple(value) if isinstance(value, Iterable) else (value,)
        are_texts = all(isinstance(text, str) for text in texts)
        require(are_texts, declared.name, "must be a string or a list of strings")
        return texts
    types, words = accepts(declared)
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    is_whole_number = type(value) is int and float in types
    is_word = type(value) is str and bool(words)
    fits = type(value) in types or is_whole_number or is_word
    require(fits, declared.name, f"cannot be of the type {type(value).__name__}")
    return value
