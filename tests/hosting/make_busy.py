"""Run as a process against a furnished site: leaves one campaign room for one more of each."""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "pbp.settings"
django.setup()

from pbp.accounts.models import User  # noqa: E402
from pbp.demo.player import Player  # noqa: E402
from tests.actions import busy  # noqa: E402

if __name__ == "__main__":
    gm = Player("possibility", User.objects.get(username="gm"))
    busy.open_scenes(gm, 198, private=True)
    busy.more_threads(gm.campaign, 999 - gm.campaign.threads.count())
    busy.more_npcs(gm.campaign, 1998)
