"""`effective_operator` on any symmetric matrix, and what the mathematics guarantees of it."""

import inspect
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

from effop_cli import NumericalError, UsageError, effective_operator
from reference import assert_close, eigenpairs, mediated

SEEDS = st.integers(0, 10**6)


def symmetric(seed, size=12):
    half = np.random.default_rng(seed).standard_normal((size, size))
    return half + half.T


def test_a_hand_calculation():
    """For [[2, 1], [1, 2]], X(λ) = 2 + 1 / (λ − 2), and the eigenvalues are 3 and 1."""
    assert effective_operator([[2, 1], [1, 2]], [0], lambda_=4).effective.item() == pytest.approx(
        2.5
    )
    assert effective_operator([[2, 1], [1, 2]], [0]).effective.item() == pytest.approx(3)
    assert effective_operator([[2, 1], [1, 2]], [1], lambda_index=2).lambda_ == pytest.approx(1)


@pytest.mark.parametrize(
    "form", [np.asarray, sparse.csr_array, sparse.coo_matrix, aslinearoperator]
)
def test_every_form_of_matrix_and_any_visible_indices(form):
    G, visible = symmetric(0), [9, 2, 5]
    order = visible + [i for i in range(12) if i not in visible]
    found = effective_operator(form(G), visible, lambda_=0.4)
    assert_close(found.direct, G[np.ix_(visible, visible)])
    assert_close(found.mediated, mediated(G[np.ix_(order, order)], 3, 0.4))


@pytest.mark.parametrize("where", [1.5, -1.5, 0.1])
def test_a_large_indefinite_matrix(where, as_if_large):
    half = sparse.random_array((400, 400), density=0.03, random_state=0)
    G = (half + half.T).toarray()
    shift = where * np.abs(G).sum(axis=1).max()
    found = effective_operator(sparse.csr_array(G), range(4), lambda_=shift)
    assert_close(found.mediated, mediated(G, 4, shift), 1e-7)


@given(SEEDS, st.sampled_from(["bloch", "des-cloizeaux"]))
def test_constructions_free_of_lambda_have_the_top_eigenvalues(seed, method):
    G = symmetric(seed)
    H = effective_operator(G, [0, 3, 4], method=method).effective
    assert_close(np.sort(np.linalg.eigvals(H).real)[::-1], eigenpairs(G)[0][:3])


@given(SEEDS)
def test_with_no_coupling_the_operator_is_the_visible_block(seed):
    G = symmetric(seed)
    G[:4, 4:], G[4:, :4] = 0, 0
    assert_close(effective_operator(G, range(4), lambda_=0.5).effective, G[:4, :4])


@given(SEEDS, st.integers(4, 11), st.floats(-30, 30))
def test_hiding_in_two_steps_equals_hiding_in_one(seed, first, shift):
    G = symmetric(seed)
    halfway = effective_operator(G, range(first), lambda_=shift).effective
    found = effective_operator(halfway, range(3), lambda_=shift).effective
    assert_close(found, G[:3, :3] + mediated(G, 3, shift), 1e-7)


def test_a_tie_at_the_cut_is_reported():
    with pytest.warns(UserWarning, match="repeated"):
        effective_operator(3 * np.eye(3) - 1, [0], method="des-cloizeaux")


def test_a_pole_is_refused():
    with pytest.raises(NumericalError, match="damping"):
        effective_operator([[2, 1], [1, 2]], [0], lambda_=2)


@pytest.mark.parametrize(
    ("matrix", "visible", "cause"),
    [
        (np.ones((2, 3)), [0], "square"),
        ([[1, 2], [3, 4]], [0], "symmetric"),
        ([[1, np.nan], [np.nan, 1]], [0], "finite"),
        (np.eye(3), [], "at least one"),
        (np.eye(3), [0, 0], "distinct"),
        (np.eye(3), [3], "from 0 to 2"),
        (np.eye(3), [0.5], "integer"),
    ],
)
def test_bad_arguments(matrix, visible, cause):
    with pytest.raises(UsageError, match=cause):
        effective_operator(matrix, visible)


@pytest.mark.parametrize("options", [{"lambda_": 1}, {"method": "bloch"}])
def test_advice_names_only_keywords_that_the_function_has(options):
    with pytest.raises(NumericalError) as refused:
        effective_operator(np.diag([0.5, 1]), [0], **options)
    advised = set(re.findall(r"`(\w+)", str(refused.value)))
    assert advised
    assert advised <= set(inspect.signature(effective_operator).parameters)
