"""The Grind's last toll, which waits for the GM's word."""

from collections.abc import Iterator

from games.core import Offer, Onlooker, Procedure
from games.references import Who
from games.torchbearer.afflictions import afflict
from games.torchbearer.conditions import Condition
from games.torchbearer.deeds import recorded
from games.torchbearer.state import Table


def threaten(table: Table, character: int) -> Table:
    party = table.party
    if character not in party.dying:
        table = table.with_party(party.but(dying=(*party.dying, character)))
        table = table.with_procedure(Death(id=table.next_id, who=character))
    name = table.name(character)
    return table.say(
        f"{name} has nothing left to lose, and dies if the GM confirms it.", about=[character]
    )


def ask_again(before: Table, after: Table) -> Table:
    """Put it to the GM for whoever a void has brought back to death's door."""
    for character in after.party.dying:
        if character not in before.party.dying:
            after = threaten(_without(after, character), character)
    return after


@recorded("lift", lambda table, character: ["dying"])
def lift(table: Table, character: Who) -> Table:
    return _without(table, character)


@recorded("die", lambda table, character: ["dying", f"{character}.conditions"])
def _die(table: Table, character: Who) -> Table:
    if character not in table.party.dying:
        return table
    return afflict(_without(table, character), character, Condition.DEAD)


def _without(table: Table, character: int) -> Table:
    dying = tuple(each for each in table.party.dying if each != character)
    return table.with_party(table.party.but(dying=dying))


class Death(Procedure):
    kind = "death"
    who: Who

    def title(self, table: Table) -> str:
        return f"{table.name(self.who)} at death’s door"

    def stage(self) -> str:
        return "ruling"

    def card(self, table: Table, onlooker: Onlooker) -> str:
        return table.name(self.who)

    def involved(self) -> frozenset[int]:
        return frozenset({self.who})

    def settle(self, table: Table) -> Table:
        if self.who in table.party.dying:
            if not table.sheet(self.who).has(Condition.DEAD):
                return table
            table = lift(table, self.who)
        return table.with_procedure(self.but(done=True))

    def offers(self, table: Table) -> Iterator[Offer]:
        name = table.name(self.who)
        yield Offer(
            "confirm-death",
            f"Confirm {name}’s death",
            lambda *_: _die(table, self.who),
            about=self.who,
            waiting=f"decide whether {name} dies",
            prose="How does it end?",
        )
        yield Offer(
            "spare",
            f"Spare {name}",
            lambda *_: lift(table, self.who).say(f"The GM spares {name}.", about=[self.who]),
            about=self.who,
            prose="What saves them?",
        )
