"""Cluster documents in the concept space, guided by whatever tags there are."""

import numpy as np
from scipy import sparse

from effop_cli.analysis.cluster.groups import AS_ASKED, Groups, at_most, by_size
from effop_cli.analysis.cluster.tag_groups import broad_tag_groups
from effop_cli.effective.similarity import tag_likeness
from effop_cli.learning.k_means import guided_k_means, plain_k_means
from effop_cli.linalg.arrays import Array, column_norms
from effop_cli.linalg.operators import Sparse
from effop_cli.linalg.ranking import best
from effop_cli.model.concept_space import ConceptSpace
from effop_cli.model.model import Model
from effop_cli.settings.solver import SolverSettings

# Tags are classes, each worth a group, when they are few and most documents carry just one.
_FEW_CLASSES = 20
_MOSTLY = 0.8
_LABEL_TAGS, _LABEL_TERMS = 2, 3


def doc_groups(
    model: Model, space: ConceptSpace, settings: SolverSettings, count: int | None
) -> Groups:
    name_order = model.text.catalogue.ids.places
    points, is_reached = space.doc_points()
    docs = np.flatnonzero(is_reached)
    docs = docs[np.argsort(name_order[docs])]  # so that the order of records changes nothing
    points = points[docs]
    points /= column_norms(points.T)[:, None]
    count = count and at_most(count, len(docs), "document", model.listener)
    guides, chosen_by = _guides(model, docs, settings, count)
    if guides is not None:
        labels = guided_k_means(points, guides, count or guides.shape[1])
    else:
        usual = int(np.clip(round(np.sqrt(len(docs) / 2)), 1, _FEW_CLASSES))
        labels = plain_k_means(points, count or usual, settings.seed)
    numbers = np.full(len(name_order), -1)
    numbers[docs] = by_size(labels, name_order[docs])
    if count and numbers.max() + 1 < count:
        model.listener.warning(f"The documents fall into only {numbers.max() + 1} clusters.")
    return Groups(numbers, AS_ASKED if count else chosen_by)


def doc_labels(model: Model, numbers: Array) -> list[str]:
    """Name each cluster by its commonest tags, and the terms that set it apart from the rest."""
    docs, tags, terms = np.flatnonzero(numbers >= 0), model.tags.matrix, model.text.vocabulary.terms
    members = sparse.csr_array(
        (np.ones(len(docs)), (docs, numbers[docs])), (len(numbers), numbers.max() + 1)
    )
    sums, carried = model.text.matrix.times(members), (tags.members @ members).tocsc()
    mean, labels = sums.sum(axis=1) / len(docs) * (members.shape[1] > 1), []
    for number, size in enumerate(members.sum(axis=0)):
        excess = sums[:, [number]].toarray()[:, 0] / size - mean
        words = [terms[term] for term in best(excess, _LABEL_TERMS)]
        counts = carried[:, [number]].toarray()[:, 0]
        common = [tags.names[t] for t in best(counts, _LABEL_TAGS) if 2 * counts[t] > counts.max()]
        labels.append((f"{' / '.join(common)}: " if common else "") + ", ".join(words))
    return labels


def _guides(
    model: Model, docs: Array, settings: SolverSettings, count: int | None
) -> tuple[Sparse | None, str]:
    """Return documents × groups: the tags themselves where they fit, or else their clusters."""
    members = model.tags.matrix.members[:, docs]
    sizes = np.diff(members.indptr)
    guides = members[(sizes > 0) & (sizes < len(docs))].T.tocsr()
    if guides.shape[1] < 2:
        return None, f"√(documents / 2), at most {_FEW_CLASSES}, as there are no tags to guide them"
    carried = np.diff(guides.indptr)
    are_classes = guides.shape[1] <= _FEW_CLASSES and (carried[carried > 0] == 1).mean() >= _MOSTLY
    if guides.shape[1] <= count if count else are_classes:
        return guides, "one for each tag"
    likeness = tag_likeness(model, settings)
    groups, tags = broad_tag_groups(likeness, count), likeness.operator.problem.tags
    kept = groups.numbers >= 0
    merged = sparse.csr_array(
        (np.ones(kept.sum()), (tags[kept], groups.numbers[kept])),
        (len(sizes), groups.numbers.max() + 1),
    )
    return (members.T @ merged).tocsr(), f"one for each cluster of tags, at {groups.chosen_by}"
