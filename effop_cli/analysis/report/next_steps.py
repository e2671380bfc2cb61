"""What the page needs to hand decisions back: the files' earlier rows, and the commands to run."""

import codecs
import shlex
import string
from collections.abc import Mapping, Sequence
from dataclasses import fields
from itertools import chain
from typing import Any

from effop_cli.corpus.documents import folded
from effop_cli.corpus.formats.interface import InMemory
from effop_cli.corpus.locations import is_model
from effop_cli.corpus.text_files import STANDARD_INPUT
from effop_cli.model.model import Model
from effop_cli.settings import LOAD_GROUPS

_ALIAS_FILE = "aliases.csv"
_KEEP_APART_FILE = "apart.csv"

# Only the options that say where the tags are. Given `exclude_tag`, `apply` would delete tags.
_KEYWORDS_OF_APPLY = {
    "encoding",
    "exclude",
    "folder_tags",
    "hashtags",
    "id_field",
    "markup",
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
    reading = {k: value for k, value in _reading_options(model).items() if k in _KEYWORDS_OF_APPLY}
    command = _command("apply", model, reading | {"alias": _ALIAS_FILE})
    return {"file": _ALIAS_FILE, "rows": rows, "command": command}


def keep_apart_step(
    model: Model, refused: Sequence[tuple[str, str]], options: Mapping[str, Any]
) -> dict[str, Any]:
    """The command makes this report again, with `options` as `report` was given them."""
    again = {**_reading_options(model), **options, "keep_apart": _KEEP_APART_FILE}
    command = f"{_command('report', model, again)} -o report/"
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


def named_paths(model: Model) -> list[str]:
    """The folders and files that were read. Documents from a pipe or from memory have none."""
    return [p for p in model.paths if p != STANDARD_INPUT and not isinstance(p, InMemory)]


def _command(name: str, model: Model, options: Mapping[str, Any]) -> str:
    """Where the documents' files are not known, the word CORPUS stands for them."""
    has_files = named_paths(model) == list(model.paths) and not any(map(is_model, model.paths))
    words = ["effop", name, *(model.paths if has_files else ["CORPUS"])]
    for keyword, value in options.items():
        flag = f"--{keyword.rstrip('_').replace('_', '-')}"
        for each in value if isinstance(value, list | tuple) else [value]:
            if each is not None:
                words += [flag] if each is True else [flag, str(each)]
    return shlex.join(words)


def _reading_options(model: Model) -> dict[str, Any]:
    """Return the options that the model was read with, where they are not the defaults."""
    defaults = {each.name: each.default for group in LOAD_GROUPS for each in fields(group)}
    return {
        k: value for k, value in model.settings.items() if k in defaults and value != defaults[k]
    }
