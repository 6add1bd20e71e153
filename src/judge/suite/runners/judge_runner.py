"""Finds the modules that the teacher's tests import, and starts their framework."""

from __future__ import annotations

import ast
import contextlib
import gc
import importlib.util
import json
import os
import shutil
import sys
from pathlib import Path

from judge_records import Records


def imported_by(file: str, records: Records) -> set[str]:
    try:
        statements = ast.parse(Path(file).read_bytes(), file).body
    except (SyntaxError, ValueError) as error:
        records.fault(
            f"{file}:{getattr(error, 'lineno', 1)}: {getattr(error, 'msg', error)}; correct the tests"
        )
    names = {alias.name for it in statements if isinstance(it, ast.Import) for alias in it.names}
    names |= {
        it.module or "" for it in statements if isinstance(it, ast.ImportFrom) and not it.level
    }
    return {name.partition(".")[0] for name in names}


def provide_modules(plan: dict[str, list[str]], records: Records) -> None:
    """A hand-in's modules are found wherever they lie, and a lone one whatever it is called."""
    tests = {it.file for it in records.tests} | {
        it for it in plan["teachers"] if it.endswith("conftest.py")
    }
    imported = set().union(*(imported_by(file, records) for file in sorted(tests)))
    sources = sorted(Path().rglob("*.py"), key=lambda it: (len(it.parts), it))
    own = [it for it in sources if str(it) not in plan["teachers"]]
    sys.path.insert(0, os.getcwd())
    missing = []
    for name in sorted(imported - set(sys.modules)):
        if importlib.util.find_spec(name) is None:
            places = (
                Path(*it.parts[:at])
                for it in sources
                for at, part in enumerate(it.with_suffix("").parts)
                if part == name
            )
            place = next(places, None)
            if place is None:
                missing.append(name)
            else:
                sys.path.append(os.path.abspath(place))
    starter = {part for it in plan["starter"] if it.endswith(".py") for part in it[:-3].split("/")}
    spare = [it for it in own if it.stem not in imported and not it.stem.startswith(("test", "__"))]
    is_lone = len(missing) == len(spare) == 1 and not any(
        imported & set(it.with_suffix("").parts) for it in own
    )
    for name in missing:
        meant = spare if is_lone else [it for it in spare if it.stem.lower() == name.lower()]
        if meant:
            shutil.copy(meant[0], f"{name}.py")
        elif name not in starter:
            records.fault(
                f"the tests import `{name}`, which is neither installed nor among the files handed in; install it, or see this hand-in"
            )
    # `invalidate_caches` imports modules on Python 3.13, for which a hand-in's files would stand in.
    sys.path_importer_cache.clear()


def main() -> None:
    plan = json.loads(Path(__file__).with_name("judge_plan.json").read_bytes())
    records = Records(plan["teachers"])
    if plan["framework"] == "pytest" and importlib.util.find_spec("pytest") is None:
        records.fault(
            f"pytest is not installed for {sys.executable}; install it there or in a virtual environment, not with --user"
        )
    # Before a hand-in's files can stand in for any of the framework's.
    framework = importlib.import_module(f"judge_{plan['framework']}")
    # A warm start has these already, and a fresh one must not differ.
    for name in os.environ.pop("JUDGE_PRELOAD", "").split():
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    # A collection would otherwise copy all that a fork shares with its parent.
    gc.freeze()
    provide_modules(plan, records)
    del sys.argv[1:]
    framework.run(records)
    records.finish()


main()
