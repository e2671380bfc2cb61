"""The layout of the code."""

import ast
import re
import subprocess
import sys

import pytest

from command import HOME, ROOT
from effop_cli.cli.main import effop

PACKAGE = ROOT / "effop_cli"
BASE = {"errors", "settings", "results", "atomic", "safe_text", "threads"}
LAYERS = [
    "corpus", "decisions", "shards", "kernels", "linalg", "features", "model", "effective",
    "learning", "pairs", "analysis", "estimators", "editing", "output", "cli",
]  # fmt: skip
SELF_CONTAINED = {"corpus", "shards", "kernels", "output"}


def sources(part):
    return [*PACKAGE.glob(f"{part}.py"), *(PACKAGE / part).rglob("*.py")]


def imported_parts(source):
    """Name the parts of effop that some source imports, in any form of the statement."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            modules = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        for module in modules:
            package, _, rest = module.partition(".")
            if package == "effop_cli":
                yield rest.partition(".")[0] or "the public API"


def modules_after(code):
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {code}"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def parts_used_by(part):
    return {used for path in sources(part) for used in imported_parts(path.read_bytes())}


@pytest.mark.parametrize(
    "statement",
    [
        "import effop_cli.output.table",
        "from effop_cli import output",
        "from effop_cli.output import table",
        "def late():\n    from effop_cli.output.table import write_table",
    ],
)
def test_every_form_of_import_is_seen(statement):
    assert list(imported_parts(statement)) == ["output"]


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_go_one_way(layer):
    above = [] if layer in SELF_CONTAINED else LAYERS[: LAYERS.index(layer)]
    assert parts_used_by(layer) <= {*BASE, *above, layer}


def test_linear_algebra_knows_no_text():
    assert parts_used_by("linalg") <= {*BASE, "kernels", "linalg"}


def test_the_base_imports_no_layer():
    assert {used for part in BASE for used in parts_used_by(part)} <= BASE


def test_the_library_never_imports_the_command_line():
    folders = {path.parent.name for path in PACKAGE.glob("*/__init__.py")} - {"cli"}
    assert not any("cli" in parts_used_by(folder) for folder in folders)


def test_messages_name_keywords_and_leave_flags_to_the_command_line():
    flags = {flag for each in effop.commands.values() for p in each.params for flag in p.opts}
    speakers = re.compile(r"Error$|^(Unreadable|warning|notice|warn|require\w*|refuse\w*)$")
    for path in set(PACKAGE.rglob("*.py")) - set(sources("cli")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and speakers.search(
                ast.unparse(node.func).split(".")[-1]
            ):
                message = re.sub(r"'effop [^']*'", "", ast.unparse(node))
                assert not flags & set(re.findall(r"--[a-z-]+", message)), path


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["tags", "--help"], {"numpy", "scipy", "rich"}), (["tags", str(HOME), "-q"], {"sklearn"})],
)
def test_commands_import_only_what_they_need(arguments, unwanted):
    code = f"sys.argv[1:] = {arguments}; from effop_cli.cli.main import run; run()"
    assert not modules_after(code) & unwanted


def test_workers_start_without_scipy():
    assert "scipy" not in modules_after("import effop_cli.features.counting")
