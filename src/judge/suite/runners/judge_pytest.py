"""A plugin for pytest that reports each test function, with all its cases as one."""

from __future__ import annotations

import contextlib
import io
import os
from typing import Any, Generator

import pytest
from judge_records import PASSED, Failure, Function, Records, headline

CONFIGS = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


def function_of(item: Any) -> Function:
    classes = [it.name for it in item.listchain() if isinstance(it, pytest.Class)]
    return Function(
        os.path.relpath(item.fspath),
        ".".join(classes),
        getattr(item, "originalname", None) or item.name,
    )


class Reporter:
    def __init__(self, records: Records) -> None:
        self.records = records
        self.folder = os.getcwd()
        self.numbers: dict[Any, int] = {}
        self.current: int | None = None
        self.outcome = PASSED
        self.error: BaseException | None = None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        raised = (yield).excinfo
        if raised:
            self.records.fail_to_load("", raised[1].__cause__ or raised[1])
            self.records.finish()

    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, pytest.Module):
            self.records.load(os.path.relpath(collector.fspath, self.folder))

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error, file = call.excinfo.value, os.path.relpath(node.fspath, self.folder)
            self.records.fail_to_load(
                file if self.records.of_file(file) else "", error.__cause__ or error
            )

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            for test in self.records.of_file(report.nodeid):
                self.records.end(test, Failure("WA", str(report.longrepr[-1])))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        os.chdir(self.folder)
        for item in items:
            function = function_of(item)
            if function in self.records.tests:
                self.numbers[item] = self.records.tests[function]
            elif not item.get_closest_marker("skip") and not getattr(
                getattr(item, "obj", None), "__unittest_skip__", False
            ):
                self.records.say(unlisted="/".join(filter(None, function)))
        places: dict[int, int] = {}
        for test in self.numbers.values():
            places.setdefault(test, len(places))
        items[:] = sorted(self.numbers, key=lambda it: places[self.numbers[it]])
        for test in set(self.records.tests.values()) - set(places) - self.records.ended:
            self.records.end(
                test,
                Failure(
                    "JE",
                    "pytest does not take this function for a test; rename it, or see pytest's settings",
                ),
            )

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any, nextitem: Any) -> Generator[None, Any, None]:
        test = self.numbers[item]
        if test != self.current:
            self.current, self.outcome = test, PASSED
            self.records.begin(test)
        was_cut_short = (yield).excinfo
        if not was_cut_short and self.numbers.get(nextitem) != test:
            self.records.end(test, self.outcome)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        yield
        self.error = call.excinfo and call.excinfo.value

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        """Clearing up takes as long as many tests, and changes no result."""
        if len(self.records.ended) == len(self.records.tests):
            self.records.finish()

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.passed or self.outcome != PASSED or hasattr(report, "wasxfail"):
            return
        error, case = self.error, report.nodeid.partition("[")[2]
        if report.skipped:
            self.outcome = Failure("WA", str(report.longrepr[-1]))
        elif isinstance(error, pytest.FixtureLookupError):
            self.outcome = Failure(
                "JE", f"there is no fixture `{error.argname}`; define it, or install its plugin"
            )
        elif error is None:
            self.outcome = Failure(
                "WA", report.longreprtext.strip().partition("\n")[0], report.longreprtext
            )
        else:
            self.outcome = self.records.failure(
                error, report.longreprtext, isinstance(error, pytest.fail.Exception)
            )
            if self.outcome.verdict == "WA":
                self.outcome = self.outcome._replace(
                    message=headline(error).replace("AssertionError: assert", "assert")
                )
        if case:
            self.outcome = self.outcome._replace(message=f"[{case} {self.outcome.message}")


def run(records: Records) -> None:
    config = next((it for it in CONFIGS if os.path.exists(it)), os.devnull)
    files = list(dict.fromkeys(it.file for it in records.tests))
    options = [
        "-c",
        config,
        "--rootdir=.",
        "--confcutdir=.",
        "--tb=short",
        "--no-summary",
        "-q",
        "--continue-on-collection-errors",
    ]
    plugins = ["-p", "no:cacheprovider", "-p", "no:faulthandler"]
    records.load("")
    said = io.StringIO()
    with contextlib.redirect_stderr(said):
        status = pytest.main(options + plugins + [f"./{it}" for it in files], [Reporter(records)])
    if status == pytest.ExitCode.USAGE_ERROR and not records.ended:
        records.fault(
            "pytest refuses its settings; correct them, or install the plugin that they need",
            said.getvalue(),
        )
