from tests.repeats import Run, repeats, shape


def test_a_test_is_a_repeat_only_while_others_run_all_its_statements():
    def run(name, seconds, *shapes, always=False):
        return Run(f"tests/{name}", always, seconds, set(shapes))

    runs = [
        run("web/test_a.py::slow", 9, "read", "write"),
        run("web/test_a.py::quick", 1, "read", "write"),
        run("web/test_a.py::unlike", 9, "read", "delete"),
        run("web/test_a.py::commits", 9, "read", always=True),
        run("web/test_a.py::junk", 9, "read"),
        run("web/test_b.py::alone_in_its_file", 9, "read"),
        run("hosting/test_c.py::one", 9),
        run("hosting/test_c.py::two", 9),
    ]
    assert list(repeats(runs)) == ["tests/web/test_a.py::slow"]


def test_statements_differ_in_shape_by_more_than_their_numbers_and_lists():
    one = shape("SELECT a FROM t WHERE b IN (%s) LIMIT 1")
    assert one == shape("SELECT a FROM t WHERE b IN (%s, %s) LIMIT 25")
    assert one != shape("SELECT a FROM t WHERE c IN (%s) LIMIT 1")
