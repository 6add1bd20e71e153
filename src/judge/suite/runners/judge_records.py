"""What a runner tells the judge, and the limits that it holds each test to."""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import sys
import time
import traceback
from typing import NamedTuple, NoReturn


class Function(NamedTuple):
    file: str
    classes: str
    name: str


class Failure(NamedTuple):
    verdict: str
    message: str
    detail: str = ""


PASSED = Failure("AC", "")


def headline(error: BaseException) -> str:
    said = traceback.format_exception_only(type(error), error)[-1]
    return said.strip().partition("\n")[0]


class Records:
    def __init__(self, teachers: list[str]) -> None:
        limits, *lines = sys.stdin.read().splitlines()
        self.cpu_limit, self.wall_limit = (float(it) / 1000 for it in limits.split("\t"))
        self.tests = {Function(*line.split("\t")): at for at, line in enumerate(lines)}
        self.teachers = {os.path.abspath(name) for name in teachers}
        self.ended: set[int] = set()
        self.started = (time.process_time(), time.monotonic())
        # Tests replace the streams, and even these functions.
        self.clocks = (time.process_time, time.monotonic)
        self.owner, self.output, self.errors = os.getpid(), os.dup(1), os.dup(2)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        faulthandler.enable(self.errors)
        faulthandler.register(signal.SIGPROF, self.errors, chain=True)

    def say(self, **record: object) -> None:
        if os.getpid() == self.owner:
            os.write(self.output, json.dumps(record).encode() + b"\n")

    def fault(self, message: str, detail: str = "") -> NoReturn:
        self.say(fault={"message": message, "detail": detail})
        os._exit(0)

    def start_clocks(self) -> None:
        self.started = (self.clocks[0](), self.clocks[1]())
        signal.setitimer(signal.ITIMER_PROF, self.cpu_limit)
        faulthandler.dump_traceback_later(self.wall_limit, exit=True, file=self.errors)

    def of_file(self, file: str) -> list[int]:
        """All, for no file."""
        return [at for test, at in self.tests.items() if file in ("", test.file)]

    def load(self, file: str) -> None:
        self.say(load=self.of_file(file))
        self.start_clocks()

    def begin(self, test: int) -> None:
        self.say(begin=test)
        self.start_clocks()

    def end(self, test: int, outcome: Failure) -> None:
        cpu, wall = (
            round((now() - then) * 1000, 3) for now, then in zip(self.clocks, self.started)
        )
        self.ended.add(test)
        texts = (it.encode(errors="replace").decode()[:20_000] for it in outcome)
        self.say(
            end={"test": test, **dict(zip(outcome._fields, texts)), "cpu_ms": cpu, "wall_ms": wall}
        )

    def failure(self, error: BaseException, detail: str, is_assertion: bool = False) -> Failure:
        if is_assertion or isinstance(error, AssertionError):
            return Failure("WA", headline(error), detail)
        return Failure("MLE" if isinstance(error, MemoryError) else "RTE", headline(error), detail)

    def fail_to_load(self, file: str, error: BaseException) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        own = [it for it in frames if it.filename.startswith(os.getcwd())]
        detail = "".join(
            traceback.format_list(own) + traceback.format_exception_only(type(error), error)
        )
        if own and own[-1].filename in self.teachers and is_authors_slip(error, own[-1].filename):
            self.fault(
                f"{os.path.relpath(own[-1].filename)}:{own[-1].lineno}: {headline(error)}; correct the tests",
                detail,
            )
        for test in self.of_file(file):
            self.end(test, Failure("RTE", f"it can't be imported: {headline(error)}", detail))

    def finish(self) -> NoReturn:
        """A thread that a program left running must not keep the process alive."""
        os._exit(0)


def is_authors_slip(error: BaseException, file: str) -> bool:
    """Whether no hand-in could have caused this error, which arose in the tests' own file."""
    with open(file, "rb") as source:
        takes_any_name = b"import *" in source.read()
    return isinstance(error, NameError) and not takes_any_name
