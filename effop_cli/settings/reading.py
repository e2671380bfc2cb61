"""How a corpus and its tags are read."""

from dataclasses import dataclass
from typing import Literal

from effop_cli.errors import UsageError
from effop_cli.settings.checks import require, require_choice
from effop_cli.settings.declaration import Settings, option

Weighting = Literal["log-entropy", "tfidf", "count"]
Markup = Literal["auto", "html", "markdown", "none"]


@dataclass(frozen=True, kw_only=True)
class TextSettings(Settings):
    HEADING = "Reading the text"

    weighting: Weighting = option("log-entropy", None, "How much each word counts.")
    min_df: int = option(2, "N", "Keep terms that are in at least N documents.")
    max_df: float = option(1.0, "SHARE", "Drop terms that are in a larger share of the documents.")
    max_terms: int | None = option(None, "N", "Keep only the N commonest terms.")
    stop_words: str = option("english", "english|none|FILE", "The words to ignore.")
    stem: str | None = option(None, "LANGUAGE", "Reduce words to their stems.")
    encoding: str = option("utf-8", "NAME", "The encoding of the files.")
    markup: Markup = option("auto", None, "The markup to take out.")
    id_field: str | None = option(None, "NAME", "The field of ids, or 'none'. [default: id]")
    text_field: tuple[str, ...] = option((), "NAME", "The field of text. [default: text]")
    exclude: tuple[str, ...] = option((), "GLOB", "Pass over these files and folders.")
    skip_bad: bool = option(False, None, "Go on past unreadable files and records.")

    def __post_init__(self) -> None:
        require_choice("weighting", self.weighting, Weighting)
        require_choice("markup", self.markup, Markup)
        require(self.min_df >= 1, "min_df", "must be at least 1")
        require(0 < self.max_df <= 1, "max_df", "must be a share above 0 and at most 1")
        require(self.max_terms is None or self.max_terms >= 1, "max_terms", "must be at least 1")
        _require_encoding("encoding", self.encoding)


@dataclass(frozen=True, kw_only=True)
class TagSettings(Settings):
    HEADING = "Reading the tags"

    tags: str | None = option(None, "FILE", "Take tags only from this CSV, TSV or JSON file.")
    tags_encoding: str | None = option(None, "NAME", "The encoding of tag, alias and pair files.")
    tag_field: tuple[str, ...] = option((), "NAME", "The field or column of tags.")
    tag_separator: str | None = option(None, "TEXT", "What separates tags in a cell, or 'none'.")
    folder_tags: bool = option(False, None, "Tag each file with its folder's name.")
    alias: str | None = option(None, "FILE", "Merge tags by rows of alias,canonical.")
    exclude_tag: tuple[str, ...] = option((), "GLOB", "Drop these tags.")
    min_tag_docs: int = option(1, "N", "Drop tags that are on fewer documents.")

    def __post_init__(self) -> None:
        require(self.min_tag_docs >= 1, "min_tag_docs", "must be at least 1")
        require(self.tag_separator != "", "tag_separator", "must be some text, or 'none'")
        if self.tags_encoding is not None:
            _require_encoding("tags_encoding", self.tags_encoding)


def _require_encoding(keyword: str, name: str) -> None:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise UsageError(f"`{keyword}` '{name}' is not a text encoding.") from None
