"""Check a public call's arguments against its annotations, so that a wrong type gets a clear error.

The keywords behind `**options` are checked as they fill their groups, in `declaration`.
"""

import inspect
import io
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, ParamSpec, TextIO, TypeVar, Union, get_args, get_origin

from effop_cli.errors import UsageError
from effop_cli.results import Listener, Report, Result

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


class _Kind(NamedTuple):
    """What a user would call the values that `includes` accepts."""

    name: str
    includes: Callable[[Any], bool]


def _of_type(name: str, *types: type) -> _Kind:
    return _Kind(name, lambda value: isinstance(value, types))


def _with_methods(name: str, *methods: str) -> _Kind:
    def includes(value: Any) -> bool:
        # A class has the methods of its instances, and a binary stream those of a text stream.
        only_looks_right = isinstance(value, type | io.RawIOBase | io.BufferedIOBase)
        return not only_looks_right and all(hasattr(value, method) for method in methods)

    return _Kind(name, includes)


def _are_strings(value: Any) -> bool:
    if isinstance(value, Collection):
        return all(isinstance(each, str) for each in value)
    return isinstance(value, Iterable)  # looking into a generator would use it up


_ANYTHING = _Kind("anything", lambda value: True)
_STRINGS = _Kind("a string or a list of strings", _are_strings)
_KIND_OF_TYPE: dict[Any, _Kind] = {
    NoneType: _of_type("None", NoneType),
    str: _of_type("a string", str),
    int: _of_type("a whole number", Integral),
    float: _of_type("a number", Real),
    bool: _with_methods("True or False", "__float__"),  # which 0, 1 and NumPy's own have too
    os.PathLike: _of_type("a path", os.PathLike),
    Mapping: _of_type("a dictionary", Mapping),
    TextIO: _with_methods("an open text stream", "write"),
    Listener: _with_methods("an instance of Listener", "progress", "notice", "warning"),
    Result: _of_type("a Result, which an analysis such as effop_cli.tags(model) returns", Result),
    Report: _of_type("a Report, which effop_cli.report(model) returns", Report),
}


def checked(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Wrap a public function. An annotation that is not known here accepts anything."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*positional: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        bound = signature.bind(*positional, **keywords)
        for name, value in list(bound.arguments.items()):
            parameter = signature.parameters[name]
            if value is None and parameter.default is not parameter.empty:
                del bound.arguments[name]  # None asks for the default
            elif parameter.kind is not parameter.VAR_KEYWORD:
                for each in value if parameter.kind is parameter.VAR_POSITIONAL else [value]:
                    _require_kind(name, each, _kinds(parameter.annotation))
        return function(*bound.args, **bound.kwargs)

    return call


def _kinds(annotation: Any) -> list[_Kind]:
    origin, members = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return [kind for member in members for kind in _kinds(member)]
    if origin is Literal:
        return [_of_type(" or ".join(map(repr, members)), *map(type, members))]
    if origin in (Sequence, Collection, Iterable) and members == (str,):
        return [_STRINGS]
    if origin in (Sequence, Collection, Iterable):
        return [_of_type("a list", Iterable)]
    if getattr(annotation, "__name__", "") == "Model":  # of a layer that this one cannot import
        return [_of_type("a Model, which effop_cli.load(path) returns", annotation)]
    return [_KIND_OF_TYPE.get(origin or annotation, _ANYTHING)]


def _require_kind(name: str, value: Any, kinds: list[_Kind]) -> None:
    value = value.item() if getattr(value, "ndim", None) == 0 else value  # NumPy's single values
    if not any(kind.includes(value) for kind in kinds):
        wanted = " or ".join(dict.fromkeys(kind.name for kind in kinds if kind.name != "None"))
        raise UsageError(f"`{name}` cannot be of the type {type(value).__name__}. Pass {wanted}.")
