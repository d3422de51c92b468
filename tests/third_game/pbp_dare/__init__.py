"""Dare, a whole game in one file: the GM dares you, and you roll a d6 and add your Nerve.

It shows that a game needs only its rules, its templates and an entry point.
"""

from games import core
from games.core import Offer, Place, Preview
from games.fields import Choice, Flag, Number, Option


class Sheet(core.Stored):
    nerve: int = 1
    luck: int = 1
    trophies: int = 0


class Nothing(core.Stored):
    pass


def changed(table, who, **gains):
    sheet = table.sheet(who)
    return table.with_sheet(who, sheet.but(**{k: getattr(sheet, k) + n for k, n in gains.items()}))


class Dare(core.Procedure):
    kind = "dare"
    who: int
    height: int
    hidden: bool = False
    rolled: core.Rolled | None = None
    lucky: bool = False

    def title(self, table):
        return f"A dare for {table.name(self.who)}"

    def stage(self):
        return "boast" if self.rolled else "roll"

    def card(self, table, onlooker):
        return {"height": None if self.hidden and not onlooker.gm else self.height}

    def offers(self, table):
        if self.rolled:
            yield Offer(
                "boast",
                "Boast",
                lambda values, dice: self.lapse(table).say("What a boast!"),
                by=self.who,
                waiting="boast",
            )
            return
        sheet = table.sheet(self.who)
        yield Offer(
            "roll",
            "Roll",
            lambda values, dice: self.roll(table, values.flag("luck"), dice),
            by=self.who,
            fields=[Flag("luck", "Spend luck", blocked="" if sheet.luck else "No luck is left.")],
            preview=lambda values: Preview([f"1d6 + {sheet.nerve + values.flag('luck')}"]),
            waiting="roll",
            primary=True,
            rolls=True,
            prose="What do you do?",
        )
        yield Offer(
            "raise",
            "Raise the dare",
            lambda values, dice: table.with_procedure(self.but(height=self.height + 1)).say(
                "Higher!"
            ),
        )
        yield Offer(
            "cancel", "Call it off", lambda values, dice: self.lapse(table).say("Called off.")
        )

    def roll(self, table, lucky, dice):
        bonus = table.sheet(self.who).nerve + lucky
        rolled = dice.roll(f"1d6+{bonus}", label="The dare", working=f"Nerve {bonus}")
        table = changed(table, self.who, luck=-lucky)
        table = table.with_procedure(self.but(rolled=rolled, lucky=lucky))
        return table.say(
            "Dared and done." if rolled.result["total"] >= self.height else "Fell short."
        )

    def default(self, table):
        return "no boast" if self.rolled else ""

    def lapse(self, table):
        return table.with_procedure(self.but(done=True))

    def settle(self, table):
        who = table.characters[self.who]
        return self.lapse(table) if self.rolled and (who.away or "modest" in who.orders) else table

    def void(self, table, entry):
        if not self.rolled or self.rolled.entry != entry:
            return table
        table = changed(table, self.who, luck=self.lucky)
        return table.with_procedure(self.but(rolled=None, lucky=False, done=False))


class DareGame(core.Game):
    key, name, blurb = "dare", "Dare", "One die and some nerve."
    sheet_type, party_type, shared_type, settings_type = Sheet, Nothing, Nothing, Nothing
    procedure_types = (Dare,)
    pregens = (core.Pregen("Pip", "Afraid of nothing.", Sheet(nerve=3)),)
    orders = (Option("modest", "Never boast"),)
    npc_number, sample_roll = "Nerve", "1d6"

    def quick_npc(self, number):
        return Sheet(nerve=number)

    def sheet_fields(self, sheet, *, npc):
        return [
            Number(name, name.title(), 0, 99, getattr(sheet, name)) for name in ("nerve", "luck")
        ]

    def read_sheet(self, sheet, values):
        return sheet.but(nerve=values.number("nerve"), luck=values.number("luck"))

    def sheet_view(self, table, character):
        return table.sheet(character)

    def facts(self, sheet):
        return {name.title(): str(getattr(sheet, name)) for name in ("nerve", "luck", "trophies")}

    def status(self, table, onlooker):
        return None

    def offers(self, table):
        def call(values, dice):
            who, height = values.number("who"), values.number("height")
            dare = Dare(id=table.next_id, who=who, height=height, hidden=values.flag("hidden"))
            return table.with_procedure(dare).say(f"{table.name(who)} is dared.")

        yield Offer(
            "call",
            "Dare someone",
            call,
            fields=[
                Choice("who", "Who", [Option(str(who.id), who.name) for who in table.players]),
                Number("height", "Height", 1, 9999, 4),
                Flag("hidden", "Hide the height"),
            ],
            blocked="" if table.players else "There is nobody to dare.",
            prose="Set the scene",
        )
        for who in table.players:
            yield Offer(
                "trophy",
                "Award a trophy",
                lambda values, dice, who=who: changed(table, who.id, trophies=1).say(
                    f"{who.name} wins a trophy."
                ),
                about=who.id,
                place=Place.CHARACTER,
            )

    def closing(self, table):
        def close(values, dice):
            closed = table
            for who in table.players:
                closed = changed(closed, who.id, luck=1)
            return closed.say("Everyone gains 1 luck.")

        return Offer("close", "Close", close, preview=lambda _: Preview(["Everyone gains 1 luck."]))


GAME = DareGame()
