"""A pytest plugin that spares PostgreSQL the tests whose SQL others already run there.

`-p tests.repeats` leaves out those that LIST names, so a new or renamed test runs. With
`--find-repeats`, in one process on PostgreSQL, all run and LIST is written afresh.
"""

import re
import time
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest

LIST = Path(__file__).parents[1] / ".ci" / "repeats.txt"
FOLDERS = ("tests/actions/", "tests/channels/", "tests/queries/", "tests/web/")
# Here the same statement may well have another outcome: search, triggers, limits, locks, order,
# odd values, and games whose state must outlast jsonb, which keeps no order of keys.
ALWAYS = re.compile(
    r"/test_(quota|rates|crossings|resending|sweep|deadlines|order|erasing|torchbearer|torg)\.py"
    r"|search|limit|_lock|in_order|junk|huge|random_play|each_role|every_url"
)
_ALIKE = [
    (r'"s\d+_x\d+"|_django_curs_\w+', "name"),
    (r"\b\d+\b", "0"),
    (r"%s(, %s)+", "%s"),
    (r"(\([^()]*\))(, \1)+", r"\1"),
    (r"(WHEN \([^()]*\) THEN \S+ )\1+", r"\1"),
]


@dataclass
class Run:
    test: str
    always: bool
    seconds: float = 0
    shapes: set = field(default_factory=set)


@cache
def shape(sql):
    """The statement without its numbers or the lengths of its lists."""
    for pattern, same in _ALIKE:
        sql = re.sub(pattern, same, sql)
    return sql


def oddities(value):
    """What a column of PostgreSQL's might take otherwise than one of SQLite's."""
    found = {}
    if isinstance(value, str):
        found = {"unicode": not value.isascii(), "nul": "\0" in value, "long": len(value) >= 5000}
    elif isinstance(value, int):
        found = {"negative": value < 0, "big": value >= 2**15, "huge": value >= 2**31}
    return [name for name in found if found[name]]


def repeats(runs):
    """The slowest tests that can go while every shape, and a test of every file, still runs."""
    needs = {run.test: {*run.shapes, run.test.partition("::")[0]} for run in runs}
    having = {}
    for test in needs:
        for each in needs[test]:
            having.setdefault(each, set()).add(test)
    for run in sorted(runs, key=lambda run: -run.seconds):
        may_go = run.test.startswith(FOLDERS) and not (run.always or ALWAYS.search(run.test))
        if may_go and all(len(having[each]) > 1 for each in needs[run.test]):
            for each in needs[run.test]:
                having[each].remove(run.test)
            yield run.test


def write(runs):
    LIST.write_text("".join(f"{test}\n" for test in sorted(repeats(runs))))


class Finder:
    def __init__(self):
        self.runs = []

    def note(self, execute, sql, values, many, context):
        shapes, statement = self.runs[-1].shapes, shape(str(sql))
        shapes.add(statement)
        for value in () if many else values or ():
            shapes.update((oddity, statement) for oddity in oddities(value))
        try:
            return execute(sql, values, many, context)
        except Exception as error:
            shapes.add((type(error), statement))
            raise

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        from django.db import connection

        mark = item.get_closest_marker("django_db")
        commits = mark and mark.kwargs.get("transaction")
        commits = commits or "transactional_db" in item.fixturenames
        self.runs.append(run := Run(item.nodeid, always=bool(commits)))
        started = time.process_time()
        with connection.execute_wrapper(self.note):
            result = yield
        run.seconds = time.process_time() - started
        return result

    def pytest_sessionfinish(self, exitstatus):
        if exitstatus == pytest.ExitCode.OK:
            write(self.runs)


def pytest_addoption(parser):
    parser.addoption("--find-repeats", action="store_true", help=f"write {LIST.name} afresh")


def pytest_configure(config):
    if config.option.find_repeats:
        config.pluginmanager.register(Finder())


def pytest_collection_modifyitems(config, items):
    listed = set() if config.option.find_repeats else set(LIST.read_text().splitlines())
    config.hook.pytest_deselected(items=[item for item in items if item.nodeid in listed])
    items[:] = [item for item in items if item.nodeid not in listed]
