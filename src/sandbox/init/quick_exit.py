"""Ends a small program without Python's clearing up, where nothing could come of that.

Clearing up writes to most pages that a fork shares with its parent, and so costs more than the run.
What a program can see of it is finalizers, callbacks and the last flush. With any doubt, it goes ahead.
"""

import _thread
import _weakref
import atexit
import gc
import os
import sys

# Their objects do no more at their end than free memory.
INERT_EXTENSIONS = frozenset(
    """_bisect _blake2 _collections _contextvars _csv _datetime _decimal _functools _hashlib _heapq _json
    _locale _opcode _operator _random _sha2 _sha512 _sre _statistics _string _struct _types _typing array
    cmath errno itertools math unicodedata""".split()
)
# A larger program's time would differ by more than a start's, since freeing its objects counts.
MOST_NEW_BLOCKS = 30_000


def has_finalizer(kind: type) -> bool:
    return any("__del__" in vars(it) for it in kind.__mro__)


def is_inert(objects: list[object]) -> bool:
    kinds = set(map(type, objects))
    telling = {it for it in kinds if issubclass(it, (type, _weakref.ref))}
    for it in [it for it in objects if type(it) in telling]:
        if isinstance(it, type):
            kinds.add(it)
        # Abstract classes keep their caches by callbacks that are written in C.
        elif getattr(it.__callback__, "__name__", it.__callback__) not in (None, "_destroy"):  # type: ignore[attr-defined]
            return False
    proxies = (_weakref.ProxyType, _weakref.CallableProxyType)
    return not any(has_finalizer(it) or it in proxies for it in kinds)


def has_returned() -> bool:
    """Whether the exit status is 0. Python takes these names back only if the program did not exit."""
    names = vars(sys.modules["__main__"])
    return (
        type(names.get("__loader__")).__name__ == "SourceFileLoader"
        and "__file__" not in names
        and "__cached__" not in names
        and not hasattr(sys, "last_value")
    )


def older_collections() -> list[int]:
    return [it["collections"] for it in gc.get_stats()[1:]]


class QuickExit:
    def __init__(self) -> None:
        # This moves all that there is to the oldest generation, so the others will hold the run's own.
        gc.freeze()
        gc.unfreeze()
        self.collections = older_collections()
        self.blocks = sys.getallocatedblocks()
        self.modules = set(sys.modules)
        self.streams = (sys.stdin, sys.stdout, sys.stderr)

    def is_unobservable(self) -> bool:
        return (
            has_returned()
            and all(a is b for a, b in zip(self.streams, (sys.stdin, sys.stdout, sys.stderr)))
            and _thread._count() == 0
            and sys.getallocatedblocks() - self.blocks < MOST_NEW_BLOCKS
            and all(
                name in INERT_EXTENSIONS
                or vars(sys.modules[name]).get("__file__", "").endswith(".py")
                or name in ("typing.io", "typing.re")
                for name in sys.modules.keys() - self.modules
            )
            and is_inert(gc.get_objects(0) + gc.get_objects(1))
            and older_collections() == self.collections
        )

    def __call__(self) -> None:
        try:
            if self.is_unobservable():
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(0)
        except Exception:
            # The program has changed what this relies on, or Python has a failed flush to report.
            return


def can_be_armed() -> bool:
    """Only if the site's own start-up code awaits no ending."""
    streams = {type(it) for it in (sys.stdin, sys.stdin.buffer, sys.stdout.buffer)}
    kinds = set(map(type, gc.get_objects())) - streams
    return (
        sys.implementation.name == "cpython"
        and atexit._ncallbacks() == 0
        and not any(has_finalizer(it) for it in kinds if it.__name__ != "FileIO")
    )


def arm() -> None:
    atexit.register(QuickExit())
