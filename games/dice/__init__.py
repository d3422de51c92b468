"""Dice notation: reading it, scoring it and working out its odds."""

from games.dice.action import Action, torg_bonus
from games.dice.chances import odds, successes
from games.dice.notation import parse
from games.dice.pool import Pool
from games.dice.roll import Die, Notation, Roll, score, score_faces
from games.dice.sum_odds import totals
from games.dice.sums import Sum, Term, written

__all__ = [
    "Action",
    "Die",
    "Notation",
    "Pool",
    "Roll",
    "Sum",
    "Term",
    "odds",
    "parse",
    "score",
    "score_faces",
    "successes",
    "torg_bonus",
    "totals",
    "written",
]
