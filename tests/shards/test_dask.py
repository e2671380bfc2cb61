"""The same shards on a Dask cluster, on loopback."""

import json
import socket
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

import effop_cli
from command import HOME, column, error, run, write
from effop_cli.shards.dask import DaskBackend
from effop_cli.shards.dask_cluster import Parcel
from reference import assert_close, density, eigenpairs, large_corpus, matrix_of, mediated

distributed = pytest.importorskip("distributed")


class LoopbackCluster:
    def __init__(self, card):
        self.card, self.processes = card, []

    def start(self, *arguments):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", str(self.card)]
        common += ["--dashboard-address", "127.0.0.1:0"]
        program = [sys.executable, "-m", "dask", *arguments, *common]
        self.processes.append(subprocess.Popen(program, stderr=subprocess.DEVNULL, cwd="/"))

    @property
    def workers(self):
        return [process for process in self.processes[1:] if process.poll() is None]


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    shared = LoopbackCluster(tmp_path_factory.mktemp("dask") / "scheduler.json")
    shared.start("scheduler", "--port", "0")
    yield shared
    for process in shared.processes:
        process.kill()
        process.wait()


@pytest.fixture
def cluster(shared_cluster):
    """Return the scheduler's address and two workers, in place of any that a test has stopped."""
    for _ in range(2 - len(shared_cluster.workers)):
        shared_cluster.start("worker", "--nthreads", "1", "--no-nanny")
    with distributed.Client(
        scheduler_file=str(shared_cluster.card), set_as_default=False
    ) as client:
        client.wait_for_workers(2, timeout=60)
    return json.loads(shared_cluster.card.read_bytes())["address"], shared_cluster.workers


def test_two_workers_give_the_local_answer(cluster, as_if_large):
    corpus, on_dask = large_corpus(), ["--scheduler", cluster[0]]
    G = density(*corpus.features())
    expected = mediated(G, 12, eigenpairs(G)[0][0])
    assert_close(matrix_of("mediated", corpus.save(), *on_dask), expected, 1e-3)
    run("fit", HOME, "-o", "model", *on_dask)
    query = ["match", "similar", "--text", "dough"]
    assert column(*query, "model", *on_dask) == column(*query, HOME)
    assert "bad.txt:1" in error("lsa", write("bad.txt", b"\xff"), *on_dask)


def test_a_worker_may_stop_mid_run(cluster, as_if_large):
    address, workers = cluster

    class Saboteur(effop_cli.Listener):
        def progress(self, stage, done, total):
            if stage == "Finding concepts" and done > 2:
                workers[0].kill()

    corpus = large_corpus()
    with effop_cli.load(corpus.save(), scheduler=address, listener=Saboteur()) as model:
        found = [row["singular_value"] for row in effop_cli.lsa(model, rank=10)]
    assert workers[0].poll() is not None
    assert_close(found, np.linalg.svd(corpus.text(), compute_uv=False)[:10], 1e-3)


def test_large_inputs_leave_the_scheduler_and_yet_lost_shards_are_made_again(cluster):
    address, workers = cluster
    texts = [letter * 10**6 for letter in "abcdef"]

    def bytes_kept(dask_scheduler):
        import cloudpickle

        return sum(len(cloudpickle.dumps(task.run_spec)) for task in dask_scheduler.tasks.values())

    with closing(DaskBackend(address)) as backend:
        shards = backend.build(max, texts, lambda: None).derive(str.__add__, "123456")
        assert list(shards.map(str)) == ["a1", "b2", "c3", "d4", "e5", "f6"]
        with distributed.Client(address, set_as_default=False) as client:
            assert client.run_on_scheduler(bytes_kept) < 10**5
        workers[0].kill()
        workers[0].wait()
        assert list(shards.map(str.upper)) == ["A1", "B2", "C3", "D4", "E5", "F6"]


def test_dask_is_told_the_true_size_of_a_shard():
    from dask.sizeof import sizeof

    assert 3 * 10**6 < sizeof(Parcel({"counts": np.zeros(250_000)}, "a" * 10**6)) < 3.01 * 10**6


@pytest.mark.parametrize("who", ["scheduler", "worker"])
@pytest.mark.parametrize(
    ("version", "fault"), [("0.0.1", "has effop 0.0.1"), (None, "does not have effop")]
)
def test_a_process_without_this_effop_is_named_and_left_running(who, version, fault, cluster):
    address, workers = cluster

    def pretend():
        import effop_cli

        sys.modules["real_effop"] = effop_cli
        sys.modules["effop_cli"] = version and SimpleNamespace(__version__=version)

    def stop_pretending():
        sys.modules["effop_cli"] = sys.modules.pop("real_effop")

    with distributed.Client(address, set_as_default=False) as client:
        run_there = client.run if who == "worker" else client.run_on_scheduler
        run_there(pretend)
        try:
            message = error("lsa", HOME, "--scheduler", address)
        finally:
            run_there(stop_pretending)
    assert f"The Dask {who} at tcp://127.0.0.1:" in message
    assert fault in message
    assert [worker.poll() for worker in workers] == [None, None]


def test_an_unreachable_scheduler():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        assert "Cannot reach a Dask scheduler" in error("lsa", HOME, "--scheduler", address)
