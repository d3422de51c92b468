"""Loading games from entry points. No package, however broken, stops the others."""

import sys
from importlib import import_module, metadata
from unittest.mock import patch

import pytest

from games import packages
from games.registry import GAMES

LIKE_DARE = "from pbp_dare import DareGame\nGAME = DareGame()\n"


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    modules = []

    def add(module, source, points=None):
        modules.append(module)
        (tmp_path / f"{module}.py").write_text(source)
        (records := tmp_path / f"{module}-2.dist-info").mkdir()
        (records / "METADATA").write_text(f"Name: {module}\nVersion: 2\n")
        (records / "entry_points.txt").write_text(points or f"[pbp.games]\nx = {module}:GAME\n")

    add.load = lambda: packages.load(metadata.distributions(path=[str(tmp_path)]))
    with patch.dict(GAMES):
        yield add
    for module in modules:
        sys.modules.pop(module, None)


def test_an_installed_package_comes_after_the_games_of_the_site():
    assert list(GAMES)[:3] == ["torchbearer", "torg", "custom"] and "dare" in GAMES
    assert packages.name_of("dare") == "pbp-dare"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("GAME = (", "SyntaxError"),
        ("\n1 / 0", "a_broken.py, line 2"),
        ("raise SystemExit('Goodbye')", "Goodbye"),
        ("", "has no attribute 'GAME'"),
        ("from pbp_dare import DareGame as GAME", "is not a game"),
        (LIKE_DARE + "GAME.key, GAME.sheet_type = 'new', dict", "It lacks sheet_type."),
        (LIKE_DARE + "GAME.key = '../Up'", "must be a small letter"),
        (LIKE_DARE + "GAME.key = 'torg'", "“torg”, is in use by Torg"),
        (LIKE_DARE + "GAME.key = 'torg'\nfrom games.registry import *\nregister(GAME)", "in use"),
    ],
)
def test_a_broken_package_is_named_with_the_cause_and_changes_no_game(install, source, cause):
    before = dict(GAMES)
    install("a_broken", source)
    install("b_sound", LIKE_DARE + "GAME.key = 'sound'")
    broken, sound = install.load()
    assert str(broken) == "a_broken 2" and cause in broken.fault
    assert (sound.key, sound.fault) == ("sound", "")
    assert list(GAMES.items())[:-1] == list(before.items())


@pytest.mark.parametrize("imported_first", [False, True])
def test_a_package_may_register_its_game_itself(install, imported_first):
    install("eager", LIKE_DARE + "GAME.key = 'eager'\nfrom games.registry import *\nregister(GAME)")
    install("damaged", "", points="[console_scripts]\nno equals sign\n")
    if imported_first:
        import_module("eager")
    [package] = install.load()
    assert package.fault == "" and GAMES["eager"] is sys.modules["eager"].GAME
    assert package.homes == ()  # a lone module's folder is all of site-packages
