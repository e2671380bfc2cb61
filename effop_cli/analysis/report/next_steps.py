"""What the page needs to hand decisions back: the files' earlier rows, and the commands to run."""

import codecs
import shlex
import string
from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields
from itertools import chain
from typing import Any

from effop_cli.corpus.documents import folded
from effop_cli.corpus.locations import is_model
from effop_cli.corpus.text_files import STANDARD_INPUT
from effop_cli.model.model import Model

_ALIAS_FILE = "aliases.csv"
_KEEP_APART_FILE = "apart.csv"

# Only the options that say where the tags are. Given `exclude_tag`, `apply` would delete tags.
_KEYWORDS_OF_APPLY = {
    "encoding",
    "exclude",
    "folder_tags",
    "hashtags",
    "id_field",
    "skip_bad",
    "tag_field",
    "tag_separator",
    "tags",
    "tags_encoding",
    "text_field",
}


def alias_step(model: Model) -> dict[str, Any]:
    matrix, rows = model.tags.matrix, []
    for alias, canonical in model.tags.aliases.items():
        tag = matrix.lookup(alias)
        if tag is not None and alias == folded(canonical):
            # This row only sets a spelling. The page finds it by name, to drop it for a merge.
            alias = matrix.names[tag]
        rows.append([alias, canonical])
    command = _command("apply", model, _KEYWORDS_OF_APPLY, ["--alias", _ALIAS_FILE])
    return {"file": _ALIAS_FILE, "rows": rows, "command": command}


def keep_apart_step(model: Model, refused: Sequence[tuple[str, str]]) -> dict[str, Any]:
    last = ["--keep-apart", _KEEP_APART_FILE, "-o", "report/"]
    command = _command("report", model, model.settings.keys(), last)
    return {"file": _KEEP_APART_FILE, "rows": [list(pair) for pair in refused], "command": command}


def file_encoding(model: Model, refused: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """Return the bytes that start a file, and those of each character that a download may hold.

    effop reads the files back in the encoding of the tags, and a browser can only write UTF-8.
    """
    encoding = model.tags.settings.tags_encoding or model.text.settings.encoding
    if codecs.lookup(encoding).name == "utf-8":
        encoding = "utf-8-sig"  # without the byte order mark, Excel misreads accents
    names = chain(model.tags.matrix.names, *model.tags.aliases.items(), *refused)
    start = "".encode(encoding)
    return {
        "start": list(start),
        "characters": {
            character: list(character.encode(encoding, "xmlcharrefreplace").removeprefix(start))
            for character in sorted(set(string.printable).union(*names))
        },
    }


def _command(name: str, model: Model, keywords: Collection[str], last: list[str]) -> str:
    """Where the documents' files are not known, the word CORPUS stands for them."""
    has_files = model.paths and not any(p == STANDARD_INPUT or is_model(p) for p in model.paths)
    corpus = model.paths if has_files else ["CORPUS"]
    return shlex.join(["effop", name, *corpus, *_reading_flags(model, keywords), *last])


def _reading_flags(model: Model, keywords: Collection[str]) -> Iterator[str]:
    for settings in (model.tags.settings, model.text.settings):
        for declared in fields(settings):
            value = getattr(settings, declared.name)
            if declared.name in keywords and value != declared.default:
                flag = f"--{declared.name.replace('_', '-')}"
                for each in value if isinstance(value, tuple) else [value]:
                    yield from [flag] if each is True else [flag, str(each)]
