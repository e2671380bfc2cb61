"""The layout of the code, and the public API."""

import ast
import inspect
import io
import json
import subprocess
import sys

import numpy as np
import pytest

import effop_cli
from command import HOME, ROOT

PACKAGE = ROOT / "effop_cli"
BASE = {"errors", "settings", "results", "atomic"}
LAYERS = ["corpus", "shards", "linalg", "features", "model", "analysis", "output", "cli"]
SELF_CONTAINED = {"corpus", "shards", "linalg", "output"}

# What programs may rely on. Entries are only ever added.
SIGNATURES = {
    "audit": "model top options",
    "cluster": "model of n options",
    "duplicates": "model top keep_apart options",
    "effective_operator": "matrix visible method lambda_ lambda_index damping tol seed",
    "evaluate_suggestions": "model top min_score options",
    "explain": "model tag top options",
    "export": "model folder",
    "fit": "model folder options",
    "list_tags": "model tag",
    "load": "corpus listener options",
    "lsa": "model show top for_ options",
    "report": "model options",
    "similar": "model text doc term queries find top options",
    "spectrum": "model top options",
    "suggest": "model for_ top min_score options",
    "tags": "model tag top matrix options",
    "write": "result to format raw_cells",
    "write_aliases": "candidates file",
    "write_report": "report folder",
}
CLASSES = (
    "EffectiveOperator EffopError InputError Listener Model NumericalError Report Result UsageError"
)


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("effop_cli."):
            yield node.module.split(".")[1]


def modules_after(code):
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {code}"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_go_one_way(layer):
    above = [] if layer in SELF_CONTAINED else LAYERS[: LAYERS.index(layer)]
    used = {part for path in (PACKAGE / layer).rglob("*.py") for part in imported_parts(path)}
    assert used <= {*BASE, *above, layer}


def test_the_base_imports_no_layer():
    assert {part for name in BASE for part in imported_parts(PACKAGE / f"{name}.py")} <= BASE


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["tags", "--help"], {"numpy", "scipy", "rich"}), (["tags", str(HOME), "-q"], {"sklearn"})],
)
def test_commands_import_only_what_they_need(arguments, unwanted):
    code = f"sys.argv[1:] = {arguments}; from effop_cli.cli.main import run; run()"
    assert not modules_after(code) & unwanted


def test_workers_start_without_scipy():
    assert "scipy" not in modules_after("import effop_cli.features.counting")


def test_the_public_api():
    assert set(effop_cli.__all__) == {*SIGNATURES, *CLASSES.split()}
    for name, parameters in SIGNATURES.items():
        assert list(inspect.signature(getattr(effop_cli, name)).parameters) == parameters.split()
    assert all(inspect.isclass(getattr(effop_cli, name)) for name in CLASSES.split())


def test_a_result_can_be_read_twice_and_unknown_keywords_are_refused():
    with effop_cli.load(HOME) as model:
        result = effop_cli.tags(model, tag="tea", top=2)
        assert (
            [row["related"] for row in result][:1]
            == [row["related"] for row in result][:1]
            == ["coffee"]
        )
        with pytest.raises(effop_cli.UsageError, match="--hidden"):
            effop_cli.lsa(model, hidden="text")


def test_numpy_scalars_are_numbers_and_other_types_are_refused():
    model, stream = effop_cli.load(HOME), io.StringIO()
    effop_cli.write(effop_cli.tags(model, rank=np.int64(5), top=np.int64(1)), stream, format="json")
    assert {"rank": 5, "top": 1}.items() <= json.loads(stream.getvalue())["settings"].items()
    with pytest.raises(effop_cli.UsageError, match="float"):
        effop_cli.tags(model, rank=2.5)
    with pytest.raises(effop_cli.UsageError, match="list"):
        effop_cli.load(HOME, stop_words=["fig"])
