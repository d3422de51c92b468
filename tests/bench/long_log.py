"""Rolls in the demo's Torg campaign until its log has the given number of entries."""

import sys

from pbp.commands.site import django_site

with django_site():
    from pbp.demo import padding
    from pbp.rolls.models import Log
    from pbp.threads.models import Thread

    missing = int(sys.argv[1]) - Log.objects.get(campaign__slug="torg").length
    if missing > 0:
        length = Thread.objects.get(campaign__slug="torg", number=1).length
        padding.pad("torg", length + missing, roll_every=1)
