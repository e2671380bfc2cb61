"""Fit a run's decisions to the tags as they are written, and add those that only `apply` knows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from effop_cli.corpus.doc_names import AMBIGUOUS, DocNames, ambiguous_name
from effop_cli.corpus.documents import folded
from effop_cli.corpus.tags.names import unguarded
from effop_cli.corpus.vocabulary.controlled import ControlledVocabulary
from effop_cli.decisions.conflicts import only_respells
from effop_cli.decisions.decided import Decisions
from effop_cli.decisions.decision import Decision
from effop_cli.editing.corpus_tags import Silent, WrittenTags
from effop_cli.errors import InputError, listed
from effop_cli.model.loading import open_model
from effop_cli.results import Listener


def with_changes(decisions: Decisions, rows: Sequence[Decision], written: WrittenTags) -> Decisions:
    """Add the rows of `changes`. They are for this run, so each must fit it, and no two clash."""
    merged = decisions.with_rows("changes", (row for row in rows if not row.doc))
    known = set(map(merged.key, written.spellings))
    earlier: dict[tuple[int, str], Decision] = {}
    for row in (row for row in rows if row.doc and row.is_in_force):
        doc = _document(row, written.names)
        readings = (tag for tag in _readings(row.tag) if merged.key(tag) in known)
        found = row._replace(doc=written.ids[doc], tag=next(readings, unguarded(row.tag)))
        if row.action == "remove":  # these rows go through the merges first
            found = found._replace(tag=merged.merges.get(folded(found.tag), found.tag))
        first = earlier.setdefault((doc, merged.key(found.tag)), found)
        if first.action != row.action:
            raise InputError(
                f"{first.where} and {row.where} disagree: one adds {listed([found.tag])} to"
                f" {listed([row.doc])}, and the other removes it. Keep one."
            )
    others = [row for row in rows if not (row.doc and row.is_in_force)]
    return decisions.with_rows("changes", [*others, *earlier.values()])


def with_written_names(
    decisions: Decisions, vocabulary: ControlledVocabulary, spellings: Iterable[str]
) -> Decisions:
    """Extend what is decided about a vocabulary's tag to the ids and synonyms that stand for it."""
    written_as = defaultdict(list)
    for written, name in vocabulary.renames(spellings, {}).items():
        has_own_row = written in decisions.merges or decisions.is_dropped(written)
        if written != folded(name) and not has_own_row:
            written_as[folded(name)].append(written)
    rows = [row for row in decisions.in_force("merge", "drop", "remove") if not only_respells(row)]
    extended = (row._replace(tag=tag) for row in rows for tag in written_as[folded(row.tag)])
    return decisions.with_rows("vocabulary", extended)


def with_new_tags(
    decisions: Decisions, paths: Sequence[str], options: Mapping[str, Any], listener: Listener
) -> Decisions:
    """Add each accepted new tag to the documents that `discover` finds for it.

    Only this needs a corpus's words to be counted, so it is read again for them.
    """
    if not decisions.in_force("new"):
        return decisions
    from effop_cli.analysis.discover.accepted import accepted_additions

    with open_model(*paths, listener=Silent(), **options) as model:
        model.tags, model.listener = replace(model.tags, decisions=decisions), listener
        return decisions.with_rows("new", accepted_additions(model))


def mention_idle_rows(decisions: Decisions, spellings: Iterable[str], listener: Listener) -> None:
    """Name the merges and drops that find no tag, latest first, as a new row may be mistyped."""
    added = (row.tag for row in decisions.in_force("add"))
    names = {name for tag in (*spellings, *added) for name in decisions.names_of(tag)}
    # A vocabulary repeats a row for each way in which its tag is written.
    used = {row.where for row in decisions.in_force("merge", "drop") if folded(row.tag) in names}
    idle = [
        row.tag
        for row in reversed(decisions.by_option.get("decisions", ()))
        if row.action in ("merge", "drop") and row.decision == "yes" and row.where not in used
    ]
    if idle:
        listener.notice(
            f"No document has {listed(idle)} to merge or drop: that is done already, or the name"
            " is mistyped."
        )


def _document(row: Decision, names: DocNames) -> int:
    found = (names.find(name) for name in _readings(row.doc))
    doc = next((number for number in found if number is not None), None)
    if doc is None:
        raise InputError(
            f"{row.where}: there is no document {listed([row.doc])}."
            f" The ids are {listed(names.ids, 3)}. Mend the row, or delete it."
        )
    if doc == AMBIGUOUS:
        raise ambiguous_name(row.doc, row.where)
    return doc


def _readings(cell: str) -> list[str]:
    """A name as it stands, and without what effop's own CSV and TSV put around it."""
    plain = unguarded(cell)
    return [cell, plain, plain.replace("\\\\", "\\")]
