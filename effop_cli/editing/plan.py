"""From the rules and the single changes, to what is to happen to each document in each file."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from effop_cli.corpus.doc_names import AMBIGUOUS, DocNames
from effop_cli.corpus.tags.names import unguarded
from effop_cli.editing.changes_file import Request
from effop_cli.editing.corpus_tags import WrittenTags
from effop_cli.editing.rules import Change, Rules
from effop_cli.errors import InputError, counted, listed
from effop_cli.results import Listener

# For each file, the change to each of its documents that has one.
Plan = dict[str, dict[int, Change]]

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def plan_changes(
    written: WrittenTags,
    aliases: Mapping[str, str],
    requests: Sequence[Request],
    listener: Listener,
) -> Plan:
    rules = Rules(written.spellings, aliases, written.tags.exclude_tag)
    to_add, to_remove = _requests_by_document(written.names, rules, requests, listener)
    plan: Plan = defaultdict(dict)
    for source, tags_of in written.by_source.items():
        for doc, tags in tags_of.items():
            if replaced := rules.replacements(tags, to_remove.get(doc, ())):
                plan[source][doc] = Change(replaced)
    for doc, wanted in to_add.items():
        if added := rules.additions(written.tags_of(doc), wanted):
            home = plan[written.home_of(doc)]
            home[doc] = home.get(doc, Change({}))._replace(added=added)
    return {source: dict(sorted(plan[source].items())) for source in sorted(plan)}


def planned_tags(written: WrittenTags, plan: Plan, source: str) -> dict[int, list[str]]:
    before, changes = written.by_source.get(source, {}), plan.get(source, {})
    return before | {doc: change.result(before.get(doc, [])) for doc, change in changes.items()}


def _requests_by_document(
    names: DocNames, rules: Rules, requests: Sequence[Request], listener: Listener
) -> tuple[dict[int, list[str]], dict[int, list[str]]]:
    to_add: dict[int, list[str]] = defaultdict(list)
    to_remove: dict[int, list[str]] = defaultdict(list)
    earlier: dict[tuple[int, str], Request] = {}
    for request in requests:
        doc = _document(request, names)
        tag = next(filter(rules.knows, _readings(request.tag)), unguarded(request.tag))
        if request.adds and _CONTROL.search(tag) and not rules.knows(tag):
            raise InputError(
                f"{request.where}: the tag {listed([tag])} holds a line break or another control"
                " character. Write one plain tag to a row."
            )
        first = earlier.setdefault((doc, rules.key_of(tag)), request)
        if first.adds != request.adds:
            raise InputError(
                f"{first.where} and {request.where} disagree: one adds {listed([tag])} to"
                f" {listed([request.doc])}, and the other removes it. Keep one."
            )
        (to_add if request.adds else to_remove)[doc].append(tag)
    wanted = sorted({tag for tags in to_add.values() for tag in tags})
    if excluded := [tag for tag in wanted if rules.name_of(tag) is None]:
        listener.warning(f"Adding no {listed(excluded)}, as `exclude_tag` drops it.")
    if new := [tag for tag in wanted if not rules.knows(tag) and tag not in excluded]:
        listener.notice(f"{counted(len(new), 'tag')} will be new to the corpus: {listed(new)}.")
    if absent := sorted({t for tags in to_remove.values() for t in tags if not rules.knows(t)}):
        listener.warning(f"No document has {listed(absent)}, so there is none to remove.")
    return to_add, to_remove


def _document(request: Request, names: DocNames) -> int:
    found = (names.find(name) for name in _readings(request.doc))
    doc = next((number for number in found if number is not None), None)
    if doc is None:
        raise InputError(
            f"{request.where}: there is no document {listed([request.doc])}."
            f" The ids are {listed(names.ids, 3)}. Mend the row, or delete it."
        )
    if doc == AMBIGUOUS:
        raise InputError(
            f"{request.where}: {listed([request.doc])} fits several documents."
            " Write its whole path, with the extension."
        )
    return doc


def _readings(cell: str) -> list[str]:
    """A name as it stands, and without what effop's own CSV and TSV put around it."""
    plain = unguarded(cell)
    return [cell, plain, plain.replace("\\\\", "\\")]
