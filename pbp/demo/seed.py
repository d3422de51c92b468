"""Filling an empty site with the demo."""

from __future__ import annotations

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import connection, transaction

from games.refusal import Refusal
from pbp.accounts.models import User
from pbp.demo import custom, padding, torchbearer, torg

ACCOUNTS = ("gm", "player1", "player2", "player3", "outsider", "admin")
PASSWORD = "demo-password"
MARKER = "demo"  # a file in the data folder


def refuse_real_site() -> None:
    """Before any migration, so that a real site is left exactly as it was."""
    table = User._meta.db_table
    if (settings.DATA_DIR / MARKER).exists() or table not in connection.introspection.table_names():
        return
    if User.objects.exists():
        raise Refusal(
            f"{settings.DATA_DIR} holds a real site, and the demo's passwords are public. "
            "Unset PBP_DATA_DIR, or point it at an empty folder."
        )


def seed(posts: int | None = None) -> None:
    if not User.objects.exists():
        print("Making the demo's campaigns…", flush=True)
        settings.DATA_DIR.mkdir(parents=True, exist_ok=True)
        (settings.DATA_DIR / MARKER).write_text("This folder holds the demo.\n")
        with transaction.atomic():
            users = _accounts()
            torchbearer.play(users)
            torg.play(users)
            custom.play(users)
    if posts:
        padding.pad("torchbearer", posts)


def _accounts() -> dict[str, User]:
    password = make_password(PASSWORD)
    return {
        name: User.objects.create(
            username=name, password=password, is_staff=name == "admin", is_superuser=name == "admin"
        )
        for name in ACCOUNTS
    }
