"""`similar`: the documents, terms or tags nearest to a query."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from effop_cli.effective.feshbach import Feshbach
from effop_cli.errors import InputError, UsageError, listed, unknown_name
from effop_cli.features.strings import Strings
from effop_cli.learning.neighbours import USUAL_TOP, Queries, neighbours
from effop_cli.linalg.arrays import Array, column_norms, reciprocal
from effop_cli.linalg.operators import Sparse
from effop_cli.model.answer import answer
from effop_cli.model.concept_space import ConceptSpace, Targets
from effop_cli.model.model import Model
from effop_cli.model.new_documents import read_queries
from effop_cli.results import Captions, Grouping, Layout, Result
from effop_cli.settings import StrPath
from effop_cli.settings.checks import require_choice, rows_wanted
from effop_cli.settings.choices import Find
from effop_cli.settings.solver import LsaOptions, SolverSettings, solver_settings


def similar(
    model: Model,
    *,
    text: str | None = None,
    doc: str | None = None,
    term: str | None = None,
    queries: StrPath | None = None,
    find: Find = "docs",
    top: int | None = None,
    **options: Any,
) -> Result:
    """Match one of: some `text`, a `doc` of the corpus, a `term`, or a file of `queries`."""
    require_choice("find", find, Find)
    if [text, doc, term, queries].count(None) != 3:
        raise UsageError("Give exactly one of `text`, `doc`, `term` and `queries`.")
    settings = solver_settings(options, LsaOptions)
    model.text.require_terms()
    names, rows, own = _queries(model, text, doc, term, queries)
    space, from_terms = ConceptSpace(model, settings), term is not None

    def points(span: slice) -> Array:
        return space.term_points(rows.indices) if from_terms else space.text_points(rows[span])

    if queries is None and not points(slice(1)).any():
        model.listener.warning(f"The concepts do not reach {listed(names)}. Try a larger `rank`.")
    if find == "docs":
        targets, matches = space.docs(from_terms), model.text.catalogue.ids
    elif find == "terms":
        targets, matches = space.terms(from_terms), model.text.vocabulary.terms
    else:
        targets, matches = _tags(model, space, settings, from_terms)
    asked = Queries(names, points, own if find == ("terms" if from_terms else "docs") else None)
    top = USUAL_TOP if top is None else top
    found = neighbours(asked, targets, matches, rows_wanted(top, len(matches)), model.listener)
    if queries is None:
        titles = Captions("title", "match", model.text.title_of) if find == "docs" else None
        layout = Layout(
            title=f"Nearest {find} to {listed(names)}", captions=titles, omit=("query",)
        )
    else:
        layout = Layout(
            title=f"Nearest {find}", grouping=Grouping("query", "match", "similarity", find)
        )
    chosen = space.settings | {"find": find, "top": top}
    columns = ["query", "match", "similarity"]
    return answer(model, "similar", columns, found, layout, chosen, space.summary)


def _queries(
    model: Model, text: str | None, doc: str | None, term: str | None, queries: StrPath | None
) -> tuple[Sequence[str], Sparse, Array | None]:
    """Return the queries' names, their weighted text, and their own index where they have one."""
    own = None
    if queries is not None:
        names, rows = read_queries(model, queries)
    elif doc is not None:
        own = np.array([model.text.find_doc(doc)])
        names, rows = [model.text.catalogue.ids[own[0]]], model.text.matrix.documents(own)
    else:
        names = [text or term or ""]
        rows = model.text.weigh_texts(names)
    if term is not None:
        if term.lower() in model.text.tokenizer.stop_words:
            raise InputError(f"{listed([term])} is a stop word, so it is no term of the corpus.")
        if rows.nnz != 1:
            advice = "It may be below `min_df`. For a phrase, use `text`."
            raise unknown_name("term", term, model.text.vocabulary.terms, advice)
        own = rows.indices
    unknown = [names[query] for query in np.flatnonzero(np.diff(rows.indptr) == 0).tolist()]
    if unknown:
        complaint = f"No word of the query {listed(unknown)} is a term of the corpus"
        if queries is None:
            can_loosen = model.text.settings.min_df > 1 and not model.text.fitted
            advice = ", or `min_df=1` to keep rare ones" if can_loosen else ""
            raise InputError(f"{complaint}. Try other words{advice}.")
        model.listener.warning(f"{complaint}, so nothing matches.")
    return names, rows, own


def _tags(
    model: Model, space: ConceptSpace, settings: SolverSettings, from_terms: bool
) -> tuple[Targets, Strings]:
    """A tag stands where its documents differ from the average one."""
    problem = Feshbach(replace(settings, rank=space.concepts.rank)).problem(model)
    vectors, metric = problem.partition.coupling.columns().T, space.metric(from_terms)
    lengths = column_norms((vectors * np.sqrt(metric)).T) * problem.has_evidence
    targets = Targets(lambda directions: vectors @ directions, reciprocal(lengths, np.nan), metric)
    return targets, Strings.of(problem.names)
