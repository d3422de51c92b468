"""A game that is no package is added by `register`, with its folder among the templates'."""

import shutil
from copy import copy, deepcopy

from games import registry
from tests import installing


def test_a_registered_game_plays_and_needs_no_stylesheet(new_table, settings, tmp_path, request):
    game = copy(registry.GAMES["dare"])
    game.key = "bet"
    registry.register(game)
    request.addfinalizer(lambda: registry.GAMES.pop("bet"))
    shutil.copytree(installing.DARE / "pbp_dare/templates/games/dare", tmp_path / "games/bet")
    engines = deepcopy(settings.TEMPLATES)
    engines[0]["DIRS"].append(tmp_path)
    settings.TEMPLATES = engines

    table = new_table("bet")
    table.gm.move("call")
    page = table.player1.read()
    assert "Session 1" in page and "A dare for Brisa" in page and "css/bet.css" not in page
