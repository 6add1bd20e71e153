"""Runs `unittest`'s test methods, and reports each."""

from __future__ import annotations

import importlib
import os
import sys
import unittest
from types import ModuleType
from typing import Any

from judge_records import PASSED, Failure, Records


class Reporter(unittest.TestResult):
    def __init__(self, records: Records, cases: list[tuple[unittest.TestCase, int]]) -> None:
        super().__init__()
        self.records = records
        self.numbers = {id(case): test for case, test in cases}
        self.cases = cases
        self.outcome = PASSED

    def startTest(self, test: unittest.TestCase) -> None:
        self.outcome = PASSED
        self.records.begin(self.numbers[id(test)])

    def stopTest(self, test: unittest.TestCase) -> None:
        self.records.end(self.numbers[id(test)], self.outcome)
        # A class's or a module's own set-up may come next.
        waiting = [(type(case), at) for case, at in self.cases if at not in self.records.ended]
        self.records.say(load=[at for kind, at in waiting if kind is waiting[0][0]])
        self.records.start_clocks()

    def fail(self, test: object, failure: Failure) -> None:
        if isinstance(test, unittest.TestCase):
            self.outcome = failure if self.outcome == PASSED else self.outcome
        elif str(test).startswith("setUp"):
            for case, at in self.cases:
                if "Module" in str(test) or f"{type(case).__qualname__})" in str(test):
                    self.records.end(at, failure)

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        super().addError(test, err)
        self.fail(test, self.records.failure(err[1], self.errors[-1][1]))

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.fail(test, Failure("WA", f"Skipped: {reason}"))

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.fail(test, Failure("WA", "it passed, though it is expected to fail"))


def import_file(file: str) -> ModuleType:
    folder, name = os.path.split(os.path.abspath(file[: -len(".py")]))
    while folder != os.getcwd() and os.path.exists(os.path.join(folder, "__init__.py")):
        folder, name = os.path.dirname(folder), f"{os.path.basename(folder)}.{name}"
    sys.path.insert(0, folder)
    sys.modules.pop(name, None)
    return importlib.import_module(name)


def cases_in(suite: Any) -> list[unittest.TestCase]:
    return (
        [suite]
        if isinstance(suite, unittest.TestCase)
        else [it for part in suite for it in cases_in(part)]
    )


def run(records: Records) -> None:
    folder = os.getcwd()
    for file in dict.fromkeys(it.file for it in records.tests):
        os.chdir(folder)
        records.load(file)
        wanted = {(it.classes, it.name): at for it, at in records.tests.items() if it.file == file}
        try:
            module = import_file(file)
        except (Exception, SystemExit) as error:
            records.fail_to_load(file, error)
            continue
        cases = []
        for case in cases_in(unittest.defaultTestLoader.loadTestsFromModule(module)):
            key = (type(case).__qualname__, case._testMethodName)
            if key in wanted:
                cases.append((case, wanted.pop(key)))
            elif type(case).__module__ == module.__name__:
                records.say(unlisted="/".join((file, *key)))
        for test in wanted.values():
            records.end(
                test, Failure("JE", "unittest does not take this method for a test; rename it")
            )
        unittest.TestSuite(case for case, _ in cases).run(Reporter(records, cases))
