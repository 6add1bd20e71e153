"""Evaluates the call on standard input among a program's functions, and prints its value."""

from __future__ import annotations

import ast
import os
import sys
import types


def is_try_out(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    prints = isinstance(call, ast.Call) and getattr(call.func, "id", "") == "print"
    return prints or isinstance(statement, ast.Assert)


def load(path: str, names: dict[str, object]) -> None:
    """Runs each statement by itself, so that a try-out that fails hides no later function."""
    with open(path, "rb") as file:
        statements = ast.parse(file.read(), path).body
    flags = 0
    for statement in statements:
        if not is_try_out(statement):
            try:
                code = compile(ast.Module([statement], []), path, "exec", flags, True)
                flags |= code.co_flags & annotations.compiler_flag
                exec(code, names)
            except (Exception, SystemExit) as error:
                print(f"line {statement.lineno} was passed over: {error!r}", file=sys.stderr)


def plain(value: object) -> object:
    """The same value in the types that have a literal."""
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    for kind in (list, tuple, set):
        if isinstance(value, kind):
            return kind(plain(item) for item in value)
    return value


def answer(files: list[str]) -> None:
    *steps, last = ast.parse(sys.stdin.read().strip(), "the test").body
    if not isinstance(last, ast.Expr):
        sys.exit("the test does not end in a call")
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as output:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        module = sys.modules["solution"] = types.ModuleType("solution")
        for name in files:
            module.__file__ = os.path.join(sys.path[0], name)
            sys.path.append(os.path.dirname(module.__file__))
            load(module.__file__, vars(module))
        try:
            exec(compile(ast.Module(steps, []), "the test", "exec"), vars(module))
            value = eval(compile(ast.Expression(last.value), "the test", "eval"), vars(module))
        except Exception as error:
            own = error.__traceback__
            sys.__excepthook__(type(error), error.with_traceback(own and own.tb_next), None)
            sys.exit(1)
        try:
            value = plain(value)
        except (RecursionError, TypeError):
            pass
        print(repr(value), file=output)
