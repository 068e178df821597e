"""Which code a result depends on, found by following imports, and a hash of it."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fitlimits.pipeline.locations import PACKAGE, SCRIPTS, WORKFLOW


def digest(paths: Iterable[Path]) -> str:
    """Hash the contents of files and folders, wherever they are installed."""
    files = {file for path in paths for file in ([path] if path.is_file() else path.rglob("*"))}
    ignored = {"__pycache__", "node_modules"}
    hashes = sorted(
        hashlib.sha256(file.read_bytes()).digest()
        for file in files
        if file.is_file() and not ignored & set(file.parts)
    )
    return hashlib.sha256(b"".join(hashes)).hexdigest()


@cache
def project_hash() -> str:
    """Hash the package, the rules and the scripts."""
    package = [path for path in PACKAGE.iterdir() if path != WORKFLOW]
    return digest([*package, *(WORKFLOW / name for name in ("Snakefile", "workflow", "scripts"))])


def fingerprint(value: object) -> str:
    """Return a short hash of plain data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


@cache
def step_hash(script: str, *steps: str) -> str:
    """Hash a script without its other steps, and each module that this imports, directly or not."""
    path = SCRIPTS / f"{script}.py"
    tree = ast.parse(path.read_bytes())
    used = {*steps, *(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))}
    tree.body = [n for n in tree.body if not isinstance(n, ast.FunctionDef) or n.name in used]
    found, pending = set(), _imported_by(tree, path)
    while pending:
        if (module := pending.pop()) not in found:
            found.add(module)
            pending += _imports(module)
    return fingerprint([ast.unparse(tree), digest(found)])


@cache
def _imports(path: Path) -> list[Path]:
    return _imported_by(ast.parse(path.read_bytes()), path)


def _imported_by(tree: ast.Module, path: Path) -> list[Path]:
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            module = (
                ".".join(path.relative_to(PACKAGE.parent).parts[:-1]) + "." if node.level else ""
            )
            module += node.module
            names += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    stems = [PACKAGE.parent.joinpath(*n.split(".")) for n in names if n.startswith("fitlimits")]
    # A package's lazy exports are the imports in its stub.
    candidates = [
        file
        for stem in stems
        for file in (stem.with_suffix(".py"), stem / "__init__.py", stem / "__init__.pyi")
    ]
    return [file for file in candidates if file.is_file()]
