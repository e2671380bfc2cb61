"""`lsa`: concepts, neighbours and vectors."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from effop_cli.features.strings import Strings
from effop_cli.learning.neighbours import USUAL_TOP, Queries, neighbours
from effop_cli.linalg.arrays import Array, spans
from effop_cli.linalg.ranking import best
from effop_cli.model.answer import Stream, answer, cells
from effop_cli.model.concept_space import ConceptSpace
from effop_cli.model.model import Model
from effop_cli.model.new_documents import read_new
from effop_cli.results import Grouping, Layout, Result, Row
from effop_cli.settings import StrPath
from effop_cli.settings.checks import refuse_given, require_choice, rows_wanted
from effop_cli.settings.choices import Show
from effop_cli.settings.solver import LsaOptions, solver_settings

_VECTORS_IN_A_BLOCK = 1024  # made into rows at once, as Python's numbers take much memory
_CONCEPTS_IN_A_BLOCK = 16  # copied out of U at once, so that each is read in order
_LINES_SHOWN = 25  # about one screen


def lsa(
    model: Model,
    *,
    show: Show = "concepts",
    top: int | None = None,
    for_: StrPath | None = None,
    **options: Any,
) -> Result:
    """Run latent semantic analysis. `for_` is another corpus, folded in for `doc-vectors`."""
    require_choice("show", show, Show)
    if show != "doc-vectors":
        refuse_given({"for_": for_}, ["for_"], "without `show='doc-vectors'`")
    if show.endswith("vectors"):
        refuse_given({"top": top}, ["top"], "to vectors")
    space = ConceptSpace(model, solver_settings(options, LsaOptions))
    top = USUAL_TOP if top is None else top
    settings = space.settings | {"show": show}
    rows: list[Row] | Stream
    if show == "concepts":
        columns = ["concept", "singular_value", "eigenvalue", "share", "terms"]
        rows = _concepts(space, rows_wanted(top, len(space.vectors)))
        kept = f"{space.rank:,} concepts hold {sum(row[3] for row in rows):.0%} of the text."
        layout = Layout(title="Concepts", omit=("eigenvalue",), notes=(kept,), head=_LINES_SHOWN)
    elif show.endswith("vectors"):
        columns = [show.removesuffix("-vectors"), *(f"c{i + 1}" for i in range(space.rank))]
        rows = _vectors(model, space, columns[0], for_)
        layout = Layout(title=f"Vectors of {columns[0]}s", head=_LINES_SHOWN)
    else:
        columns, rows = ["a", "b", "similarity"], _neighbours(model, space, show, top)
        grouping = Grouping("a", "b", "similarity", "b, by similarity")
        layout = Layout(title=f"Neighbours, {show}", grouping=grouping)
    settings |= {"top": top, "for": for_ and os.fspath(for_)}
    return answer(model, "lsa", columns, rows, layout, settings, space.summary)


def _concepts(space: ConceptSpace, top: int) -> list[Row]:
    terms, total = space.text.vocabulary.terms, float((space.text.matrix.doc_lengths**2).sum())
    rows: list[Row] = []
    for span in spans(space.rank, _CONCEPTS_IN_A_BLOCK):
        loadings = space.vectors[:, span].copy().T
        for sigma, column in zip(space.singular_values[span].tolist(), loadings, strict=True):
            names = [terms[term] for term in best(column, top)]
            rows.append((len(rows) + 1, sigma, sigma**2, sigma**2 / total, names))
    return rows


def _vectors(model: Model, space: ConceptSpace, kind: str, new_corpus: StrPath | None) -> Stream:
    new = read_new(model, new_corpus) if new_corpus else None
    known = model.text.vocabulary.terms if kind == "term" else model.text.catalogue.ids
    names = Strings.of(new.ids) if new else known

    def parts() -> Iterable[Array]:
        pieces = spans(len(names), _VECTORS_IN_A_BLOCK)
        if new:
            return (space.fold_in(new.rows[span]) for span in pieces)
        if kind == "term":
            return map(space.term_vectors, pieces)
        return model.text.matrix.projections(space.vectors)

    def blocks() -> Iterator[list[Row]]:
        name = iter(names)
        for part in parts():
            for span in spans(len(part), _VECTORS_IN_A_BLOCK):
                yield [(next(name), *vector) for vector in cells(part[span])]

    return blocks, len(names)


def _neighbours(model: Model, space: ConceptSpace, show: Show, top: int) -> Stream:
    terms, docs = model.text.vocabulary.terms, model.text.catalogue.ids

    def doc_points(span: slice) -> Array:
        return space.text_points(model.text.matrix.documents(np.arange(span.start, span.stop)))

    if show == "term-term":
        queries = Queries(terms, space.term_points, np.arange(len(terms)))
        targets, names = space.terms(from_terms=True), terms
    elif show == "term-doc":
        queries, targets, names = Queries(terms, space.term_points), space.docs(True), docs
    else:
        queries = Queries(docs, doc_points, np.arange(len(docs)))
        targets, names = space.docs(from_terms=False), docs
    return neighbours(queries, targets, names, rows_wanted(top, len(names)), model.listener)
