"""Read a corpus and no more, which is many times faster than running a command on it."""

from typing import NamedTuple

from effop_cli.corpus.formats.memory import as_source
from effop_cli.features.corpus_scan import scan_corpus
from effop_cli.features.tokens import Tokenizer
from effop_cli.results import Listener
from effop_cli.settings.declaration import updated
from effop_cli.settings.reading import TagSettings, TextSettings
from effop_cli.shards.local import LocalBackend


class Remarks(Listener):
    def __init__(self):
        self.said = []

    def notice(self, message):
        self.said.append(message)

    warning = notice


class Read(NamedTuple):
    tags: dict
    words: set
    said: str


def read(corpus="corpus", **options):
    """Return the tags under each id, all the words, and the notices and warnings."""
    text, tags = updated(TextSettings(), options), updated(TagSettings(), options)
    remarks = Remarks()
    scan = scan_corpus(
        [as_source(corpus)], text, tags, Tokenizer.of(text), LocalBackend(1), remarks
    )
    ids = list(scan.catalogue.ids)
    found = {doc_id: set() for doc_id in ids}
    for doc, label in zip(scan.tags.docs, scan.tags.labels, strict=True):
        found[ids[doc]] |= {scan.tags.spellings[label]} - {""}
    shards = scan.shards.map(getattr, "counts")
    words = {counts.terms[column] for counts in shards for column in counts.columns}
    return Read(found, words, "\n".join(remarks.said))
