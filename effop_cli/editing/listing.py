"""What `apply` shows: a row for each changed document, and a summary fit for a pull request."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from effop_cli.corpus.documents import folded
from effop_cli.editing.corpus_tags import WrittenTags
from effop_cli.editing.plan import Plan, planned_tags
from effop_cli.errors import counted
from effop_cli.results import Row

COLUMNS = ("doc", "file", "removed", "added")

_NAMED_IN_A_SENTENCE = 20


class Tally(NamedTuple):
    """The documents in which each tag was merged into another, removed or added."""

    merged: Counter[tuple[str, str]]
    removed: Counter[str]
    added: Counter[str]
    documents: int
    files: int

    @classmethod
    def of(cls, plan: Plan) -> "Tally":
        replaced, added = set(), Counter[str]()
        for changes in plan.values():
            for doc, change in changes.items():
                replaced |= {(tag, name or "", doc) for tag, name in change.replaced.items()}
                added.update(change.added)
        return cls(
            merged=Counter((tag, name) for tag, name, _ in sorted(replaced) if name),
            removed=Counter(tag for tag, name, _ in sorted(replaced) if not name),
            added=Counter(dict(sorted(added.items()))),
            documents=len({doc for changes in plan.values() for doc in changes}),
            files=len(plan),
        )

    def summary(self) -> dict[str, Any]:
        merges = self.merged.most_common()
        return {
            "changed_documents": self.documents,
            "changed_files": self.files,
            "merged": [{"tag": tag, "into": into, "docs": docs} for (tag, into), docs in merges],
            "removed": [{"tag": tag, "docs": docs} for tag, docs in self.removed.most_common()],
            "added": [{"tag": tag, "docs": docs} for tag, docs in self.added.most_common()],
        }

    def title(self) -> str:
        if not self.documents:
            return "Tag changes"
        documents, files = counted(self.documents, "document"), counted(self.files, "file")
        return f"Tag changes to {documents} in {files}"

    def sentences(self) -> Iterator[str]:
        merges = Counter({f"{tag} into {into}": docs for (tag, into), docs in self.merged.items()})
        for verb, counts in (("Merge", merges), ("Remove", self.removed), ("Add", self.added)):
            named = [
                f"{name} ({docs:,})" for name, docs in counts.most_common(_NAMED_IN_A_SENTENCE)
            ]
            more = f" and {len(counts) - len(named):,} more" if len(counts) > len(named) else ""
            if named:
                yield f"{verb} {', '.join(named)}{more}."


def changed_rows(written: WrittenTags, plan: Plan) -> list[Row]:
    rows: list[Row] = []
    for source, changes in plan.items():
        for doc, change in changes.items():
            before = dict.fromkeys(written.by_source.get(source, {}).get(doc, ()))
            added = [tag for tag in change.result(list(before)) if tag not in before]
            rows.append((written.ids[doc], source, list(change.replaced), added))
    return rows


def resulting_rows(written: WrittenTags, plan: Plan) -> list[Row]:
    """List every document's tags after the changes, each once, as rows of `doc, tag`."""
    tags_of: dict[int, dict[str, str]] = defaultdict(dict)
    for source in dict.fromkeys([*written.by_source, *plan]):
        for doc, tags in planned_tags(written, plan, source).items():
            for tag in tags:
                tags_of[doc].setdefault(folded(tag), tag)
    return [(written.ids[doc], tag) for doc in sorted(tags_of) for tag in tags_of[doc].values()]
