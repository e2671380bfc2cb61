"""`lsa`: concepts, neighbours and vectors."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from effop_cli.corpus.formats.memory import Corpus, as_source
from effop_cli.errors import listed
from effop_cli.features.encoder.given_vectors import GivenVectors
from effop_cli.features.strings import Strings
from effop_cli.learning.neighbours import USUAL_TOP, Queries, neighbours
from effop_cli.linalg.arrays import Array, spans
from effop_cli.linalg.ranking import best, best_in_rows
from effop_cli.model.answer import Stream, answer, cells
from effop_cli.model.concept_space import ConceptSpace, Texts
from effop_cli.model.model import Model
from effop_cli.model.new_documents import read_new
from effop_cli.results import Grouping, Layout, Result, Row, Themes
from effop_cli.settings.checks import refuse_given, require_choice, rows_wanted
from effop_cli.settings.choices import Show
from effop_cli.settings.solver import LsaOptions, solver_settings

_VECTORS_IN_A_BLOCK = 1024  # made into rows at once, as Python's numbers take much memory
_TERMS_IN_A_SAMPLE = 2000  # the strongest ones, among which are most of those shown
_ROUNDING = 1e-9  # a loading this close to the last one shown may tie with it
_CONCEPTS_IN_A_BLOCK = 16  # copied out of U at once, which bounds the memory
_LINES_SHOWN = 25  # about one screen
_TERMS_IN_A_PICTURE = 5


def lsa(
    model: Model,
    *,
    show: Show = "concepts",
    top: int | None = None,
    for_: Corpus | None = None,
    new_vectors: GivenVectors | None = None,
    **options: Any,
) -> Result:
    """Find the main themes of a corpus, its *concepts*, by latent semantic analysis.

    Args:
        model: What `load` gave. If it has an encoder or vectors, concepts take in meaning too.
        show: 'concepts' lists them. 'term-term', 'term-doc' and 'doc-doc' give the nearest
            neighbours of every term or document, and 'term-vectors' and 'doc-vectors' their
            coordinates.
        top: How many terms name a concept, or how many neighbours to give (10); 0 is all.
        for_: Another corpus, whose documents 'doc-vectors' places among these concepts.
        new_vectors: The vectors of `for_`, where the model has `vectors`.
        **options: `rank` is the number of concepts, `tol` their accuracy, and `seed` the
            random start.

    Returns:
        Concepts have the columns concept, singular_value, eigenvalue, share and terms.
        Neighbours have a, b and similarity. Vectors have term or doc, and then c1, c2 and so on.

    Example:
        >>> themes = [row["terms"] for row in lsa(load("corpus"), rank=5, top=3)]
    """
    for_ = None if for_ is None else as_source(for_)
    require_choice("show", show, Show)
    if show != "doc-vectors":
        refuse_given({"for_": for_}, ["for_"], "without `show='doc-vectors'`")
    if for_ is None:
        refuse_given({"new_vectors": new_vectors}, ["new_vectors"], "without `for_`")
    if show.endswith("vectors"):
        refuse_given({"top": top}, ["top"], "to vectors")
    space = ConceptSpace(model, solver_settings(options, LsaOptions))
    top = USUAL_TOP if top is None else top
    settings = space.settings | {"show": show}
    rows: list[Row] | Stream
    if show == "concepts":
        columns = ["concept", "singular_value", "eigenvalue", "share", "terms"]
        rows = _concepts(space, rows_wanted(top, len(space.loadings)))
        kept = f"{space.rank:,} concepts hold {sum(row[3] for row in rows):.0%} of the text."
        layout = Layout(
            title="Concepts",
            omit=("eigenvalue",),
            notes=(kept,),
            head=_LINES_SHOWN,
            picture=partial(_picture, rows, kept),
        )
    elif show.endswith("vectors"):
        columns = [show.removesuffix("-vectors"), *(f"c{i + 1}" for i in range(space.rank))]
        if for_ is not None:
            rows = _new_doc_vectors(model, space, for_, new_vectors)
        else:
            rows = _term_vectors(space) if show == "term-vectors" else _doc_vectors(space)
        layout = Layout(title=f"Vectors of {columns[0]}s", head=_LINES_SHOWN)
    else:
        columns, rows = ["a", "b", "similarity"], _neighbours(model, space, show, top)
        grouping = Grouping("a", "b", "similarity", "b, by similarity")
        layout = Layout(title=f"Neighbours, {show}", grouping=grouping)
    settings |= {"top": top, "for": for_ and str(for_)}
    return answer(model, "lsa", columns, rows, layout, settings, space.summary)


def _concepts(space: ConceptSpace, top: int) -> list[Row]:
    terms, total = space.text.vocabulary.terms, float((space.block.doc_lengths**2).sum())
    top = min(top or len(terms), len(terms))
    leading = _leading_terms(space.loadings, top)
    rows: list[Row] = []
    for span in spans(space.rank, _CONCEPTS_IN_A_BLOCK):
        strongest = leading[best_in_rows(space.loadings[leading, span].T.copy(), top)]
        for sigma, chosen in zip(space.singular_values[span].tolist(), strongest, strict=True):
            names = [terms[term] for term in chosen]
            rows.append((len(rows) + 1, sigma, sigma**2, sigma**2 / total, names))
    return rows


def _leading_terms(loadings: Array, top: int) -> Array:
    """Return some terms that include the `top` of every concept. Most are weak in all of them."""
    peaks = loadings.max(axis=1)
    sample = loadings[best(peaks, top + _TERMS_IN_A_SAMPLE)]
    weakest = np.partition(sample, -top, axis=0)[-top].min()
    return np.flatnonzero(peaks >= weakest - _ROUNDING)


def _picture(concepts: list[Row], note: str) -> Themes:
    names = [", ".join(terms[:_TERMS_IN_A_PICTURE]) for *_, terms in concepts]
    return Themes(names, [sigma for _, sigma, *_ in concepts], "singular value", note=note)


def _term_vectors(space: ConceptSpace) -> Stream:
    terms = space.text.vocabulary.terms
    return _named(terms, lambda: map(space.term_vectors, spans(len(terms), _VECTORS_IN_A_BLOCK)))


def _doc_vectors(space: ConceptSpace) -> Stream:
    return _named(space.text.catalogue.ids, space.doc_vectors)


def _new_doc_vectors(
    model: Model, space: ConceptSpace, corpus: Corpus, vectors: GivenVectors | None
) -> Stream:
    new = read_new(model, corpus, vectors=vectors)
    texts = Texts(new.rows, new.vectors)
    if unknown := [new.ids[doc] for doc in np.flatnonzero(texts.is_blank)]:
        model.listener.warning(
            f"No word of {listed(unknown)} is a term of the corpus, so the vector is all zeros."
        )

    def parts() -> Iterable[Array]:
        return (space.fold_in(texts[span]) for span in spans(len(new.ids), _VECTORS_IN_A_BLOCK))

    return _named(Strings.of(new.ids), parts)


def _named(names: Strings, parts: Callable[[], Iterable[Array]]) -> Stream:
    def blocks() -> Iterator[list[Row]]:
        name = iter(names)
        for part in parts():
            for span in spans(len(part), _VECTORS_IN_A_BLOCK):
                yield [(next(name), *vector) for vector in cells(part[span])]

    return blocks, len(names)


def _neighbours(model: Model, space: ConceptSpace, show: Show, top: int) -> Stream:
    terms, docs = model.text.vocabulary.terms, model.text.catalogue.ids

    def doc_points(span: slice) -> Array:
        return space.text_points(Texts.in_corpus(model, np.arange(span.start, span.stop)))

    if show == "term-term":
        queries = Queries(terms, space.term_points, np.arange(len(terms)))
        targets, names = space.terms(from_terms=True), terms
    elif show == "term-doc":
        queries, targets, names = Queries(terms, space.term_points), space.docs(True), docs
    else:
        queries = Queries(docs, doc_points, np.arange(len(docs)))
        targets, names = space.docs(from_terms=False), docs
    return neighbours(queries, targets, names, rows_wanted(top, len(names)), model.listener)
