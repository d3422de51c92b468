"""Collecting the static files, which takes longer than the rest of a start."""

import glob
import hashlib
import logging
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command

from pbp.web import game_files

logger = logging.getLogger(__name__)
# The admin site links these only under PBP_DEBUG, which serves them from where they are.
_UNMINIFIED = [f"admin/js/vendor/*/{name}.js" for name in ("jquery", "select2.full", "xregexp")]


def _fingerprint() -> str:
    found = sorted(
        (name, storage.path(name)) for finder in get_finders() for name, storage in finder.list([])
    )
    digest = hashlib.sha256()
    for name, path in found:
        digest.update(name.encode() + hashlib.sha256(Path(path).read_bytes()).digest())
    return digest.hexdigest()


def _only_in_packages() -> list[str]:
    names = (name for name, _ in game_files.Finder().list([]))
    return [name for name in names if not (settings.ASSETS / "static" / name).exists()]


def collect() -> None:
    """Only if they are not those that were last collected."""
    stamp, fingerprint = Path(settings.STATIC_ROOT) / "collected", _fingerprint()
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    stamp.unlink(missing_ok=True)
    try:
        call_command("collectstatic", verbosity=0, interactive=False, ignore_patterns=_UNMINIFIED)
    except (ValueError, RuntimeError) as error:  # such as a stylesheet that names a missing file
        if not (theirs := _only_in_packages()):
            raise
        left_out = [*_UNMINIFIED, *map(glob.escape, theirs)]
        call_command("collectstatic", verbosity=0, interactive=False, ignore_patterns=left_out)
        logger.warning("The static files of games' packages are served as written. %s", error)
    stamp.write_text(fingerprint)
