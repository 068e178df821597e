import ast
import re
from importlib.util import resolve_name

import pytest

from fitlimits.pipeline.locations import PACKAGE

BASE = {"errors", "intervals", "seeds"}
METHODS = {"oracle", "scoring", "gp", "lengthscales", "human_kernel"}
ALLOWED = {
    "oracle": set(),
    "scoring": {"oracle"},
    "jit": set(),
    "gp": {"jit"},
    "lengthscales": {"gp"},
    "human_kernel": {"gp", "jit"},
    "tables": {"writing"},
    "collection": {"settings", "tables", "writing"},
    "studies": METHODS | {"own_code", "plotting", "settings"},
    "analyses": METHODS | {"settings", "tables", "plotting", "writing"},
    "pipeline": METHODS
    | {"own_code", "settings", "studies"}
    | {"analyses", "collection", "plotting", "tables", "writing"},
    "cli": {"analyses", "collection", "pipeline", "plotting", "tables", "writing"},
}


def imported(source, package):
    """Yield the parts of each name that the source imports, in any form of the statement."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), alias.name] for alias in node.names)


def imports_of(folder):
    files = list(folder.rglob("*.py"))
    assert files
    for file in files:
        package = ".".join(file.parent.relative_to(PACKAGE.parent).parts)
        yield from imported(file.read_text(), package)


@pytest.mark.parametrize(
    "source",
    [
        "import fitlimits.cli",
        "from fitlimits import cli",
        "from .. import cli",
        "from ..cli import a",
    ],
)
def test_every_form_of_import_is_seen(source):
    assert next(imported(source, "fitlimits.gp"))[:2] == ["fitlimits", "cli"]


@pytest.mark.parametrize("layer", ALLOWED)
def test_imports_run_one_way(layer):
    used = {name[1] for name in imports_of(PACKAGE / layer) if name[0] == "fitlimits" and name[1:]}
    assert used <= BASE | ALLOWED[layer] | {layer}


@pytest.mark.parametrize("layer", sorted(METHODS))
def test_methods_touch_no_files_and_draw_nothing(layer):
    assert not {name[0] for name in imports_of(PACKAGE / layer)} & {
        "matplotlib",
        "pathlib",
        "typer",
    }


@pytest.mark.parametrize("layer", sorted(METHODS))
def test_methods_take_their_generator_as_an_argument(layer):
    for file in (PACKAGE / layer).rglob("*.py"):
        assert not re.search(r"fitlimits\.seeds|np\.random\.(?!Generator)", file.read_text()), file


@pytest.mark.parametrize("layer", ["studies", "analyses"])
def test_neighbours_never_call_each_other(layer):
    folders = {path.parent.name for path in (PACKAGE / layer).glob("*/__init__.py")}
    for name in folders:
        used = {
            part[2]
            for part in imports_of(PACKAGE / layer / name)
            if part[1:2] == [layer] and part[2:]
        }
        assert used & folders <= {name}
