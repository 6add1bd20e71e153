# Exits 3 unless this Python has all that the sources in its arguments use. It runs none of them.
import sys

# The program's own modules must not stand in for these.
del sys.path[0]
import ast
import importlib
import os
from types import ModuleType
from typing import Dict, Iterator, List, Optional, Tuple

NEVER = (4,)
# What no import and no syntax gives away, with the version that brought it.
NEW_NAMES = {
    "bit_count": (3, 10),
    "aiter": (3, 10),
    "anext": (3, 10),
    "add_note": (3, 11),
    "ExceptionGroup": (3, 11),
    "getsizeof": NEVER,
}
NEW_KEYWORDS = {
    ("zip", "strict"): (3, 10),
    ("bisect", "key"): (3, 10),
    ("insort", "key"): (3, 10),
    ("dataclass", "slots"): (3, 10),
    ("dataclass", "kw_only"): (3, 10),
    ("map", "strict"): (3, 14),
}
OWN = {name.split(".")[0] for _, folders, files in os.walk(".") for name in folders + files}


def need(version: Tuple[int, ...]) -> None:
    if sys.version_info < version:
        sys.exit(3)


def name_of(node: ast.AST) -> str:
    return getattr(node, "attr", getattr(node, "id", ""))


def unguarded(node: ast.AST) -> Iterator[ast.AST]:
    """Every node but for imports whose failure the program catches."""
    yield node
    guarded = node.body if isinstance(node, ast.Try) and node.handlers else []
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, (ast.Import, ast.ImportFrom)) and child in guarded):
            yield from unguarded(child)


def load_imports(nodes: List[ast.AST]) -> Dict[str, ModuleType]:
    modules = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                if alias.name.split(".")[0] not in OWN:
                    modules[alias.asname or alias.name] = importlib.import_module(alias.name)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            if node.module.split(".")[0] not in OWN:
                module = importlib.import_module(node.module)
                for alias in node.names:
                    if alias.name != "*" and not hasattr(module, alias.name):
                        importlib.import_module(node.module + "." + alias.name)
    return modules


def joins_types(node: Optional[ast.AST]) -> bool:
    return node is not None and any(isinstance(part, ast.BitOr) for part in ast.walk(node))


def check_call(call: ast.Call) -> None:
    name, keywords = name_of(call.func), [keyword.arg for keyword in call.keywords]
    for keyword in keywords:
        need(NEW_KEYWORDS.get((name.split("_")[0], keyword or ""), ()))
    if name in ("to_bytes", "from_bytes") and len(call.args) + len(keywords) < 2:
        need((3, 11))
    if name == "isinstance" and call.args and joins_types(call.args[-1]):
        need((3, 10))


def check(path: str) -> None:
    with open(path, "rb") as file:
        nodes = list(unguarded(ast.parse(file.read(), path)))
    modules = load_imports(nodes)
    defined = {getattr(node, "name", None) for node in nodes} - {"getsizeof"}
    for node in nodes:
        # A variable may take a module's name.
        if isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store):
            modules.pop(getattr(node, "arg", getattr(node, "id", "")), None)
    for node in nodes:
        if name_of(node) not in defined:
            need(NEW_NAMES.get(name_of(node), ()))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            if isinstance(node.value, ast.Name) and node.value.id in modules:
                getattr(modules[node.value.id], node.attr)
        if isinstance(node, ast.Call):
            check_call(node)
        annotation = getattr(node, "annotation", getattr(node, "returns", None))
        if joins_types(annotation) and "annotations" not in defined:
            need((3, 10))


try:
    for path in sys.argv[1:]:
        check(path)
except Exception:
    sys.exit(3)
