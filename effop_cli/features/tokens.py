"""Text to terms."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import regex
import Stemmer

from effop_cli.corpus import limits
from effop_cli.corpus.text_files import TextFile
from effop_cli.errors import InputError, UsageError
from effop_cli.features.stop_words import LANGUAGES, stop_list
from effop_cli.kernels.chunks import as_lines, numbered_chunks
from effop_cli.settings.reading import TextSettings

VERSION = "1"  # saved models record it: raise it when any text would give other terms

_LONGEST_TERM = 64  # longer ones are hashes and encoded data
_ESCAPE = "\x1b"
_UNSPACED_SCRIPTS = "".join(
    rf"\p{{{script}}}"
    for script in ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar")
)
_UNSPACED = regex.compile(rf"(?V1)(?:[[{_UNSPACED_SCRIPTS}ー]&&\p{{L}}]\p{{M}}*+)++")
_CHARACTER = regex.compile(r"\P{M}\p{M}*+")
# Colour codes, soft hyphens, joiners, direction marks, variation selectors and Arabic stretching.
_INVISIBLE = regex.compile(r"(?V1)\x1b\[[0-9;]*+m|[[\p{Cf}\p{Variation_Selector}\u0640]--\u200b]")
_WORD = r"{first}{rest}*+(?:[._']{first}{rest}*+)*+(?:\+\++(?!{first})|#(?!{first}))?"
_PLAIN_LINES = r"(?:[a-z0-9]*+\n)++"  # are tokens already, and so pass as one match
_TOKEN = _PLAIN_LINES + r"|(?:(?<!\S)\.(?=[a-z]{{2}}))?" + _WORD
_ANY_TOKEN = regex.compile(_TOKEN.format(first=r"[\p{L}\p{N}]", rest=r"[\p{L}\p{N}\p{M}]"))
# The same on ASCII, where the standard library's engine is more than twice as fast.
_ASCII_TOKEN = re.compile(_TOKEN.format(first="[a-z0-9]", rest="[a-z0-9]"), re.ASCII)
_ELIDED = regex.compile(r"^(?:[cdjlmnst]|qu)'(?=..)|'s$")
_LETTER = regex.compile(r"\p{L}")


@dataclass(frozen=True)
class Tokenizer:
    stop_words: frozenset[str]
    stem: str | None

    @classmethod
    def of(cls, settings: TextSettings) -> Self:
        return cls(_stop_words(settings), known_stemmer(settings.stem))

    @property
    def versions(self) -> dict[str, str]:
        """All that decides the terms of a text, beside the stop list and the stemmer's name."""
        if not self.stem:
            return {"tokeniser": VERSION}
        from importlib.metadata import version

        return {"tokeniser": VERSION, "PyStemmer": version("PyStemmer")}

    def change_since(self, saved_versions: Mapping[str, str]) -> str | None:
        """Say why new text may not give the terms that it gave when a model was saved."""
        for part, version in self.versions.items():
            if saved_versions.get(part, version) != version:
                return (
                    f"The model was fitted with {part} {saved_versions[part]}, and this is"
                    f" {version}, so the words of new text may not match its terms."
                )
        return None

    def terms(self, tokens: Sequence[str]) -> list[str]:
        """Return the term for each token, or "" where it is a stop word, a number or too long."""
        words = [_ELIDED.sub("", token) if "'" in token else token for token in tokens]
        kept = [
            word
            if len(word) <= _LONGEST_TERM
            and word not in self.stop_words
            and (word.isalpha() or _LETTER.search(word))
            else ""
            for word in words
        ]
        return list(Stemmer.Stemmer(self.stem, 0).stemWords(kept)) if self.stem else kept


def known_stemmer(name: str | None) -> str | None:
    if name is None:
        return None
    try:
        Stemmer.Stemmer(name.lower())
    except (KeyError, UnicodeError):
        raise UsageError(f"`stem` must be one of {', '.join(Stemmer.algorithms())}.") from None
    return name.lower()


def tokenised(chunks: bytes) -> bytes:
    """Turn each line, which is a chunk, into its tokens with spaces between them.

    One pass over many lines is several times faster than a pass over each.
    """
    tokens: list[str] = []
    for is_ascii, run in groupby(chunks.split(), bytes.isascii):
        text = as_lines(run).decode()
        if is_ascii and _ESCAPE not in text:
            tokens += _ASCII_TOKEN.findall(text)
        else:
            normal = "\n".join(map(_normal, text.split("\n")))
            tokens += _ANY_TOKEN.findall(normal.lower())
    return " ".join(tokens).encode()


def _normal(chunk: str) -> str:
    # A bound on stacked marks keeps normalisation linear.
    chunk = regex.sub(r"(\p{M}{30})\p{M}++", r"\1", chunk) if len(chunk) > 1000 else chunk
    chunk = unicodedata.normalize("NFKC", _INVISIBLE.sub("", chunk).replace("™", " "))
    return _UNSPACED.sub(_character_pairs, chunk.replace("’", "'").replace("İ", "i"))


def _character_pairs(run: regex.Match[str]) -> str:
    characters = _CHARACTER.findall(run[0])
    return f" {' '.join(map(str.__add__, characters, characters[1:])) or run[0]} "


def _stop_words(settings: TextSettings) -> frozenset[str]:
    if settings.stop_words == "none":
        return frozenset()
    is_a_file = settings.stop_words != "english" and os.path.isfile(settings.stop_words)
    if not is_a_file and (listed_words := stop_list(settings.stop_words)):
        return _as_tokens(" ".join(listed_words))
    if not os.path.exists(settings.stop_words):
        raise InputError(
            f"There is no file {settings.stop_words}, and no list of that name. `stop_words` takes"
            f" a file of words, none, or one of {', '.join(LANGUAGES)}."
        )
    file = TextFile(settings.stop_words, f"the stop list {settings.stop_words}", settings.encoding)
    lines = file.read("a stop list", limits.DOCUMENT_SIZE).splitlines()
    return _as_tokens(" ".join(line for line in lines if not line.startswith("#")))


def _as_tokens(words: str) -> frozenset[str]:
    return frozenset(tokenised(numbered_chunks([words]).distinct).decode().split())
