"""A campaign's rules, and the lines that the presets set."""

from games.core import Stored


class Settings(Stored):
    limited_rerolls: bool = False
    floor_ten: bool = False
    resisted: int = 4
    peril: int = 4
    death: int = 7
    ord_peril: int = 3
    ord_death: int = 4
    o_minutes: int = 10
    k_minutes: int = 30
    allowance: int = 10
    cap: int | None = None
    carry_over: bool = False
    bluff: bool = False  # keep the players guessing: a foe always seems able to spend
    drama_deck: bool = True
    hand: int = 4


BY_THE_BOOK = {
    "limited_rerolls": True,
    "floor_ten": True,
    "resisted": 3,
    "peril": 3,
    "death": 4,
    "o_minutes": 1,
}
STANDARD = {name: getattr(Settings(), name) for name in BY_THE_BOOK}
