"""Dice notation: reading it, scoring it and working out its odds."""

from games.dice.action import Action, torg_bonus
from games.dice.chances import odds, successes
from games.dice.notation import parse
from games.dice.pool import Pool
from games.dice.roll import Die, Notation, Roll, score, score_faces
from games.dice.sums import Sum

__all__ = [
    "Action",
    "Die",
    "Notation",
    "Pool",
    "Roll",
    "Sum",
    "odds",
    "parse",
    "score",
    "score_faces",
    "successes",
    "torg_bonus",
]
