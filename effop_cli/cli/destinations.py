"""Refuse, before any work, an output that would change the user's input."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from effop_cli.atomic import folder_kind
from effop_cli.corpus.folders import is_excluded
from effop_cli.corpus.formats import is_corpus_file
from effop_cli.corpus.locations import default_tag_files, is_model, same_file
from effop_cli.errors import InputError

_INPUT_OPTIONS = ("tags", "alias", "stop_words", "for_", "queries", "keep_apart")


def refuse_input_as_output(output: str, corpus: Sequence[str], options: Mapping[str, Any]) -> None:
    named = [options[keyword] for keyword in _INPUT_OPTIONS if options.get(keyword)]
    # A tag file is the user's work even on a run that --tags tells to read another.
    beside = default_tag_files(corpus, several=True)
    if any(same_file(output, path) for path in [*corpus, *named, *beside]):
        raise InputError(f"Will not write to {output}: it is also an input. Name another path.")
    target = Path(os.path.realpath(output))
    for folder in (Path(os.path.realpath(path)) for path in [*corpus, *named]):
        if folder in target.parents and _would_be_read(target, folder, options.get("exclude", ())):
            raise InputError(
                f"Will not write to {output}: it would be read as part of the input."
                " Name a path outside it."
            )


def _would_be_read(target: Path, folder: Path, exclude: Sequence[str]) -> bool:
    if is_model(str(folder)):
        return True
    steps = [path for path in (target, *target.parents) if folder in path.parents]
    return is_corpus_file(target.name) and not any(
        step.name.startswith(".")
        or folder_kind(step)
        or (is_excluded(step.relative_to(folder).as_posix(), exclude) and not target.exists())
        for step in steps
    )
