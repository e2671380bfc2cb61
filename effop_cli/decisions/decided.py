"""All that has been decided about a collection's tags, and what follows from it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Self

from effop_cli.corpus.doc_names import AMBIGUOUS, DocNames, ambiguous_name
from effop_cli.corpus.documents import folded
from effop_cli.decisions.conflicts import chain_ends, only_respells, refuse_contradictions
from effop_cli.decisions.decision import Decision
from effop_cli.errors import listed


class Decisions:
    """Answers that hold together: making one refuses a contradiction or a cycle.

    `by_option` has the rows under the option that gave them, such as `decisions` or `alias`.
    `exclusions` are the patterns of `exclude_tag`, each a drop of the tags that it matches.
    `merges` maps each folded name that is merged or respelt to the name at the end of its chain.
    """

    def __init__(
        self,
        by_option: Mapping[str, Sequence[Decision]] | None = None,
        exclusions: Sequence[str] = (),
    ) -> None:
        self.by_option, self.exclusions = dict(by_option or {}), tuple(exclusions)
        self.rows = [row for rows in self.by_option.values() for row in rows if row.decision]
        refuse_contradictions(self.rows)
        self.merges = chain_ends(self.in_force("merge"))
        chain_ends(self.in_force("parent"))
        self._dropped = {folded(row.tag) for row in self.in_force("drop")}

    def with_rows(self, option: str, rows: Iterable[Decision]) -> Self:
        """Return the decisions with these rows in place of any that `option` gave."""
        return type(self)(self.by_option | {option: list(rows)}, self.exclusions)

    def with_merges(self, merges: Mapping[str, str]) -> Self:
        """Return the decisions with other `merges`, as where a vocabulary adds to them."""
        changed = type(self)(self.by_option, self.exclusions)
        changed.merges = dict(merges)
        return changed

    def in_force(self, *actions: str) -> list[Decision]:
        """Return the rows with these actions that are to be carried out."""
        return [row for row in self.rows if row.action in actions and row.is_in_force]

    def refused(self, *actions: str) -> list[Decision]:
        """Return the rows with these actions that have a no."""
        return [row for row in self.rows if row.action in actions and row.decision == "no"]

    def key(self, tag: str) -> str:
        """Return the form in which a tag is compared, after any merge."""
        return folded(self.merges.get(folded(tag), tag))

    def names_of(self, tag: str) -> set[str]:
        """Return a tag's folded name, and each one that merges give it in turn.

        Removing any of these from a document removes the tag. So removing a tag that is merged
        away does not take the tag that it goes into.
        """
        names, name = {self.key(tag)}, folded(tag)
        while name not in names:
            names.add(name)
            name = self._next_names.get(name, name)
        return names

    def is_dropped(self, tag: str) -> bool:
        """Whether a tag is deleted everywhere, itself or as part of the tag that it went into."""
        names = {folded(tag), self.key(tag)}
        is_excluded = self.exclusions and any(matches_any(n, self.exclusions) for n in names)
        return bool(is_excluded or names & self._dropped)

    def is_answered(self, action: str, tag: str, other: str = "") -> bool:
        """Whether a merge, drop, parent or new tag has an answer, so is not to be proposed."""
        return self._question(action, tag, other) in self._answered

    def answered_on_docs(self, names: DocNames) -> set[tuple[int, str]]:
        """Return (document, `key` of a tag) wherever adding or removing it has an answer."""
        rows = (row for row in self.rows if row.action in ("add", "remove"))
        return {(doc, self.key(row.tag)) for doc, row in _with_documents(rows, names)}

    def changes(self, names: DocNames) -> list[tuple[int, Decision]]:
        """Return the additions and removals that are still to be made, each with its document."""
        found = list(_with_documents(self.in_force("add", "remove"), names))
        added = {(doc, self.key(row.tag)) for doc, row in found if row.action == "add"}
        # Where a merge has made one tag of a wrong one and a missing one, the document has it.
        return [
            (doc, row)
            for doc, row in found
            if row.action == "add" or (doc, self.key(row.tag)) not in added
        ]

    @cached_property
    def parents(self) -> dict[str, str]:
        """The `key` of each tag's chosen parent. A row that merges have made circular is void."""
        parents: dict[str, str] = {}
        # A tag's own row outranks that of a tag which was merged into it.
        for row in sorted(self.in_force("parent"), key=lambda r: self.key(r.tag) != folded(r.tag)):
            tag, parent = self.key(row.tag), self.key(row.other)
            ancestor = parent
            while ancestor != tag and ancestor in parents:
                ancestor = parents[ancestor]
            if ancestor != tag:
                parents.setdefault(tag, parent)
        return parents

    def warnings(self) -> list[str]:
        """Word each answer that merges overrule."""
        return [*self._void_parents(), *self._joined_pairs(), *self._overruled_refusals()]

    def _void_parents(self) -> Iterator[str]:
        for row in self.in_force("parent"):
            if self.key(row.other) not in (self.key(row.tag), self.parents.get(self.key(row.tag))):
                yield (
                    f"{row.where} is passed over, as merges have given {listed([row.tag])} another"
                    " parent or made the parents a cycle."
                )

    def _joined_pairs(self) -> Iterator[str]:
        merged = {frozenset(row.proposal[1:3]) for row in self.in_force("merge")}
        for row in self.refused("merge"):
            pair = frozenset(row.proposal[1:3])
            if self.key(row.tag) == self.key(row.other) and len(pair) == 2 and pair not in merged:
                joined = self.merges.get(folded(row.tag), row.tag)
                yield (
                    f"{row.where} keeps {listed([row.tag])} and {listed([row.other])} apart, but"
                    f" other merges join them, as {listed([joined])}."
                )

    def _overruled_refusals(self) -> Iterator[str]:
        """Find each no to a change that a yes makes all the same, under a merged name."""
        actions, approved = ("drop", "add", "remove"), {}
        for row in self.in_force(*actions):
            name = self.key(row.tag) if row.action == "add" else folded(row.tag)
            approved[row.action, name, row.doc] = row
        for row in self.refused(*actions):
            changes = ((row.action, name, row.doc) for name in sorted(self.names_of(row.tag)))
            if other := next(filter(None, map(approved.get, changes)), None):
                yield (
                    f"{row.where} refuses to {row.action} {listed([row.tag])}, but a merge joins"
                    f" it with {listed([other.tag])}, for which {other.where} has a yes."
                )

    @cached_property
    def _next_names(self) -> dict[str, str]:
        merges = (row for row in self.in_force("merge") if not only_respells(row))
        return {folded(row.tag): folded(row.other) for row in merges}

    @cached_property
    def _answered(self) -> set[tuple[str, ...]]:
        return {self._question(row.action, row.tag, row.other) for row in self.rows}

    def _question(self, action: str, tag: str, other: str) -> tuple[str, ...]:
        if action == "merge":  # a pair that is kept apart is so in both directions
            return (action, *sorted([self.key(tag), self.key(other)]))
        return (action, self.key(tag), self.key(other) if action == "parent" else "")


def matches_any(name: str, globs: Sequence[str]) -> bool:
    """Whether a tag's name is one of these patterns, or matches one."""
    return any(folded(name) == g or fnmatchcase(folded(name), g) for g in map(folded, globs))


def _with_documents(rows: Iterable[Decision], names: DocNames) -> Iterator[tuple[int, Decision]]:
    """Pair each row with its document, and pass over those whose document has gone."""
    for row in rows:
        doc = names.find(row.doc)
        if doc == AMBIGUOUS and row.is_in_force:
            raise ambiguous_name(row.doc, row.where)
        if doc is not None and doc != AMBIGUOUS:
            yield doc, row
