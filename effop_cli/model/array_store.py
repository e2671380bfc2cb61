"""Named arrays in a folder of .npy files, each with a checksum, mapped into memory."""

import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from effop_cli.features.strings import Strings
from effop_cli.linalg.arrays import Array


class ArrayWriter:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self._folder = folder
        self.checksums: dict[str, int] = {}

    def put(self, name: str, array: Array) -> None:
        array = np.asarray(array, order="C")
        # As np.save does, whose own error would not say that a disk is full.
        with (self._folder / f"{name}.npy").open("wb") as stream:
            npy.write_array_header_1_0(stream, npy.header_data_from_array_1_0(array))
            stream.write(_bytes_of(array))
        self.checksums[name] = _checksum(array)

    def put_strings(self, name: str, strings: Strings) -> None:
        self.put(f"{name}-utf8", strings.data)
        self.put(f"{name}-bounds", strings.bounds)


class ArrayReader:
    """Raises `OSError`, `EOFError`, `KeyError` or `ValueError` for an array that is not intact."""

    def __init__(self, folder: Path, checksums: Mapping[str, int]) -> None:
        self._folder, self._checksums = folder, checksums

    def __contains__(self, name: str) -> bool:
        return name in self._checksums

    def get(self, name: str) -> Array:
        array = np.asarray(np.load(self._folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))
        if _checksum(array) != self._checksums[name]:
            raise ValueError(f"{name}.npy has changed")
        return array

    def get_strings(self, name: str) -> Strings:
        return Strings(self.get(f"{name}-utf8"), self.get(f"{name}-bounds"))


def _checksum(array: Array) -> int:
    header = zlib.crc32(f"{array.dtype.str}{array.shape}".encode())
    return zlib.crc32(_bytes_of(array), header)


def _bytes_of(array: Array) -> memoryview:
    return array.reshape(-1).view(np.uint8).data
