"""The roll builder, and saved rolls."""

from pbp.actions.rolls import saving
from tests.web.roles import GM, PLAYER1, PLAYERS

WHO = [(PLAYERS, "roll-builder saved-rolls")]
MARKERS = [("zownroll", PLAYER1), ("zgmsaved", GM)]


def furnish(furnished):
    saving.save(furnished.table.player1.seat, "Axe", "1d20+5 dc15", secret=True)


def mark(marked):
    saving.save(marked.player.seat, marked.mark("saved-roll"), "2d6")


def plant_unseen(table):
    saving.save(table.player1.seat, "zownroll", "2d6")
    saving.save(table.gm.seat, "zgmsaved", "2d6")
