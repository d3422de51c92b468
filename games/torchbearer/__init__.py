"""The rules of Torchbearer."""

from games.torchbearer.game import Torchbearer

GAME = Torchbearer()

__all__ = ["GAME"]
