"""Most tests start from the same table, and copying its rows is ten times quicker than playing."""

import time
from copy import deepcopy

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction

from pbp.accounts.models import User
from tests.table import Table

KEPT = 30  # seconds, so that a table always seems newly made
_made = {}


def _models():
    return [each for each in apps.get_models() if each.__module__.startswith("pbp.")]


def new_table(game="dare", slug="barrow", **details):
    if details or User.objects.exists():
        return Table(game, slug, **details)
    key = game, slug, settings.MAIL
    until, table, rows = _made.get(key, (0, None, None))
    if time.monotonic() > until:
        table = Table(game, slug)
        rows = [
            list(model._base_manager.order_by("pk")) for model in _models() if model._meta.managed
        ]
        _made[key] = time.monotonic() + KEPT, deepcopy(table), rows
        return table
    filled = {type(some[0]): some for some in rows if some}
    with transaction.atomic(), connection.cursor() as cursor:
        for model, some in filled.items():
            model._base_manager.bulk_create(some, ignore_conflicts=True)
        # PostgreSQL's sequences outlive a test, and new rows must follow these as if just played.
        for statement in connection.ops.sequence_reset_sql(no_style(), filled):
            cursor.execute(statement)
    return deepcopy(table)
