"""A pytest plugin that keeps the `processes` marker true, so that `-m "not processes"` stays quick.

A test says `@pytest.mark.processes`, or gets the marker from a fixture that starts a process.
A test that starts a process without it fails.
"""

import os
import sys
from pathlib import Path

import pytest

PROCESS_FIXTURES = {"fresh_installation", "installation", "migrated"}
#: Libraries run these once, in whichever test first uses them, to ask about the machine.
SYSTEM_QUERIES = {"fc-list", "file", "ldconfig", "lscpu", "sysctl", "uname"}

#: The programs started since the last report.
_started = []


def _record_start(event, arguments):
    if event in ("subprocess.Popen", "os.posix_spawn", "os.system"):
        program = Path(os.fsdecode(arguments[0])).name
        if program not in SYSTEM_QUERIES:
            _started.append(program)
    elif event == "os.fork":
        _started.append("a fork")


def pytest_collection_finish():
    sys.addaudithook(_record_start)


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if PROCESS_FIXTURES.intersection(item.fixturenames):
            item.add_marker("processes")


async def run_here(parsers, task):
    return task()


@pytest.fixture(autouse=True)
def workers_only_in_marked_tests(request):
    """The crawler always starts workers. The library does so by the clock, so on another machine any test might."""
    # Not the `monkeypatch` fixture: asking for it here would make it outlast every other fixture of the test.
    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("processes"):
            patch.setattr("classify.parallel.processes.worker_count", lambda: 1)
            patch.setattr("crawler.parsers.Parsers.run", run_here)
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if _started and report.passed and not item.get_closest_marker("processes"):
        report.outcome = "failed"
        report.longrepr = f"This test started a process ({_started[0]}). Mark it with @pytest.mark.processes."
    _started.clear()
    return report
