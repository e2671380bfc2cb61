"""One contract for the eigensolver, dense and iterative, and for the linear solver."""

import numpy as np
import pytest
from scipy import sparse

from effop_cli import NumericalError
from effop_cli.linalg import limits
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.conjugate_gradients import solve_definite
from effop_cli.linalg.eigenpairs import top_eigenpairs
from effop_cli.linalg.operators import block_operator, ignore_progress
from effop_cli.linalg.solver_choice import gram_eigenpairs
from effop_cli.linalg.squared import squared_eigenpairs
from reference import assert_close

SPECTRA = {
    "like text": lambda i: 1 / np.sqrt(1 + i),
    "one far above the rest": lambda i: np.where(i == 0, 3000, 1 / np.sqrt(1 + i)),
    "steep": lambda i: 0.8**i,
    "flat": lambda i: 2 - i / len(i),
    "repeated more often than a block is wide": lambda i: np.where(i < 25, 2, 1 / (1 + i)),
    "identity": lambda i: np.ones(len(i)),
    "of low rank": lambda i: np.maximum(10 - i, 0),
    "larger below zero": lambda i: 5 - i / 10,
}


def with_spectrum(values):
    basis = np.linalg.qr(np.random.default_rng(1).standard_normal((len(values),) * 2))[0]
    return basis * values @ basis.T


def operator_of(matrix, products=None):
    def product(block):
        if products is not None:
            products.append(block.shape[1])
        return (matrix @ block).astype(block.dtype)

    return block_operator(matrix.shape, product)


@pytest.mark.parametrize("tol", [1e-3, 1e-9])
@pytest.mark.parametrize("size", [80, 700])
@pytest.mark.parametrize("name", SPECTRA)
def test_eigenpairs_are_right_to_their_tolerance(name, size, tol):
    spectrum = SPECTRA[name](np.arange(size)).astype(float)
    matrix = with_spectrum(spectrum)
    pairs = top_eigenpairs(operator_of(matrix), 30, tol, seed=0)
    allowed = 1.1 * tol * np.abs(spectrum[:30]) + 1e-12 * np.abs(spectrum).max()
    assert (np.abs(pairs.values - spectrum[:30]) <= allowed).all()
    residuals = np.linalg.norm(matrix @ pairs.vectors - pairs.vectors * pairs.values, axis=0)
    assert (residuals <= allowed).all()
    assert_close(pairs.vectors.T @ pairs.vectors, np.eye(30), tol)


@pytest.mark.parametrize("tol", [1e-3, 1e-9])
@pytest.mark.parametrize("overestimate", [0.5, 1, 3])
@pytest.mark.parametrize("name", list(SPECTRA)[:-1])
def test_a_gram_matrix_is_squared_only_where_that_is_right(name, overestimate, tol, monkeypatch):
    monkeypatch.setattr(limits, "SQUARED_PAIRS", 30)
    spectrum = SPECTRA[name](np.arange(500)).astype(float)
    operator = operator_of(sparse.diags_array(spectrum))
    pairs = gram_eigenpairs(operator, overestimate * spectrum, 30, tol, 0, ignore_progress)
    allowed = 1.1 * tol * spectrum[:30] + 1e-12 * spectrum.max()
    assert (np.abs(pairs.values - spectrum[:30]) <= allowed).all()
    residuals = np.linalg.norm((spectrum[:, None] - pairs.values) * pairs.vectors, axis=0)
    assert (residuals <= allowed).all()


def test_squaring_serves_a_spectrum_like_that_of_text():
    spectrum = SPECTRA["like text"](np.arange(700))
    operator = operator_of(with_spectrum(spectrum))
    pairs = squared_eigenpairs(operator, spectrum, 60, 1e-3, 0, ignore_progress)
    assert_close(pairs.values, spectrum[:60], 1e-5)


def test_signs_do_not_depend_on_the_seed():
    operator = operator_of(with_spectrum(1 / (1 + np.arange(500))))
    first, second = (top_eigenpairs(operator, 10, 1e-9, seed).vectors for seed in (0, 1))
    assert_close(first, second, 1e-6)


def test_an_eigenpair_costs_a_few_products():
    products, matrix = [], sparse.diags_array(1 / np.sqrt(1 + np.arange(5000)))
    pairs = top_eigenpairs(operator_of(matrix, products), 200, 1e-3, seed=0)
    assert_close(pairs.values, matrix.diagonal()[:200], 1e-5)
    assert sum(products) <= 4 * 200


def test_conjugate_gradients_solve_each_column():
    matrix = with_spectrum(np.linspace(1, 50, 60))
    rhs = np.random.default_rng(0).standard_normal((60, 3)) * [1e-6, 0, 1e6]
    solution, residual = solve_definite(lambda x: matrix @ x, rhs, 1e-10)
    for found, expected in zip(solution.T, np.linalg.solve(matrix, rhs).T, strict=True):
        assert_close(found, expected)
    assert residual <= 1e-10


def test_an_indefinite_system_fails_loudly():
    with pytest.raises(NumericalError, match="residual"):
        solve_definite(lambda x: np.diag([1.0, -1.0]) @ x, np.ones((2, 1)), 1e-9)


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
def test_a_centred_matrix_acts_as_its_dense_twin(form):
    rng = np.random.default_rng(0)
    base = rng.random((50, 70)) * (rng.random((50, 70)) < np.linspace(0, 0.3, 50)[:, None])
    left, right = rng.random(50), rng.random(70)
    centred, dense = CentredMatrix(form(base), left, right), base - np.outer(left, right)
    assert_close(centred.times(np.eye(70)), dense)
    assert_close(centred.transposed_times(np.eye(50)), dense.T)
    assert_close(centred.column_squares(), (dense**2).sum(axis=0))
