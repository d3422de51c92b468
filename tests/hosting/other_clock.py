"""The `pbp` command, as many hours ahead as the file `CLOCK_FILE` says, and sweeping briskly."""

import os
import sys
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from pbp import cli
from pbp.commands import serve

true_now, run = timezone.now, serve._run


def now():
    return true_now() + timedelta(hours=float(Path(os.environ["CLOCK_FILE"]).read_text()))


def run_briskly(listener):
    from pbp import sweep

    sweep.EVERY_SECONDS = 0.2
    return run(listener)


if __name__ == "__main__":
    timezone.now, serve._run = now, run_briskly
    sys.exit(cli.main())
