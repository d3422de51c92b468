"""Starting Django for a command. Imports wait until then, so the dice commands need none of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from games.refusal import Refusal


@contextmanager
def django_site() -> Iterator[None]:
    """Set Django up, and turn a bad setting or an unreachable database into a sentence."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    os.umask(0o077)
    os.environ["DJANGO_SETTINGS_MODULE"] = "pbp.settings"
    try:
        django.setup()
        yield
    except ImproperlyConfigured as error:
        raise Refusal(f"A setting is wrong. {error}") from error
    except DatabaseError as error:
        raise Refusal(f"The database could not be used: {error}") from error


def prepare() -> None:
    """Bring the database and the static files up to this release."""
    from django.core.management import call_command

    call_command("migrate", verbosity=0, interactive=False)
    call_command("createcachetable", verbosity=0)
    call_command("collectstatic", verbosity=0, interactive=False)
