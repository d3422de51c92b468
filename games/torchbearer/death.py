"""The Grind's last toll, which waits for the GM's word."""

from collections.abc import Iterator

from games.core import Offer, Onlooker, Procedure
from games.torchbearer.conditions import Condition
from games.torchbearer.state import Table, afflict


def threaten(table: Table, character: int) -> Table:
    party = table.party
    if character not in party.dying:
        table = table.with_party(party.but(dying=(*party.dying, character)))
        table = table.with_procedure(Death(id=table.next_id, who=character))
    name = table.name(character)
    return table.say(
        f"{name} has nothing left to lose, and dies if the GM confirms it.", about=[character]
    )


def lift(table: Table, character: int) -> Table:
    dying = tuple(each for each in table.party.dying if each != character)
    return table.with_party(table.party.but(dying=dying))


class Death(Procedure):
    kind = "death"
    who: int

    def title(self, table: Table) -> str:
        return f"{table.name(self.who)} at death’s door"

    def stage(self) -> str:
        return "ruling"

    def card(self, table: Table, onlooker: Onlooker) -> str:
        return table.name(self.who)

    def involved(self) -> frozenset[int]:
        return frozenset({self.who})

    def settle(self, table: Table) -> Table:
        if self.who in table.party.dying and not table.sheet(self.who).has(Condition.DEAD):
            return table
        return lift(table, self.who).with_procedure(self.but(done=True))

    def offers(self, table: Table) -> Iterator[Offer]:
        name = table.name(self.who)
        yield Offer(
            "confirm-death",
            f"Confirm {name}’s death",
            lambda *_: afflict(table, self.who, Condition.DEAD),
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
