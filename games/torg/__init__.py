"""Classic Torg."""

from games.torg.game import TorgGame

GAME = TorgGame()
