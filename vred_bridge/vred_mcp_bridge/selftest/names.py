"""Finds VRED's names in the bridge's own source, and looks each one up."""

import ast
import re
import sys
from collections.abc import Iterator
from functools import reduce
from importlib import import_module, resources
from types import ModuleType
from typing import Any

from .. import vred
from ..values import Sliced
from ..variants import VARIANT_API
from .outcome import PACKAGE, expect, titled

# The bridge's own attributes are snake_case, so one with a hump is VRED's or Qt's.
HUMPED = re.compile(r"\w*[a-z][A-Z]\w*")
ACCESSOR = re.compile(r"(get|set|is|has)[A-Z]\w*")
ROOTS = {name: value for name, value in vars(vred).items() if re.fullmatch(r"kernel|qt|vr[A-Z]\w*", name)}


def sources() -> Iterator[ast.AST]:
    """Only loaded modules count, which leaves out the variant API that this VRED does not use."""
    unused = {vred.__name__} | ({f"{PACKAGE}.editable.variant_states"} if VARIANT_API == "v1" else set())
    for package in (PACKAGE, f"{PACKAGE}.editable"):
        for file in resources.files(package).iterdir():
            module = f"{package}.{file.name.removesuffix('.py')}"
            if file.is_file() and module in sys.modules and module not in unused:
                yield ast.parse(file.read_bytes())


def dotted(node: ast.expr) -> list[str]:
    if isinstance(node, ast.Attribute):
        return [*dotted(node.value), node.attr]
    return [node.id if isinstance(node, ast.Name) else ""]


def names_in(tree: ast.AST) -> Iterator[str]:
    """`vrNodeService.findNodes` where the source shows the owner, and a bare `getName` elsewhere."""
    nodes = list(ast.walk(tree))
    libraries = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    for node in nodes:
        if isinstance(node, ast.Attribute):
            parts = dotted(node)
            if parts[0] in ROOTS:
                yield ".".join(parts)
            elif parts[0] not in libraries and HUMPED.fullmatch(node.attr):
                yield node.attr
        elif isinstance(node, ast.Constant) and ACCESSOR.fullmatch(str(node.value)):
            yield str(node.value)


def tested_in(tree: ast.AST) -> Iterator[str]:
    """The names that the bridge tests for before it uses them."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and dotted(node.func)[-1] in ("hasattr", "require"):
            yield from (str(name.value) for name in node.args[1:2] if isinstance(name, ast.Constant))


def classes_in(owner: Any) -> list[type]:
    members = (getattr(owner, name, None) for name in dir(owner) if not name.startswith("_"))
    return [member for member in members if isinstance(member, type)]


def class_members() -> Sliced[set[str]]:
    found = {*dir(vred.qt.QVector3D), *dir(vred.qt.QMatrix4x4)}
    modules = [root for root in ROOTS.values() if isinstance(root, ModuleType) and root is not vred.qt]
    if VARIANT_API == "v1":
        # The bridge is handed v1 sets without ever importing their class.
        modules.append(import_module("vrVariantSetPtr"))
    for module in modules:
        for cls in classes_in(module):
            # A service's methods are looked up on the service itself.
            if not cls.__name__.endswith("Service"):
                found.update(dir(cls), *map(dir, classes_in(cls)))
            yield
    return found


def exists(name: str, members: set[str]) -> bool:
    root, *rest = name.split(".")
    if not rest:
        return name in members
    return reduce(lambda owner, part: getattr(owner, part, None), rest, ROOTS[root]) is not None


@titled("Every API name that the bridge uses exists")
def check_names(_: Any) -> Sliced[str]:
    names: set[str] = set()
    optional = {name for name, root in ROOTS.items() if root is None}
    for tree in sources():
        names.update(names_in(tree))
        optional.update(tested_in(tree))
        yield
    expect(names, "the bridge's source could not be read")
    members = yield from class_members()
    absent = sorted(name for name in names if not exists(name, members))
    missing = [name for name in absent if optional.isdisjoint(name.split("."))]
    expect(not missing, f"missing: {', '.join(missing)}")
    newer = ", ".join(sorted({name.rpartition(".")[2] for name in absent}))
    return f"{len(names)} names" + (f"; only in newer releases: {newer}" if newer else "")
