"""`load`: a corpus or a saved model, and the options for reading it, to a `Model`."""

import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from effop_cli.corpus.documents import folded
from effop_cli.corpus.locations import default_corpus, is_model
from effop_cli.corpus.tags.files import tag_side_file
from effop_cli.corpus.tags.pairs import read_aliases
from effop_cli.errors import UsageError, counted, listed
from effop_cli.features.assignments import Assignments
from effop_cli.features.tag_matrix import matches_any
from effop_cli.model.building import build_parts, with_tag_files
from effop_cli.model.meaning_source import MeaningSource
from effop_cli.model.model import Model
from effop_cli.model.storage import open_parts
from effop_cli.model.tag_part import TagPart
from effop_cli.model.text_part import TextPart
from effop_cli.results import Listener
from effop_cli.settings import LOAD_GROUPS, StrPath
from effop_cli.settings.checks import refuse_given, refuse_unknown
from effop_cli.settings.declaration import keywords_of, updated
from effop_cli.settings.reading import TagSettings, TextSettings
from effop_cli.settings.running import ExecutionSettings
from effop_cli.shards.dask import DaskBackend
from effop_cli.shards.interface import Backend
from effop_cli.shards.local import LocalBackend


def load(*corpus: StrPath, listener: Listener | None = None, **options: Any) -> Model:
    """Read folders and record files, or open one saved model. Keywords are the command's flags."""
    refuse_unknown(options, keywords_of(*LOAD_GROUPS))
    text, tags = updated(TextSettings(), options), updated(TagSettings(), options)
    execution = updated(ExecutionSettings(), options)
    if tags.tags:
        refuse_given({"folder_tags": tags.folder_tags or None}, ["folder_tags"], "with `tags`")
    paths = [os.fspath(path) for path in corpus] or [default_corpus()]
    listener = listener or Listener()
    backend: Backend = (
        DaskBackend(execution.scheduler) if execution.scheduler else LocalBackend(execution.jobs)
    )
    try:
        meaning = MeaningSource(options, backend.cores, listener)
        if not any(map(is_model, paths)):
            aliases = _aliases(text, tags)
            parts = build_parts(paths, text, tags, aliases, meaning, backend, listener)
        elif len(paths) == 1:
            parts = _reopened(*open_parts(Path(paths[0]), backend, listener), options, listener)
            meaning.reopen(parts[0])
        else:
            raise UsageError("A saved model stands alone. For new documents, use `for_`.")
    except BaseException:
        backend.close()
        raise
    model = Model(*parts, backend, listener)
    model.paths = tuple(paths)
    listener.notice(_description(model))
    _warn_of_idle_rules(model, options)
    return model


def _aliases(text: TextSettings, tags: TagSettings) -> Mapping[str, str]:
    return read_aliases(tag_side_file(tags.alias, text, tags)) if tags.alias else {}


def _reopened(
    text: TextPart, tags: TagPart, options: Mapping[str, Any], listener: Listener
) -> tuple[TextPart, TagPart]:
    """Apply options to a saved model: tags can change, and the text work cannot."""
    asked_text, asked_tags = updated(text.settings, options), updated(tags.settings, options)
    saved = asdict(text.settings) | asdict(tags.settings)
    asked = asdict(asked_text) | asdict(asked_tags)
    fixed = [name for name in asdict(asked_text) if name != "skip_bad"]
    if not options.get("tags"):
        fixed += ["tag_field", "tag_separator", "folder_tags"]
    for name in fixed:
        is_respelt = name.endswith("_field") and folded(str(asked[name])) == folded(
            str(saved[name])
        )
        if asked[name] != saved[name] and not is_respelt:
            was = ", ".join(saved[name]) if isinstance(saved[name], tuple) else saved[name]
            fitted = f"with `{name}={was!r}`" if was else "without it"
            raise UsageError(
                f"`{name}` contradicts the model, which was fitted {fitted}."
                " Leave it out, or run 'effop fit' again."
            )
    text.settings = asked_text
    aliases = _aliases(asked_text, asked_tags) if options.get("alias") else tags.aliases
    if not options.get("tags"):
        return text, replace(tags, settings=asked_tags, aliases=aliases)
    # How the old tags were laid out says nothing about the new file.
    layout = updated(TagSettings(), options)
    asked_tags = replace(
        asked_tags,
        tag_field=layout.tag_field,
        tag_separator=layout.tag_separator,
        folder_tags=False,
    )
    files = {os.fspath(options["tags"]): [""]}
    none = TagPart(asked_tags, Assignments.of([]), aliases, tags.documents)
    return text, with_tag_files(none, files, text.doc_names, text.settings, listener)


def _warn_of_idle_rules(model: Model, options: Mapping[str, Any]) -> None:
    tags = model.tags
    for glob in tags.settings.exclude_tag if options.get("exclude_tag") else ():
        if not any(matches_any(n, [glob]) for n in (*tags.raw.spellings, *tags.aliases.values())):
            model.listener.warning(f"`exclude_tag` {listed([glob])} matches no tag.")
    if options.get("alias") and (idle := tags.aliases.keys() - map(folded, tags.raw.spellings)):
        model.listener.notice(f"No document has the alias {listed(sorted(idle))}.")


def _description(model: Model) -> str:
    summary, tags = model.summary, model.tags.matrix
    read = f"Read {counted(summary['documents'], 'document')}, {counted(summary['terms'], 'term')}"
    if not tags.names:
        return f"{read} and no tags."
    commonest = np.argsort(-tags.counts, kind="stable")[:3]
    shown = ", ".join(f"{tags.names[tag][:60]} ({tags.counts[tag]:,})" for tag in commonest)
    sources = " and ".join(model.tags.sources)
    return f"{read} and {counted(summary['tags'], 'tag')} from {sources}. Commonest: {shown}."
