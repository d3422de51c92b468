"""`pbp`, with a sweep so rare that whatever is sent after the first was sent by waking it."""

import os
import sys

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "pbp.settings"
django.setup()

from pbp import cli, sweep  # noqa: E402

sweep.EVERY_SECONDS = 3600
sys.exit(cli.main())
