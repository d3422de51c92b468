"""Most tests start from the same table, and copying its rows is ten times quicker than playing."""

import time
from copy import deepcopy

from django.apps import apps
from django.conf import settings
from django.db import transaction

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
    with transaction.atomic():
        for some in filter(None, rows):
            type(some[0])._base_manager.bulk_create(some, ignore_conflicts=True)
    return deepcopy(table)
