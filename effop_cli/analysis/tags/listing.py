"""`list_tags`: the tags as the rules left them."""

from collections.abc import Sequence

import numpy as np

from effop_cli.model.answer import answer
from effop_cli.model.model import Model
from effop_cli.results import Layout, Result, Row
from effop_cli.settings.checks import as_tuple


def list_tags(model: Model, *, tag: Sequence[str] = ()) -> Result:
    """List the tags as effop read them, or the documents that carry some of them.

    Parameters
    ----------
    model
        What `load` returned.
    tag
        The tags whose documents to list.

    Returns
    -------
    Result
        Rows of `tag, docs, spellings`, commonest first. With `tag`, there is a row for each
        document, which adds `doc, title`.

    Examples
    --------
    >>> model = effop_cli.load("corpus/")
    >>> [(row["tag"], row["docs"]) for row in effop_cli.list_tags(model)][:2]
    [('bike', 10), ('sourdough', 9)]
    """
    matrix, catalogue, asked = model.require_tags(), model.text.catalogue, as_tuple(tag)
    columns = ["tag", "docs", "spellings"]

    def heading(number: int) -> Row:
        return matrix.names[number], int(matrix.counts[number]), matrix.spellings[number]

    if asked:
        columns += ["doc", "title"]
        layout = Layout(title="Tagged documents", omit=("docs", "spellings"), head=200)
        rows = [
            (*heading(number), catalogue.ids[doc], catalogue.titles[doc])
            for number in dict.fromkeys(map(matrix.find, asked))
            for doc in matrix.docs_of(number)
        ]
    else:
        layout = Layout(title="Tags", head=200)
        rows = [heading(number) for number in np.argsort(-matrix.counts, kind="stable")]
    return answer(model, "tags", columns, rows, layout, {"list": True, "tag": list(asked)}, {})
