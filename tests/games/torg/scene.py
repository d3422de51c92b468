"""The cast of the Torg tests, and short ways to set a scene."""

from dataclasses import replace

import pytest

from games import fields
from games.core import Onlooker
from games.refusal import Refusal
from games.torg import GAME
from games.torg.damage import Damage
from games.torg.drama import deck
from games.torg.sheet import Sheet, Skill, Weapon
from games.torg.skills import ATTRIBUTES
from tests.games.harness import Bench

GM = None
SNIPER, PRIEST, DUKE, THUG = 1, 2, 3, 4
TENS = dict.fromkeys(ATTRIBUTES, 10)
RIFLE = Weapon(name="Rifle", damage=18, skill="fire combat")


def dexterous(name, adds):
    return Skill(name=name, attribute="Dexterity", adds=adds)


def refused(words):
    return pytest.raises(Refusal, match=words)


class Scene(Bench):
    """Two heroes, a stormer villain whose dodge is 18, and an ord whose every value is 9."""

    def __init__(self, **settings):
        super().__init__(GAME, **settings)
        gunner = Sheet(attributes=TENS, skills=(dexterous("fire combat", 4),), weapons=(RIFLE,))
        self.seat("Sniper", gunner)
        self.seat("Priest", Sheet(attributes=TENS, skills=(dexterous("dodge", 2),)))
        villain = gunner.but(skills=(dexterous("fire combat", 7), dexterous("dodge", 8)))
        self.seat("Duke", villain, npc=True)
        self.seat("Thug", GAME.quick_npc(9), npc=True)

    def edit(self, who, **changes):
        self.table = self.table.with_sheet(who, self.sheet(who).but(**changes))

    def hurt(self, who, **damage):
        self.edit(who, damage=Damage(**damage))

    def arrange(self, who, **details):
        changed = replace(self.table.characters[who], **details)
        self.table = replace(self.table, characters={**self.table.characters, who: changed})

    def hold(self, who, *names, zone="hands"):
        if not self.table.shared.shuffles:
            self.keep(deck.shuffle(self.table))
        for name in names:
            card = next(card for card in self.table.shared.pile if card.name == name)
            self.keep(deck.give(self.table, [card], zone, who))

    def hand(self, who):
        return [card.name for card in self.table.shared.hand(who)]

    def pool(self, who):
        return [card.name for card in self.table.shared.pool(who)]

    def call(self, who=SNIPER, skill="fire combat", **terms):
        """An NPC's die is left for a move of its own, as a hero's is."""
        later = {"later": True} if who and self.table.characters[who].npc else {}
        self.move(GM, "call", who=who, skill=skill, **later | terms)

    def squad(self, size, name="Trooper", sheet=None):
        sheet = sheet or GAME.quick_npc(9).but(weapons=(RIFLE,))
        return [self.seat(f"{name} {n + 1}", sheet, npc=True, squad=name) for n in range(size)]

    def roll(self, *faces, who=SNIPER, **terms):
        self.call(who, **terms)
        self.move(who, "roll", faces=faces)

    def act(self, *faces, who=SNIPER, **terms):
        self.roll(*faces, who=who, **terms)
        if self.sheet(who).stormer or "stand" in self.offered(who):
            self.move(who, "stand")

    def round(self, **line):
        """The next round, under a line of our choosing. Its own card brings no fatigue."""
        settings = self.table.settings
        self.table = self.table.with_settings(settings.but(drama_deck=False))
        self.move(GM, "round")
        self.table = self.table.with_settings(settings)
        self.move(GM, "initiative", **line)

    def pools(self, *characters):
        return [self.sheet(who).possibilities for who in characters]

    def notation(self):
        return self.entries[-1].rolls[-1].notation

    def waiting(self):
        return {offer.by for offer in self.offers() if offer.waiting}

    def offered(self, by):
        return {offer.key for offer in self.offers() if offer.by == by and not offer.blocked}

    def status(self, *characters, gm=False):
        return GAME.status(self.table, Onlooker(gm, frozenset(characters)))

    def seen_by(self, *characters, gm=False):
        """All that the site could show this onlooker, apart from the players' own sheets."""
        onlooker, table = Onlooker(gm, frozenset(characters)), self.table

        def reaches(secret):
            return not secret or (gm and secret.gm) or secret.characters & onlooker.characters

        seen = [line.text for line in self.lines if reaches(line.secret)]
        for entry in self.entries:
            if all(map(reaches, entry.secrets)):
                seen += [entry.workings, [(roll.notation, roll.result) for roll in entry.rolls]]
        for procedure in table.procedures.values():
            seen += [procedure.title(table), procedure.card(table, onlooker)]
        for procedure in (self.finished | table.procedures).values():
            seen += procedure.results(table, onlooker)
        seen += [procedure.default(table) for procedure in table.procedures.values()]
        for offer in self.offers():
            seen += [(offer.by, offer.waiting)] if offer.waiting else []
            if offer.by in characters or (gm and not offer.private):
                seen += [offer.label, offer.hint, offer.blocked, offer.fields, previewed(offer)]
        return "\n".join(map(str, [*seen, GAME.status(table, onlooker)]))


def previewed(offer):
    if offer.preview and not offer.blocked:
        try:
            return offer.preview(fields.read(offer.fields, fields.prefilled(offer.fields)))
        except Refusal:
            assert offer.key.startswith(("call", "again", "changed")), "only a call starts blank"
    return None
