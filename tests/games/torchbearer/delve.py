"""The party that these tests play with."""

from dataclasses import replace

import pytest

from games.refusal import Refusal
from games.torchbearer import GAME
from games.torchbearer.sheet import Sheet, Trait, rated
from tests.games.harness import Bench

GM = None
ADA, BO, CY, RAT = 1, 2, 3, 4
HIT, SIX, WYRM = 4, 6, 1


def dice(hits, of):
    return [HIT] * hits + [WYRM] * (of - hits)


def refused(reason):
    return pytest.raises(Refusal, match=reason)


def sheet(skills, **details):
    abilities = {"Will": 4, "Health": 5, "Nature": 5, "Resources": 2, "Circles": 3}
    return Sheet(ratings=rated(abilities | skills), **details)


class Delve(Bench):
    """Ada has traits, Bo can help her to scout, Cy cannot, and the rat has Nature 3."""

    def __init__(self, **settings):
        super().__init__(GAME, **settings)
        traits = (Trait(name="Bold"), Trait(name="Sly", level=2), Trait(name="Keen", level=3))
        self.seat("Ada", sheet({"Scout": 3, "Fighter": 3}, traits=traits, instinct="Always peek."))
        self.seat("Bo", sheet({"Scout": 2, "Laborer": 2}, traits=(Trait(name="Calm"),)))
        self.seat("Cy", sheet({"Hunter": 2}))
        self.seat("Rat", GAME.quick_npc(3), npc=True)

    def edit(self, who, **changes):
        self.table = self.table.with_sheet(who, self.sheet(who).but(**changes))

    def rate(self, who, **values):
        self.edit(who, ratings=self.sheet(who).ratings | rated(values))

    def recast(self, who, **details):
        characters = {**self.table.characters, who: replace(self.table.characters[who], **details)}
        self.table = replace(self.table, characters=characters)

    def afflict(self, who, *conditions):
        for condition in conditions:
            self.move(GM, "award-condition", about=who, condition=condition)

    def call(self, skill="Scout", ob=2, who=ADA, **values):
        self.move(GM, "call", who=who, skill=skill, ob=ob, **values)

    def versus(self, against=RAT, **values):
        """Given no faces, the GM leaves an NPC's dice to be rolled later."""
        values.setdefault("later", self.table.characters[against].npc and "faces" not in values)
        self.call(ob=None, against=against, **values)

    def pool(self, who=ADA, **values):
        """What would be rolled, such as "5D +1s"."""
        return self.preview(who, "roll", **values).lines[0].rpartition("= ")[2]

    def play_test(self, skill, ob, faces, **picks):
        """A whole test by Ada."""
        self.call(skill, ob)
        self.move(ADA, "roll", faces=faces, **picks)
        for by, key in ((ADA, "stand"), (GM, "twist"), (GM, "accept")):
            if (by, key) in self.waiting():
                self.move(by, key)

    def turns(self, number):
        for _ in range(number):
            self.move(GM, "add-turn")

    def waiting(self):
        return {(o.by, o.key) for o in self.offers() if o.waiting and not o.blocked}

    def conditions(self, who=ADA):
        return [str(condition) for condition in self.sheet(who).conditions]

    def marks(self, name, who=ADA):
        rating = self.sheet(who).rating(name)
        return rating.value, rating.passes, rating.fails

    @property
    def turn(self):
        return self.table.party.turn

    @property
    def notation(self):
        return self.entries[-1].rolls[-1].notation

    @property
    def idle(self):
        return not self.table.procedures
