"""`tree`: each tag's likely parent, with the reasons."""

from collections import defaultdict
from collections.abc import Sequence

from effop_cli.analysis.tree.chances import guess_parents
from effop_cli.analysis.tree.evidence import ParentEvidence
from effop_cli.corpus.documents import folded
from effop_cli.model.answer import answer
from effop_cli.model.model import Model
from effop_cli.pairs.names import levels_above
from effop_cli.pairs.tag_set import TagSet
from effop_cli.results import Layout, Result, Row, Tree
from effop_cli.settings.checks import as_tuple, require

LIKELY = 0.3

_COLUMNS = ("tag", "parent", "score", "reasons")
_MOST_LINES = 200
# These choose words only. The score does not depend on them.
_AMONG_THE_NEAREST = 0.6  # of the similarity of the tag's very nearest
_WORTH_TELLING = 0.25  # of the tag's documents carry the parent
_RELATED_MEANING = 0.5


def tree(model: Model, *, tag: str | Sequence[str] = (), min_score: float | None = None) -> Result:
    """Find the broader tag under which each tag belongs. The parents never form a cycle.

    Args:
        model: The corpus, from `load`.
        tag: Give only these tags, each with its best guess.
        min_score: Leave out the parents with a lower score (0.3, or 0 with `tag`).

    Returns:
        Rows of `tag, parent, score, reasons`, surest first. `score` is the chance that an editor
        would choose this very parent, and is 1 where a name such as `a/b` gives it.

    Example:
        >>> for row in effop_cli.tree(model, tag="commuting"):
        ...     print(row["parent"])
        bike
    """
    matrix = model.require_tags()
    require(min_score is None or 0 <= min_score <= 1, "min_score", "must be from 0 to 1")
    asked = {matrix.names[matrix.find(name)] for name in as_tuple(tag)}
    if min_score is None:
        min_score = 0.0 if asked else LIKELY
    every = _all_rows(ParentEvidence(TagSet(model)))
    wanted = [row for row in every if not asked or row[0] in asked]
    rows = [row for row in wanted if row[2] >= min_score]
    unsure = f"Guesses under {min_score:g} are left out. --min-score 0 shows every tag's best."
    layout = Layout(
        title="Tags under their parents",
        tree=Tree("tag", "parent"),
        notes=(unsure,) if len(rows) < len(wanted) else (),
        head=_MOST_LINES,
        empty="No tag has a likely parent.",
    )
    chosen = {"tag": list(as_tuple(tag)), "min_score": min_score}
    return answer(model, "tree", _COLUMNS, rows, layout, chosen, {"with_parent": len(rows)})


def written_parents(labels: Sequence[str]) -> dict[int, tuple[str, int | None]]:
    """Map each tag such as `a/b` to `a`, and to its position if it is a tag itself.

    A level that is no tag counts only where several tags share it, so that `tcp/ip` stays whole.
    """
    positions = {folded(label): tag for tag, label in enumerate(labels)}
    levels = [levels_above(label) for label in labels]
    spellings = defaultdict(list)
    for level in (level for each in levels for level in each):
        spellings[folded(level)].append(level)
    parents: dict[int, tuple[str, int | None]] = {}
    for tag, keys in enumerate(list(map(folded, each)) for each in levels):
        if existing := [positions[key] for key in keys if key in positions]:
            parents[tag] = labels[existing[0]], existing[0]
        elif shared := [key for key in keys if len(spellings[key]) > 1]:
            parents[tag] = spellings[shared[-1]][0], None
    return parents


def _all_rows(evidence: ParentEvidence) -> list[Row]:
    labels = evidence.tags.labels
    written = written_parents(labels)
    rows: list[Row] = [
        (labels[tag], parent, 1.0, ["the name says so"]) for tag, (parent, _) in written.items()
    ]
    guesses = guess_parents(evidence, {tag: parent for tag, (_, parent) in written.items()})
    for child, parent, score, pair in guesses:
        rows.append((labels[child], labels[parent], score, _reasons(evidence, pair)))
    return rows


def _reasons(evidence: ParentEvidence, pair: int) -> list[str]:
    reasons, size = [], evidence.tags.sizes[evidence.child[pair]]
    if evidence.is_named_after[pair]:
        reasons.append("named after it")
    elif evidence.meaning is not None and evidence.meaning[pair] >= _RELATED_MEANING:
        reasons.append("names are related in meaning")
    if evidence.share[pair] >= _WORTH_TELLING:
        part = f"{int(evidence.shared[pair]):,} of its {size:,} documents"
        reasons.append(f"together on {'its one document' if size == 1 else part}")
    if evidence.text_against_best[pair] >= _AMONG_THE_NEAREST:
        reasons.append("similar text")
    return reasons or ["little to go on"]
