"""Turn a plan into the new content of each file, and read that back before anything is replaced."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from effop_cli.corpus.documents import folded
from effop_cli.corpus.formats import format_of
from effop_cli.corpus.text_files import file_type
from effop_cli.editing.corpus_tags import CorpusTags, Silent, WrittenTags
from effop_cli.editing.formats.json_records import json_array_splices, json_lines_splices
from effop_cli.editing.formats.json_tag_files import json_tag_file_splices
from effop_cli.editing.formats.pages import page_splices
from effop_cli.editing.formats.source import Source
from effop_cli.editing.formats.tables import table_splices
from effop_cli.editing.formats.tag_sheets import tag_sheet_splices
from effop_cli.editing.plan import Plan, planned_tags
from effop_cli.editing.replacing import FileEdit
from effop_cli.editing.rules import Change
from effop_cli.editing.splices import Splice, StoredText, Uneditable
from effop_cli.errors import InputError, counted, listed

Editor = Callable[[Source], list[Splice]]

_RECORD_EDITORS: dict[str, Editor] = {
    "jsonl": json_lines_splices,
    "json": json_array_splices,
    "csv": table_splices,
}
_NOT_TEXT = {"xlsx": "it is a workbook", "parquet": "it is a Parquet file"}
_OBSTACLES_SHOWN = 10
_OFFER = "`write_tags` FILE.csv saves the resulting tags as a doc,tag table instead."


class FileEdits(NamedTuple):
    """`obstacles` says why, for each file that cannot be edited."""

    edits: list[FileEdit]
    obstacles: dict[str, str]

    def complaint(self) -> str:
        reasons = [f"Cannot edit {name}: {reason}." for name, reason in self.obstacles.items()]
        others = len(reasons) - _OBSTACLES_SHOWN
        more = [f"Nor {counted(others, 'other file')}."] if others > 0 else []
        return " ".join([*reasons[:_OBSTACLES_SHOWN], *more, _OFFER])

    def required(self) -> list[FileEdit]:
        if self.obstacles:
            raise InputError(f"No file was changed. {self.complaint()}")
        return self.edits


def file_edits(written: WrittenTags, plan: Plan, read_at: int) -> FileEdits:
    """`read_at` is when the reading of the corpus began, as `time.time_ns` gives it."""
    if not isinstance(written, CorpusTags):
        return FileEdits([], dict.fromkeys(plan, "it is a saved model"))
    edits: dict[Path, FileEdit] = {}
    obstacles = {}
    for source, changes in plan.items():
        try:
            edit = _edit(written, source, changes, read_at)
            if edits.setdefault(edit.path, edit).after != edit.after:
                raise Uneditable(f"it is also {edits[edit.path].name}, which has other changes")
        except Uneditable as reason:
            obstacles[source] = str(reason)
    if edits:
        obstacles = _misread(written, plan, list(edits.values()), obstacles) | obstacles
    return FileEdits(list(edits.values()), obstacles)


def _edit(corpus: CorpusTags, source: str, changes: Mapping[int, Change], read_at: int) -> FileEdit:
    editor, path = _editor(corpus, source), Path(os.path.realpath(source))
    if not path.is_file():
        raise Uneditable("it is not a file on the disk")
    folder = Path(source).parent.name
    has_folder_tag = corpus.tags.folder_tags and not corpus.is_tag_file(source)
    if has_folder_tag and any(change.touches([folder]) for change in changes.values()):
        raise Uneditable(f"its tag {listed([folder])} is its folder's name. Move the file")
    before = path.read_bytes()
    if read_at < path.stat().st_ctime_ns <= time.time_ns():
        raise Uneditable("it changed while effop was working. Run the command again")
    file = replace(corpus.file(source), content=before)
    stored = StoredText(before, file.encoding, file.is_compressed)
    return FileEdit(
        source, path, before, stored.edited(editor(Source(file, stored.text, changes, corpus)))
    )


def _editor(corpus: CorpusTags, source: str) -> Editor:
    found = format_of(source)
    if found and found.name in _NOT_TEXT:
        raise Uneditable(_NOT_TEXT[found.name])
    if corpus.is_tag_file(source):
        return json_tag_file_splices if file_type(source) == ".json" else tag_sheet_splices
    if found and found.page:
        return page_splices
    if found and found.name in _RECORD_EDITORS:
        return _RECORD_EDITORS[found.name]
    raise Uneditable("it is not a file of text")


def _misread(
    corpus: CorpusTags, plan: Plan, edits: list[FileEdit], unedited: Mapping[str, str]
) -> dict[str, str]:
    """Read the whole corpus with the edits, as one file can change how another is read."""
    replaced = {str(edit.path): edit.after for edit in edits}
    try:
        after = CorpusTags(corpus.paths, corpus.text, corpus.tags, Silent(), replaced)
    except InputError as error:
        named = next((edit.name for edit in edits if edit.name in str(error)), edits[0].name)
        return {named: f"the corpus could not be read afterwards ({str(error).rstrip('.')})"}
    faults = {}
    old, new = ({(d.source, d.id, d.title) for d in c.survey.documents} for c in (corpus, after))
    for source, name, _ in sorted(old ^ new):
        faults[source] = f"the document {listed([name])} would not read the same afterwards"
    if faults:
        return faults
    for source in corpus.by_source.keys() - unedited.keys():
        planned, found = planned_tags(corpus, plan, source), after.by_source.get(source, {})
        for doc in planned.keys() | found.keys():
            wanted, got = planned.get(doc, []), found.get(doc, [])
            is_left = doc in plan.get(source, {}) and plan[source][doc].touches(got)
            if is_left or (wanted != got and set(map(folded, wanted)) != set(map(folded, got))):
                faults[source] = (
                    f"{listed([corpus.ids[doc]])} would then read as having"
                    f" {listed(got, 12) or 'no tags'}, and not {listed(wanted, 12) or 'none'}"
                )
    return dict(sorted(faults.items()))
