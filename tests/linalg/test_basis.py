"""A basis in tiles, against the same vectors as one matrix."""

import numpy as np
import pytest

from effop_cli.linalg.basis import Basis
from reference import assert_close


@pytest.mark.parametrize(("dtype", "tol"), [(np.float32, 1e-5), (np.float64, 1e-13)])
@pytest.mark.parametrize("width", [4, 16])
def test_a_basis_grows_past_its_room_and_projects_across_tiles(dtype, tol, width):
    rng = np.random.default_rng(width)
    vectors = np.linalg.qr(rng.standard_normal((9001, 3 * width)))[0]
    basis = Basis(width, len(vectors), dtype)
    for block in np.split(vectors, 3, axis=1):
        basis.append(np.ascontiguousarray(block, dtype))

    given = rng.standard_normal((len(vectors), width))
    block, last = given.astype(dtype), vectors[:, width:]
    assert_close(basis.project_out(block, slice(-2 * width, None)), last.T @ given, tol)
    assert_close(block, given - last @ (last.T @ given), tol)

    weights = rng.standard_normal((3 * width, 5))
    assert_close(basis.combined(weights.astype(dtype)), vectors @ weights, tol)
