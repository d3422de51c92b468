"""The games that installed packages add, each by an entry point in the group `pbp.games`.

Importing the registry loads none of them, so a package may import it, or be imported first.
"""

import re
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from games.core import Game, Stored
from games.registry import GAMES, register

GROUP = "pbp.games"
KEY = re.compile(r"[a-z][a-z0-9_-]{0,29}")  # it is stored, and is a part of file names
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")  # of a package, as pip takes it
_WORDS = ("key", "name", "blurb", "npc_number", "sample_roll")
_TYPES = ("sheet_type", "party_type", "shared_type", "settings_type")


@dataclass(frozen=True)
class Package:
    """One entry point: the game that it added, or why it added none."""

    name: str
    version: str
    key: str = ""
    homes: tuple[Path, ...] = ()  # the folder of its module, and those of the packages above it
    fault: str = ""

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    def folders(self, name: str) -> list[Path]:
        return [home / name for home in self.homes if (home / name).is_dir()]


class _Unfit(Exception):
    pass


@cache
def installed() -> list[Package]:
    """The first call registers their games."""
    return load(metadata.distributions())


def folders(name: str) -> list[Path]:
    """Every package's `templates` or `static`."""
    return list(dict.fromkeys(path for each in installed() for path in each.folders(name)))


def name_of(key: str) -> str:
    """The package that added this game, if one did."""
    return next((each.name for each in installed() if each.key == key), "")


def load(distributions: Iterable[metadata.Distribution]) -> list[Package]:
    """By name, so that lists and clashes come out the same on every machine. It never raises."""
    having: dict[str, metadata.Distribution] = {}
    for each in distributions:
        try:
            if each.entry_points.select(group=GROUP):
                having.setdefault(each.name.lower(), each)  # the first is the one that imports
        except Exception:  # damaged records, of a package that may have nothing to do with us
            continue
    return [
        _add(each.name, each.version, point)
        for _, each in sorted(having.items())
        for point in each.entry_points.select(group=GROUP)
    ]


def _add(name: str, version: str, point: metadata.EntryPoint) -> Package:
    try:
        game = _imported(point)
        _check(game, point.value)
    except _Unfit as unfit:
        return Package(name, version, fault=str(unfit))
    except (Exception, SystemExit) as error:
        return Package(name, version, fault=f"{point.value} could not be loaded: {_cause(error)}.")
    assert isinstance(game, Game)
    register(game)
    return Package(name, version, game.key, _homes(point.module))


def _imported(point: metadata.EntryPoint) -> object:
    """What it registers by itself is taken back, so that no package displaces a game."""
    before = dict(GAMES)
    try:
        return point.load()
    finally:
        GAMES.update(before)
        for key in GAMES.keys() - before.keys():
            del GAMES[key]


def _check(game: object, target: str) -> None:
    if not isinstance(game, Game):
        raise _Unfit(f"{target} is not a game. It must be an instance of games.core.Game.")
    lacks = [name for name in _WORDS if not isinstance(getattr(game, name, None), str)]
    for name in _TYPES:
        shape = getattr(game, name, None)
        if not (isinstance(shape, type) and issubclass(shape, Stored)):
            lacks.append(name)
    if not hasattr(game, "procedure_types"):
        lacks.append("procedure_types")
    if lacks:
        raise _Unfit(f"{target} is not a whole game. It lacks {', '.join(lacks)}.")
    if not KEY.fullmatch(game.key):
        raise _Unfit(
            f"Its key, “{game.key}”, must be a small letter, "
            "then at most 29 small letters, digits, “-” or “_”."
        )
    if GAMES.get(game.key, game) is not game:
        raise _Unfit(f"Its key, “{game.key}”, is in use by {GAMES[game.key].name}.")


def _cause(error: BaseException) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    ours = last.filename == __file__ or "importlib" in last.filename
    where = "" if ours else f" ({last.filename}, line {last.lineno})"
    return " ".join(f"{type(error).__name__}: {error}".split()).rstrip(".") + where


def _homes(module: str) -> tuple[Path, ...]:
    """A module that is in no package has none, since its folder is everyone's."""
    parts = module.split(".")
    above = (sys.modules.get(".".join(parts[:end])) for end in range(len(parts), 0, -1))
    return tuple(Path(path) for each in above for path in getattr(each, "__path__", ()))
