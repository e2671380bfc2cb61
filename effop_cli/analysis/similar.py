"""`similar`: the documents, terms or tags nearest to a query."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from effop_cli.effective.feshbach import Feshbach
from effop_cli.errors import InputError, UsageError, listed, unknown_name
from effop_cli.features.encoder.given_vectors import GivenVectors
from effop_cli.features.strings import Strings
from effop_cli.learning.neighbours import USUAL_TOP, Queries, neighbours
from effop_cli.linalg.arrays import Array, column_norms, reciprocal
from effop_cli.model.answer import answer
from effop_cli.model.concept_space import ConceptSpace, Targets, Texts
from effop_cli.model.model import Model
from effop_cli.model.new_documents import read_queries, weigh_queries
from effop_cli.results import Captions, Grouping, Layout, Result
from effop_cli.settings import StrPath
from effop_cli.settings.checks import refuse_given, require_choice, rows_wanted
from effop_cli.settings.choices import Find
from effop_cli.settings.solver import LsaOptions, SolverSettings, solver_settings

# The queries' names, their text, and their own numbers if they are in the corpus.
_Asked = tuple[Sequence[str], Texts, Array | None]


def similar(
    model: Model,
    *,
    text: str | None = None,
    doc: str | None = None,
    term: str | None = None,
    queries: StrPath | None = None,
    find: Find = "docs",
    top: int | None = None,
    new_vectors: GivenVectors | None = None,
    **options: Any,
) -> Result:
    """Find the documents, terms or tags that are nearest to a query.

    Give exactly one of `text`, `doc`, `term` and `queries`.

    Args:
        model: What `load` gave. If it has an encoder, a query matches by its meaning too.
        text: Any text to search for.
        doc: The id of a document of the corpus.
        term: One word of the corpus.
        queries: A .txt file with a query on each line, or a file of records.
        find: What to look for: 'docs', 'terms' or 'tags'.
        top: How many matches to give for each query (10); 0 is all.
        new_vectors: The vectors of `text` or `queries`, where the model has `vectors`.
        **options: `rank`, `tol` and `seed`, as for `lsa`.

    Returns:
        The columns query, match and similarity, which runs from -1 to 1.

    Example:
        >>> nearest = list(similar(load("corpus"), text="a flat tyre", top=3))
    """
    require_choice("find", find, Find)
    if [text, doc, term, queries].count(None) != 3:
        raise UsageError("Give exactly one of `text`, `doc`, `term` and `queries`.")
    if text is None and queries is None:
        refuse_given({"new_vectors": new_vectors}, ["new_vectors"], "to `doc` or `term`")
    settings = solver_settings(options, LsaOptions)
    model.text.require_terms()
    if term is not None:
        names, texts, own = _term_query(model, term)
    elif doc is not None:
        names, texts, own = _doc_query(model, doc)
    elif text is not None:
        names, texts, own = [text], weigh_queries(model, [text], new_vectors), None
    elif queries is not None:
        (names, texts), own = read_queries(model, queries, new_vectors), None
    _check_known(model, names, texts, is_single=queries is None)
    space, from_terms = ConceptSpace(model, settings), term is not None

    def points(span: slice) -> Array:
        if from_terms:
            return space.term_points(texts.words.indices)
        return space.text_points(texts[span])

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


def _term_query(model: Model, term: str) -> _Asked:
    if term.lower() in model.text.tokenizer.stop_words:
        raise InputError(f"{listed([term])} is a stop word, so it is no term of the corpus.")
    words = model.text.weigh_texts([term])
    if words.nnz != 1:
        advice = "It may be below `min_df`. For a phrase, use `text`."
        raise unknown_name("term", term, model.text.vocabulary.terms, advice)
    return [term], Texts(words), words.indices


def _doc_query(model: Model, name: str) -> _Asked:
    own = np.array([model.text.find_doc(name)])
    return [model.text.catalogue.ids[own[0]]], Texts.in_corpus(model, own), own


def _check_known(model: Model, names: Sequence[str], texts: Texts, is_single: bool) -> None:
    """A query that has nothing to go by is an error on its own, and a warning among others."""
    if unknown := [names[query] for query in np.flatnonzero(texts.is_blank).tolist()]:
        complaint = f"No word of the query {listed(unknown)} is a term of the corpus"
        if is_single:
            can_loosen = model.text.settings.min_df > 1 and not model.text.fitted
            advice = ", or `min_df=1` to keep rare ones" if can_loosen else ""
            raise InputError(f"{complaint}. Try other words{advice}.")
        model.listener.warning(f"{complaint}, so nothing matches.")


def _tags(
    model: Model, space: ConceptSpace, settings: SolverSettings, from_terms: bool
) -> tuple[Targets, Strings]:
    """A tag stands where its documents differ from the average one."""
    problem = Feshbach(replace(settings, rank=space.concepts.rank)).problem(model)
    vectors, metric = problem.partition.coupling.columns().T, space.metric(from_terms)
    lengths = column_norms((vectors * np.sqrt(metric)).T) * problem.has_evidence
    targets = Targets(lambda directions: vectors @ directions, reciprocal(lengths, np.nan), metric)
    return targets, Strings.of(problem.names)
