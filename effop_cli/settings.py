"""Options in four frozen groups, and the keywords by which the Python API takes them.

A keyword is its flag with underscores, so every message here names the flag.
"""

import math
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, TypedDict, TypeVar, get_args, get_origin

from effop_cli.errors import UsageError

StrPath = str | os.PathLike[str]
Weighting = Literal["log-entropy", "tfidf", "count"]
Markup = Literal["auto", "html", "markdown", "none"]
Hidden = Literal["text", "noise", "none"]
Method = Literal["feshbach", "bloch", "des-cloizeaux"]
Score = Literal["blend", "profile", "mediated", "effective"]
Show = Literal["concepts", "term-term", "term-doc", "doc-doc", "term-vectors", "doc-vectors"]
Find = Literal["docs", "terms", "tags"]
Matrix = Literal["effective", "direct", "mediated", "similarity"]
Items = Literal["tags", "docs"]
Format = Literal["table", "csv", "tsv", "json"]

TIGHT_TOLERANCE = 1e-9
LOOSE_TOLERANCE = 1e-3


@dataclass(frozen=True, kw_only=True)
class TextSettings:
    weighting: Weighting = "log-entropy"
    min_df: int = 2
    max_df: float = 1.0
    max_terms: int | None = None
    stop_words: str = "english"
    stem: str | None = None
    encoding: str = "utf-8"
    markup: Markup = "auto"
    id_field: str | None = None
    text_field: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    skip_bad: bool = False

    def __post_init__(self) -> None:
        require_choice("weighting", self.weighting, Weighting)
        require_choice("markup", self.markup, Markup)
        require(self.min_df >= 1, "min_df", "must be at least 1")
        require(0 < self.max_df <= 1, "max_df", "must be a share above 0 and at most 1")
        require(self.max_terms is None or self.max_terms >= 1, "max_terms", "must be at least 1")
        _require_encoding("encoding", self.encoding)


@dataclass(frozen=True, kw_only=True)
class TagSettings:
    tags: str | None = None
    tags_encoding: str | None = None
    tag_field: tuple[str, ...] = ()
    tag_separator: str | None = None
    folder_tags: bool = False
    alias: str | None = None
    exclude_tag: tuple[str, ...] = ()
    min_tag_docs: int = 1

    def __post_init__(self) -> None:
        require(self.min_tag_docs >= 1, "min_tag_docs", "must be at least 1")
        require(self.tag_separator != "", "tag_separator", "must be some text, or 'none'")
        if self.tags_encoding is not None:
            _require_encoding("tags_encoding", self.tags_encoding)


@dataclass(frozen=True, kw_only=True)
class SolverSettings:
    rank: int | Literal["full"] | None = None
    tol: float | None = None
    seed: int = 0
    hidden: Hidden = "text"
    method: Method | None = None
    lambda_: float | None = None
    lambda_index: int | None = None
    damping: float = 0.0
    tag_weight: float | Literal["auto", "raw"] = "auto"
    visible: tuple[str, ...] = ()
    score: Score | None = None

    def __post_init__(self) -> None:
        require_choice("hidden", self.hidden, Hidden)
        require_choice("method", self.method or "feshbach", Method)
        require_choice("score", self.score or "profile", Score)
        rank, weight, index = self.rank, self.tag_weight, self.lambda_index
        rank_fits = rank == "full" if isinstance(rank, str) else rank is None or rank >= 1
        require(rank_fits, "rank", "must be at least 1, or 'full'")
        fits = weight in ("auto", "raw") if isinstance(weight, str) else 1e-12 <= weight <= 1e12
        require(fits, "tag_weight", "must be 'auto', 'raw' or a number from 1e-12 to 1e12")
        require(self.tol is None or 1e-12 <= self.tol <= 0.1, "tol", "must be from 1e-12 to 0.1")
        require(0 <= self.seed < 2**32, "seed", "must be from 0 to 4294967295")
        require(0 <= self.damping < math.inf, "damping", "must be a finite number, 0 or more")
        require(math.isfinite(self.lambda_ or 0), "lambda_", "must be a finite number")
        require(index is None or index >= 1, "lambda_index", "must be at least 1")
        require(None in (self.lambda_, index), "lambda_", "does not go with --lambda-index")


@dataclass(frozen=True, kw_only=True)
class ExecutionSettings:
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        require(self.jobs is None or self.jobs >= 1, "jobs", "must be at least 1")
        require(None in (self.jobs, self.scheduler), "jobs", "does not go with --scheduler")


class LoadOptions(TypedDict, total=False):
    weighting: Weighting
    min_df: int
    max_df: float
    max_terms: int
    stop_words: StrPath
    stem: str
    encoding: str
    markup: Markup
    id_field: str
    text_field: Sequence[str]
    exclude: Sequence[str]
    skip_bad: bool
    tags: StrPath
    tags_encoding: str
    tag_field: Sequence[str]
    tag_separator: str
    folder_tags: bool
    alias: StrPath
    exclude_tag: Sequence[str]
    min_tag_docs: int
    jobs: int
    scheduler: str


class PrecisionOptions(TypedDict, total=False):
    tol: float
    seed: int


class LsaOptions(PrecisionOptions, total=False):
    rank: int | Literal["full"]


class ResolventOptions(LsaOptions, total=False):
    lambda_: float
    lambda_index: int
    damping: float
    tag_weight: float | Literal["auto", "raw"]
    visible: Sequence[str]


class SpectrumOptions(ResolventOptions, total=False):
    hidden: Hidden
    method: Method


class OperatorOptions(SpectrumOptions, total=False):
    score: Score


Group = TypeVar("Group", TextSettings, TagSettings, SolverSettings, ExecutionSettings)


def updated(group: Group, options: Mapping[str, Any]) -> Group:
    """Return `group` with those of `options` that belong to it. None leaves a field as it is."""
    changes: dict[str, Any] = {}
    for field in fields(group):
        value = options.get(field.name)
        if value is None:
            continue
        changes[field.name] = _plain(value, field.name, field.type)
    return replace(group, **changes)


def _plain(value: Any, keyword: str, annotation: Any) -> Any:
    """Turn paths and NumPy scalars into plain values, and refuse a value of another type."""
    if get_origin(annotation) is tuple:
        return as_tuple(value)
    choices = get_args(annotation) or (annotation,)
    kinds = {type(c) if isinstance(c, str) else str if get_args(c) else c for c in choices}
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    value = value.item() if hasattr(value, "item") else value
    fits = type(value) in kinds or (type(value) is int and float in kinds)
    require(fits, keyword, f"cannot be of the type {type(value).__name__}")
    return value


def solver_settings(options: Mapping[str, Any], accepted: type) -> SolverSettings:
    refuse_unknown(options, accepted)
    return updated(SolverSettings(), options)


def as_tuple(value: str | Sequence[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def flag(keyword: str) -> str:
    return "--" + keyword.rstrip("_").replace("_", "-")


def require(holds: bool, keyword: str, complaint: str) -> None:
    if not holds:
        raise UsageError(f"{flag(keyword)} {complaint}.")


def require_choice(keyword: str, value: str, choices: object) -> None:
    require(value in get_args(choices), keyword, f"must be one of {', '.join(get_args(choices))}")


def refuse_unknown(options: Mapping[str, Any], accepted: type) -> None:
    for keyword in options:
        require(keyword in accepted.__annotations__, keyword, "is not an option here")


def refuse_given(options: Mapping[str, Any], keywords: Collection[str], context: str) -> None:
    """Refuse options that would have no effect, so that none is silently ignored."""
    for keyword in keywords:
        require(options.get(keyword) in (None, ()), keyword, f"does not apply {context}")


def rows_wanted(top: int, available: int) -> int:
    """Resolve `--top`, where 0 asks for everything."""
    require(top >= 0, "top", "must be 0 (all) or more")
    return min(top or available, available)


def _require_encoding(keyword: str, name: str) -> None:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise UsageError(f"{flag(keyword)} '{name}' is not a text encoding.") from None
