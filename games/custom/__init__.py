"""Any game: its GM designs the sheet and names the outcomes."""

from games.custom.game import CustomGame

GAME = CustomGame()
