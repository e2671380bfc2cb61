"""`apply` and `undo`: the only functions of effop that change a corpus."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from effop_cli.analysis.load import load
from effop_cli.corpus.documents import folded
from effop_cli.corpus.locations import default_corpus, is_model
from effop_cli.decisions.decided import Decisions
from effop_cli.decisions.decision import Decision
from effop_cli.decisions.options import decisions_in, warn_of_row_numbers
from effop_cli.editing.asked import (
    mention_idle_rows,
    with_changes,
    with_new_tags,
    with_written_names,
)
from effop_cli.editing.changes_file import Changes, paths_in, read_changes
from effop_cli.editing.corpus_tags import CorpusTags, ModelTags, WrittenTags
from effop_cli.editing.done_rows import carried_out, marked_done
from effop_cli.editing.file_edits import FileEdits, file_edits
from effop_cli.editing.journal import Journal
from effop_cli.editing.listing import COLUMNS, Tally, changed_rows, resulting_rows
from effop_cli.editing.page_links import warn_of_links
from effop_cli.editing.patch import patch_of
from effop_cli.editing.plan import Plan, plan_changes
from effop_cli.editing.reach import Reach
from effop_cli.editing.replacing import FileEdit
from effop_cli.editing.transaction import CUT_SHORT, is_cut_short, undo_last, write_all
from effop_cli.errors import InputError, listed
from effop_cli.model.loading import reading_settings, warn_of_idle_rules
from effop_cli.model.vocabulary_part import vocabulary_in
from effop_cli.results import Layout, Listener, Result, Row
from effop_cli.settings import LOAD_GROUPS, StrPath
from effop_cli.settings.checks import refuse_given, refuse_unknown
from effop_cli.settings.declaration import keywords_of


@dataclass(frozen=True, kw_only=True)
class Edits(Result):
    """What `apply` returns: a `Result` with a row `doc, file, removed, added` for each change.

    Example:
        edits = effop.apply("posts/", alias="aliases.csv")
        Path("tags.patch").write_bytes(edits.patch())
    """

    _edits: Callable[[], list[FileEdit]] = field(repr=False)
    _resulting_rows: Callable[[], list[Row]] = field(repr=False)
    _listener: Listener = field(repr=False)

    def patch(self) -> bytes:
        """Return the edits as a patch that `git apply` takes from the current folder.

        Raises:
            InputError: A file cannot be edited, or is compressed.
        """
        edits = self._edits()
        if self.summary["done"] and not edits[-1].path.is_relative_to(Path.cwd()):
            self._listener.warning(
                f"The patch marks nothing as done in {edits.pop().name}, which is outside the"
                " current folder. Mark those rows yourself, or use `write`."
            )
        return patch_of(edits, self._listener)

    def tag_table(self) -> Result:
        """Return every document's tags after the changes, as rows of `doc, tag`.

        This serves where effop cannot edit the source: save it with `write`, and read the corpus
        with that file as `tags`.
        """
        rows, layout = self._resulting_rows(), Layout(title="Tags after the changes")
        return Result(**_result_fields(("doc", "tag"), rows, layout, self.settings, self.summary))


def apply(
    *corpus: StrPath,
    changes: Changes = (),
    write: bool = False,
    listener: Listener | None = None,
    **options: Any,
) -> Edits:
    """Merge, add and remove tags in a corpus's own files. Without `write`, only list the changes.

    Args:
        corpus: The folders or files of documents, as for `load`.
        changes: Single tags to add or remove: a file, a result of `suggest` or `audit`, a list
            of those, or a frame or list of rows such as
            {"doc": "a.md", "tag": "tea", "action": "remove"}. Where rows have a `decision`, only
            those with a yes count.
        write: Edit the files, all or none. `undo` takes that back.
        listener: Hears notices and warnings.
        options: How to read the corpus, as for `load`. Each yes in `decisions`, the merges of
            `alias` and the exclusions of `exclude_tag` are made lasting. A write marks the
            decisions that happen once as done.

    Returns:
        The changes, which also give a patch and a table of the resulting tags.

    Raises:
        InputError: With `write`, a file cannot be edited safely or has changed meanwhile.

    Example:
        for row in effop.apply("posts/", alias="aliases.csv", write=True):
            print(row["doc"], row["removed"], row["added"])
    """
    refuse_unknown(options, keywords_of(*LOAD_GROUPS))
    refuse_given(options, ["min_tag_docs"], "to editing. Name the tags with `exclude_tag`")
    paths, listener = _paths(corpus), listener or Listener()
    rows = read_changes(changes, listener)
    read_at = time.time_ns()
    written, decisions = _read(paths, options, listener)
    decisions = with_new_tags(with_changes(decisions, rows, written), paths, options, listener)
    if vocabulary := vocabulary_in(options, written.tags, listener):
        decisions = with_written_names(decisions, vocabulary, written.spellings)
    mention_idle_rows(decisions, written.spellings, listener)
    plan = plan_changes(written, decisions, listener)
    files = file_edits(written, plan, read_at, listener)
    done: list[Decision] = []
    if isinstance(written, CorpusTags) and not files.obstacles:
        _warn_of_leftovers(written, plan, files, listener)
        done = carried_out(decisions, written.names, listener)

    def all_edits() -> list[FileEdit]:
        path = written.tags.decisions
        return [*files.required(), *([marked_done(path, done)] if path and done else [])]

    if write:
        write_all(all_edits(), Journal.of(paths))
    elif is_cut_short(Journal.of(paths)):
        listener.warning(CUT_SHORT)
    if files.obstacles:
        listener.warning(files.complaint())

    tally = Tally.of(plan)
    title, notes = tally.title(), tuple(tally.sentences())
    layout = Layout(title=title, notes=notes, preface=(title, *notes), empty="Nothing to change.")
    outcome = {"uneditable": dict(files.obstacles), "written": bool(write and (plan or done))}
    summary = {"documents": len(written.ids), **tally.summary(), **outcome, "done": len(done)}
    settings = {**written.settings, "changes": paths_in(changes), "write": bool(write)}
    return Edits(
        **_result_fields(COLUMNS, changed_rows(written, plan), layout, settings, summary),
        _edits=all_edits,
        _resulting_rows=lambda: resulting_rows(written, plan),
        _listener=listener,
    )


def undo(
    *corpus: StrPath,
    skip_bad: bool = False,
    listener: Listener | None = None,
    **options: Any,
) -> Result:
    """Restore every byte that the last `apply` with `write` changed, even one that was killed.

    Args:
        corpus: The folders or files that were given to `apply`.
        skip_bad: Leave alone any file that was changed since, and restore the others. Otherwise
            such a file stops the undo.
        listener: Hears notices and warnings.
        options: How to read the corpus, as for `apply`. Only a file that the paths and options
            would read is restored, so give `tags` and `decisions` as they were for the write.

    Returns:
        A row with the `file` for each one that was restored.

    Raises:
        InputError: There is no write to undo, a file was changed since, or the write edited a
            file that these paths and options do not read.

    Example:
        effop.undo("posts/")
    """
    refuse_unknown(options, keywords_of(*LOAD_GROUPS))
    refuse_given(options, ["alias", "exclude_tag"], "with `undo`")
    text, tags = reading_settings(options)
    reach = Reach(_paths(corpus), text.exclude, tags.tags, tags.decisions)
    names = undo_last(reach, skip_bad, listener or Listener())
    layout = Layout(title="Restored files", empty="Every file was as before already.")
    settings, summary = {"undo": True, "skip_bad": skip_bad}, {"restored_files": len(names)}
    rows: list[Row] = [(name,) for name in names]
    return Result(**_result_fields(("file",), rows, layout, settings, summary))


def _read(
    paths: Sequence[str], options: Mapping[str, Any], listener: Listener
) -> tuple[WrittenTags, Decisions]:
    """Return the tags as they are written, and what the options decide about them."""
    if any(map(is_model, paths)):
        with load(*paths, listener=listener, **options) as model:
            return ModelTags(paths[0], model), model.tags.decisions
    text, tags = reading_settings(options)
    decisions = decisions_in(options, text, tags, listener)
    written = CorpusTags(paths, text, tags, listener)
    spellings, merges = written.spellings, decisions.merges
    if tags.tag_field and not spellings:
        raise InputError(f"No document has tags under the `tag_field` {listed(tags.tag_field)}.")
    warn_of_idle_rules(spellings, decisions, options, listener)
    warn_of_row_numbers(decisions, written.ids, text, written.survey.fields, listener)
    if tags.alias and not decisions.by_option["alias"]:
        listener.notice(f"{tags.alias} has no merge. A row that starts with # is not yet approved.")
    if nested := [tag for tag in spellings if _stays_under_an_alias(folded(tag), merges)]:
        listener.notice(f"Nested tags are renamed only by rows of their own: {listed(nested)}.")
    return written, decisions


def _warn_of_leftovers(
    corpus: CorpusTags, plan: Plan, files: FileEdits, listener: Listener
) -> None:
    """Say what still speaks of a tag after its name has changed."""
    if left := corpus.fields_left:
        listener.warning(
            f"Found no object to copy for {listed(left)}, so only the name is changed."
            f" These fields are left as they were: {listed(sorted(set().union(*left.values())))}."
        )
    changes = (change for in_file in plan.values() for change in in_file.values())
    renamed = {pair for change in changes for pair in change.replaced.items()}
    merged = {folded(tag) for tag, name in renamed if name and folded(name) != folded(tag)}
    warn_of_links(corpus, merged, files, listener)


def _stays_under_an_alias(tag: str, aliases: Mapping[str, str]) -> bool:
    return tag not in aliases and tag.partition("/")[0] in aliases


def _paths(corpus: Sequence[StrPath]) -> list[str]:
    return [os.fspath(path) for path in corpus] or [default_corpus()]


def _result_fields(
    columns: tuple[str, ...],
    rows: list[Row],
    layout: Layout,
    settings: Mapping[str, Any],
    summary: Mapping[str, Any],
) -> dict[str, Any]:
    return {
        "command": "apply",
        "columns": columns,
        "settings": settings,
        "summary": summary,
        "blocks": lambda: [rows],
        "most_rows": len(rows),
        "layout": layout,
    }
