"""The static files of games: finding those that packages bring, and a game's stylesheet."""

from functools import cache
from typing import Any

from django.contrib.staticfiles import finders
from django.core.files.storage import FileSystemStorage

from games import packages


class Finder(finders.FileSystemFinder):
    """It is asked last, so that no package replaces a file of the site's."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        roots = [str(folder) for folder in packages.folders("static")]
        self.locations = [("", root) for root in roots]
        self.storages = {root: FileSystemStorage(location=root) for root in roots}

    def check(self, **kwargs: Any) -> list[Any]:
        return []  # its parent's checks are of STATICFILES_DIRS


@cache
def stylesheet(game: str) -> str:
    """Its name among the static files, unless the game has none."""
    name = f"css/{game}.css"
    return name if finders.find(name) else ""
