"""Read a shard into documents."""

from effop_cli.corpus.documents import Document, Unreadable
from effop_cli.corpus.findings import Findings
from effop_cli.corpus.formats import html, markdown, plain
from effop_cli.corpus.formats.interface import Reading, Shard
from effop_cli.settings.reading import TagSettings, TextSettings

_MARKUP = {"auto": None, "html": html.PAGE, "markdown": markdown.PAGE, "none": plain.VERBATIM}


def read_shard(
    shard: Shard, text: TextSettings, tags: TagSettings
) -> tuple[list[Document], Findings]:
    """Return the documents in order, and what else was met on the way."""
    reading = Reading(text, tags, _MARKUP[text.markup])
    documents: list[Document] = []
    for piece in shard:
        try:
            documents += piece.documents(reading)
        except Unreadable as error:
            reading.skip(error)
    return documents, reading.findings
