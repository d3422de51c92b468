import pytest


def on_one_database(*cases):
    """Cases of a slow test whose other cases already run its queries on PostgreSQL."""
    rows = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [pytest.param(*row, marks=pytest.mark.one_database) for row in rows]
