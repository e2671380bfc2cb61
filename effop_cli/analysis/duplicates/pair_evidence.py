"""What the operator and the tag sets say about pairs of tags that might be the same."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from effop_cli.effective.operator import FeshbachOperator, TagOperator
from effop_cli.effective.similarity import Likeness, similarity
from effop_cli.linalg.arrays import Array, reciprocal, row_spans
from effop_cli.linalg.operators import Sparse

_NEAREST = 5
_CANDIDATES = 6

View = Callable[[slice], Array]


class Pairs(NamedTuple):
    """Arrays with an entry for each pair. `rare` and `common` are positions among the visible tags.

    `place` counts the tags that `rare` resembles more than it does `common`, and is NaN without
    evidence. `gap` is the log of how much further apart their texts are than two samples of one
    tag would be.
    """

    rare: Array
    common: Array
    shared: Array
    similarity: Array
    place: Array
    company: Array
    gap: Array
    features: dict[str, Array]


class _Scan(NamedTuple):
    pairs: Array
    nearest: Array


def pair_evidence(likeness: Likeness, also: Array) -> Pairs:
    """Measure each tag against its nearest ones, and the (m, 2) pairs in `also`."""
    problem = likeness.operator.problem
    counts, size = problem.counts, len(problem.tags)
    together = problem.together
    views: dict[str, View] = {
        "profile": likeness.matrix.rows,
        "text": similarity(likeness.operator, "mediated").rows,
        "company": _company(together, counts),
    }
    scans = {name: _scan(view, size) for name, view in views.items()}
    a, b = np.unique(np.sort(np.vstack([also, *(s.pairs for s in scans.values())])), axis=0).T
    rare, common = np.where(counts[a] < counts[b], [a, b], [b, a])
    n_rare, n_common = counts[rare], counts[common]
    shared = together.sorted_indices()[rare, common] if len(rare) else np.zeros(0)
    measured = {name: _entries(view, size, rare, common) for name, view in views.items()}
    features = {"bias": np.ones(len(rare))}
    for name, (value, _) in measured.items():
        value = np.nan_to_num(value)
        nearest = scans[name].nearest[[rare, common], :]
        rivals = np.where(value >= nearest[..., 0] - 1e-9, nearest[..., 1], nearest[..., 0])
        features[name] = value
        features[f"{name} above usual"] = value - nearest.mean(axis=(0, 2))
        features[f"{name} above rival"] = value - rivals.mean(axis=0)
    gap = _gap(likeness.operator, features["text"], rare, common, shared)
    others = together.sum(axis=1) - counts
    crowding = ((others[rare] - shared) / n_rare + 0.5) / (
        (others[common] - shared) / n_common + 0.5
    )
    features |= {
        "gap": gap,
        "shared of rare": shared / n_rare,
        "shared of both": shared / np.sqrt(n_rare * n_common),
        "size of rare": np.log(n_rare),
        "size of common": np.log(n_common),
        "crowding": np.abs(np.log(crowding)) * np.sqrt(n_rare / (n_rare + 5)),
    }
    return Pairs(rare, common, shared, *measured["profile"], features["company"], gap, features)


def _gap(operator: TagOperator, cosine: Array, a: Array, b: Array, shared: Array) -> Array:
    """Compare the squared distance of two mean documents with its sampling variance."""
    problem = operator.problem
    assert isinstance(operator, FeshbachOperator)
    lengths, counts = problem.text.doc_lengths, problem.counts
    one_document = (lengths**2).mean() * abs(operator.resolvent.weights(np.zeros(1))[0])
    coherence = np.abs(operator.mediated.diagonal) / operator.direct.diagonal / one_document
    squares, excess = coherence / counts, np.maximum(coherence - 1, 0.02)
    distance = squares[a] + squares[b] - 2 * cosine * np.sqrt(squares[a] * squares[b])
    common_part = (excess[a] + excess[b]) / np.maximum(counts[a] + counts[b] - 2, 1)
    unshared = (counts[a] + counts[b] - 2 * shared + 0.01) / counts[a] / counts[b]
    return np.asarray(
        np.log(np.maximum(distance / unshared / (1 - np.minimum(common_part, 0.9)), 1))
    )


def _company(together: Sparse, counts: Array) -> View:
    """The cosine of two tags' co-occurrence with all the others, damped for large tags."""
    others = (together - sparse.diags_array(together.diagonal())).sqrt() @ sparse.diags_array(
        counts**-0.25
    )
    others = (sparse.diags_array(reciprocal(np.sqrt(others.power(2).sum(axis=1)))) @ others).tocsr()
    columns = others.T.tocsr()

    def rows(chosen: slice) -> Array:
        rest = (1 - others[chosen].toarray() ** 2) * (1 - columns[chosen].toarray() ** 2)
        return np.asarray((others[chosen] @ columns).toarray() / np.sqrt(np.maximum(rest, 1e-9)))

    return rows


def _scan(view: View, size: int) -> _Scan:
    """Pair each tag with its nearest, and keep those nearest values, best first."""
    pairs, nearest = [], np.zeros((size, _NEAREST))
    most = min(_CANDIDATES, size - 1)
    for span in row_spans(size, size):
        block, own = np.nan_to_num(view(span)), np.arange(span.start, span.stop)
        block[own - span.start, own] = -np.inf
        near = np.argpartition(-block.round(9), most - 1, axis=1)[:, :most]
        values = np.take_along_axis(block, near, axis=1)
        nearest[span, : min(most, _NEAREST)] = np.maximum(-np.sort(-values)[:, :_NEAREST], 0)
        pairs.append(np.column_stack([own.repeat(most), near.ravel()])[values.ravel() > 1e-9])
    return _Scan(np.vstack(pairs), nearest)


def _entries(view: View, size: int, a: Array, b: Array) -> tuple[Array, Array]:
    """Return the entries (a, b), and how many others in row `a` are larger."""
    values, places = np.empty(len(a)), np.empty(len(a))
    for span in row_spans(size, size):
        block, within = view(span), np.flatnonzero((span.start <= a) & (a < span.stop))
        values[within] = block[a[within] - span.start, b[within]]
        for pair in within:
            row, floor = block[a[pair] - span.start], values[pair] + 1e-9
            places[pair] = np.count_nonzero(row > floor) - (row[a[pair]] > floor)
    return values, np.where(np.isnan(values), np.nan, places)
