"""One line a game."""

from games import custom, torchbearer, torg
from games.core import AnyGame

GAMES: dict[str, AnyGame] = {}


def register(game: AnyGame) -> None:
    GAMES[game.key] = game


register(torchbearer.GAME)
register(torg.GAME)
register(custom.GAME)
