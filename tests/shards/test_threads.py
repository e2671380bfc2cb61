"""`jobs` bounds the threads of BLAS and OpenMP while a model is open, and no longer."""

import gc
import subprocess
import sys

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import effop_cli
from command import HOME


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.fixture
def four_threads():
    import scipy.linalg  # noqa: F401

    gc.collect()  # ends the models that other tests left open
    with threadpool_limits(4, "blas"):
        yield


def test_the_tightest_open_model_sets_the_bound(four_threads):
    first, second = effop_cli.load(HOME, jobs=1), effop_cli.load(HOME, jobs=3)
    assert blas_threads() == {1}
    first.close()
    first.close()
    assert blas_threads() == {3}
    second.close()
    assert blas_threads() == {4}


def test_the_bound_ends_with_a_model_that_is_dropped_or_fails_to_load(four_threads):
    effop_cli.load(HOME, jobs=1)
    gc.collect()
    assert blas_threads() == {4}
    with pytest.raises(effop_cli.InputError):
        effop_cli.load("absent", jobs=1)
    assert blas_threads() == {4}


def test_libraries_that_load_late_are_bounded_too(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    script = """
from threadpoolctl import threadpool_info
from effop_cli.shards.local import LocalBackend
from effop_cli.threads import renew_thread_bounds

backend = LocalBackend(jobs=1)
import numpy, scipy.linalg
print({each["num_threads"] for each in threadpool_info()})
import sklearn
renew_thread_bounds()
print({each["num_threads"] for each in threadpool_info()})
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"{1}", b"{1}"]
