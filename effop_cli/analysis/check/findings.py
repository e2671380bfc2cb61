"""`check`: a row for each tag of a new document that should not get into the corpus."""

from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np
from scipy.special import expit

from effop_cli.analysis.check.incoming import Incoming, established_sizes, read_incoming
from effop_cli.corpus.documents import folded
from effop_cli.corpus.formats.memory import Corpus, as_source
from effop_cli.errors import counted
from effop_cli.features.term_counts import count_texts
from effop_cli.learning.logistic import weighted_sum
from effop_cli.linalg.arrays import Array
from effop_cli.model.answer import answer
from effop_cli.model.model import Model
from effop_cli.pairs.links import Kind
from effop_cli.pairs.lookalikes import lookalikes
from effop_cli.pairs.name_evidence import EVIDENT, NameEvidence
from effop_cli.pairs.names import parse_name
from effop_cli.pairs.sparse_rows import distinct_pairs
from effop_cli.pairs.weights import learned_weights
from effop_cli.results import Layout, Result, Row
from effop_cli.settings.checks import as_tuple, require_choice

Forbidden = Literal["new", "untagged"]
Finding = tuple[str, str | None]  # what is wrong with a tag, and the tag to use

_COLUMNS = ("doc", "tag", "finding", "use")
_MORE_LIKELY_THAN_NOT = 0.5
_MOST_LINES = 200


def check(model: Model, *, for_: Corpus, forbid: str | Sequence[str] = ()) -> Result:
    """Find the tags of new documents that are slips or variants of existing tags, or are retired.

    Args:
        model: The corpus, from `load`. Its `alias` file names the retired tags.
        for_: The new documents: anything that `load` reads. They may lie within the corpus.
        forbid: Also report every tag that is "new", or every document that is "untagged".

    Returns:
        Rows of `doc, tag, finding, use`, which is empty if all is well. `finding` is "slip",
        "variant", "retired", "new" or "untagged", and `use` is the tag to write instead, if any.

    Example:
        >>> for row in effop_cli.check(model, for_="drafts/"):
        ...     print(row["tag"], row["finding"], row["use"])
        sourdogh slip sourdough
    """
    forbidden = as_tuple(forbid)
    for each in forbidden:
        require_choice("forbid", each, Forbidden)
    model.require_tags()
    source = as_source(for_)
    incoming = read_incoming(model, source)
    rows = _rows(incoming, _findings(model, incoming), forbidden)
    documents = len(incoming.catalogue.ids)
    layout = Layout(
        title="Tags to put right",
        head=_MOST_LINES,
        empty=f"Nothing is wrong with the tags of {counted(documents, 'document')}.",
    )
    chosen = {"for": str(source), "forbid": list(forbidden)}
    summary = {"checked": documents, "findings": len(rows)}
    return answer(model, "check", _COLUMNS, rows, layout, chosen, summary)


def _findings(model: Model, incoming: Incoming) -> dict[str, Finding]:
    """Judge each incoming tag that the corpus does not have."""
    matrix, aliases, sizes = (
        model.tags.matrix,
        model.tags.aliases,
        established_sizes(model, incoming),
    )
    by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    if not len(by_size):
        model.listener.warning(
            "Every tagged document of the corpus is among those to check, so no tag is established."
            " 'effop duplicates' looks through a whole corpus."
        )
    # A name that the aliases merge into is approved, even if no document has it yet.
    existing = [matrix.names[tag] for tag in by_size] + sorted(set(aliases.values()))
    known = set(map(folded, existing))
    unknown = [name for name in incoming.tags.names if folded(name) not in known]
    findings: dict[str, Finding] = {
        name: ("retired", aliases[folded(name)]) for name in unknown if folded(name) in aliases
    }
    new = [name for name in unknown if name not in findings]
    # A slip of a retired name is put right to what that name became.
    use_for = {name: name for name in existing} | dict(aliases)
    lookalike = _lookalikes_of(new, list(use_for), model, incoming.terms)
    for name in new:
        finding, meant = lookalike.get(name, ("new", None))
        findings[name] = finding, meant and use_for[meant]
    return findings


def _lookalikes_of(
    new: list[str], existing: list[str], model: Model, new_terms: Collection[str]
) -> dict[str, Finding]:
    """Only the names decide: one new document is too little text to stop a commit on."""

    def are_in_text(phrases: Sequence[str]) -> Array:
        terms = [count_texts([phrase], model.text.tokenizer).terms for phrase in phrases]
        in_new_text = np.array([any(term in new_terms for term in each) for each in terms])
        return np.asarray(in_new_text | (model.text.weigh_texts(phrases).sum(axis=1) > 0))

    labels = new + existing
    names = [parse_name(label) for label in labels]
    rare, common = distinct_pairs(np.sort(lookalikes(names)), len(names))
    is_across = (rare < len(new)) & (common >= len(new))
    evidence = NameEvidence(names, rare[is_across], common[is_across], are_in_text)
    chances = expit(weighted_sum(evidence.features(), learned_weights("names alone")))
    chances *= evidence.are(*EVIDENT, Kind.WORD_FORM, Kind.SLIP)
    found: dict[str, Finding] = {}
    for pair in np.argsort(-chances, kind="stable"):
        if chances[pair] > _MORE_LIKELY_THAN_NOT:
            finding = "slip" if evidence.links[pair].kind is Kind.SLIP else "variant"
            found.setdefault(labels[evidence.rare[pair]], (finding, labels[evidence.common[pair]]))
    return found


def _rows(
    incoming: Incoming, findings: dict[str, Finding], forbidden: Collection[str]
) -> list[Row]:
    ids, tags, rows = list(incoming.catalogue.ids), incoming.tags, list[Row]()
    for tag, name in enumerate(tags.names):
        if name in findings and (findings[name][0] != "new" or "new" in forbidden):
            rows += [(ids[doc], name, *findings[name]) for doc in tags.docs_of(tag)]
    if "untagged" in forbidden:
        rows += [(ids[doc], None, "untagged", None) for doc in np.flatnonzero(~tags.is_tagged)]
    return sorted(rows, key=lambda row: row[0])
