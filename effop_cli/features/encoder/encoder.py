"""Turn texts into unit vectors, running the network only on those that it has never seen."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec

import numpy as np

from effop_cli.errors import counted, missing_extra
from effop_cli.features.encoder.cache import VectorCache, content_key
from effop_cli.features.encoder.hub import encoder_folder
from effop_cli.features.encoder.model_files import ModelFiles
from effop_cli.features.encoder.network import Network
from effop_cli.linalg.arrays import Array
from effop_cli.results import Listener
from effop_cli.threads import Threads

_LIBRARIES = ("huggingface_hub", "onnxruntime", "platformdirs", "tokenizers")
_TEXTS_BETWEEN_SAVES = 64  # a second or two of work, which is all that an interruption loses
_TEXTS_QUEUED_FOR_A_CORE = 8  # so that one long text does not leave the other cores idle
_TEXTS_WORTH_A_NOTICE = 200  # several seconds of work


class Encoder:
    """`name` is 'english', a name on the Hugging Face Hub, or a folder."""

    def __init__(self, name: str, cores: int, listener: Listener) -> None:
        if not all(map(find_spec, _LIBRARIES)):
            raise missing_extra("`encoder`", "encoder")
        self._files = ModelFiles.in_folder(encoder_folder(name, listener), name, listener)
        self._cores, self._listener = cores, listener
        self.fingerprint = self._files.fingerprint
        self._cache = VectorCache(self.fingerprint, listener)

    def serves(self, fingerprint: str | None) -> bool:
        """Whether this is a saved model's encoder. If so, it will encode as it did for that."""
        if fingerprint == self.fingerprint:
            return True
        if fingerprint != self._files.as_in_version_0_2().fingerprint:
            return False
        self._files = replace(self._files, pools_itself=False)
        self._cache = VectorCache(self._files.fingerprint, self._listener)
        return True

    def encode(self, texts: Iterable[str]) -> Array:
        """Return (texts, dimensions) in single precision. An empty text has a row of zeros."""
        keys, distinct = [], {}
        for text in map(_plain, texts):
            keys.append(content_key(text))
            distinct[keys[-1]] = text
        distinct.setdefault(content_key(""), "")  # gives the width, even if there is no text
        vectors = self._cache.get(list(distinct))
        if new := {key: text for key, text in distinct.items() if key not in vectors}:
            vectors |= self._encode_new(new)
        vectors[content_key("")] = blank = np.zeros_like(vectors[content_key("")])
        return np.array([vectors[key] for key in keys], np.float32).reshape(-1, len(blank))

    def _encode_new(self, texts: Mapping[bytes, str]) -> dict[bytes, Array]:
        network = self._network
        if len(texts) >= _TEXTS_WORTH_A_NOTICE:
            amount = counted(sum(map(bool, texts.values())), "new text")
            self._listener.notice(f"Encoding {amount}. Their vectors are kept for later runs.")
        vectors, unsaved = {}, {}
        threads, queued = Threads(self._cores), self._cores * _TEXTS_QUEUED_FOR_A_CORE
        try:
            encoded = threads.map(network.vector, texts.values(), queued)
            for key, vector in zip(texts, encoded, strict=True):
                vectors[key] = unsaved[key] = vector
                if len(unsaved) == _TEXTS_BETWEEN_SAVES:
                    self._cache.put(unsaved)
                    unsaved.clear()
                self._listener.progress("Encoding", len(vectors), len(texts))
        finally:
            threads.close()
            self._cache.put(unsaved)
        return vectors

    @cached_property
    def _network(self) -> Network:
        return Network(self._files)


def _plain(text: str) -> str:
    """Give one form to texts that differ only in spacing, line ends or how accents are stored."""
    return unicodedata.normalize("NFC", " ".join(text.split()).encode(errors="replace").decode())
