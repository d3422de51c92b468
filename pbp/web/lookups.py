"""Finding what a URL names, or answering 404."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from django.http import Http404
from django.shortcuts import get_object_or_404

from pbp import access
from pbp.access import Viewer
from pbp.queries.threads import numbered
from pbp.threads.models import Post, Thread

Row = TypeVar("Row")


def first_or_404(rows: Sequence[Row]) -> Row:
    """`get_object_or_404`, for a prepared query."""
    if not rows:
        raise Http404
    return rows[0]


def thread_or_404(viewer: Viewer, number: int) -> Thread:
    return first_or_404(numbered(viewer, number))


def post_or_404(viewer: Viewer, key: str) -> Post:
    return get_object_or_404(access.posts(viewer).select_related("thread", "seat"), key=key)
