"""A story card that has been played to the GM, who rules on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from games import words
from games.core import Dice, Offer, Onlooker, Procedure
from games.fields import Field, Number, Text, Values
from games.references import Who
from games.torg.drama import deck, glory, surplus
from games.torg.drama.cards import Card
from games.torg.table import Torg

_RULING = Text("ruling", "Your ruling, in a line", limit=500)
_AWARD = Number("award", "Possibilities for each stormer in the party", initial=3)


@dataclass(frozen=True, slots=True)
class PleaCard:
    name: str
    effect: str
    wish: str


class Plea(Procedure):
    kind: ClassVar[str] = "plea"
    who: Who
    played: Card
    wish: str = ""
    recorded: bool = False  # it is among the deck's glories, which older releases did not keep

    def title(self, table: Torg) -> str:
        return f"{table.name(self.who)}’s {self.played.name} card"

    def stage(self) -> str:
        return "ruling"

    def card(self, table: Torg, onlooker: Onlooker) -> PleaCard:
        return PleaCard(self.played.name, self.played.effect, self.wish)

    def involved(self) -> frozenset[int]:
        return frozenset({self.who})

    def settle(self, table: Torg) -> Torg:
        taken_back = self.recorded and self.id not in table.shared.glories
        return table.with_procedure(self.but(done=True)) if taken_back else table

    def offers(self, table: Torg) -> Iterator[Offer]:
        fields: list[Field] = [_RULING]
        if self.played.name == "Glory":
            fields.append(_AWARD)
        elif self.played.name == "Subplot":
            # The wish may have been made in a private thread, so the GM chooses what is shown.
            hint = "It stays by the player’s name, for everyone to read in every scene."
            fields.append(Text("story", "A name for the subplot", limit=60, hint=hint))
        yield Offer(
            "grant",
            "Grant it",
            partial(self._grant, table),
            fields=fields,
            waiting=f"rule on {self.played.name}",
            primary=True,
            prose="What comes of it?",
        )
        yield Offer(
            "decline", "Give the card back", partial(self._decline, table), fields=[_RULING]
        )

    def _ruled(self, table: Torg, verb: str, values: Values) -> Torg:
        ruling = words.because(f"The GM {verb} {self.title(table)}", values.text("ruling"))
        return table.with_procedure(self.but(done=True)).say(ruling, about=[self.who])

    def _grant(self, table: Torg, values: Values, dice: Dice) -> Torg:
        table = self._ruled(table, "grants", values)
        if self.played.name == "Glory":
            table = glory.award(table, self.id, values.number("award"))
        if self.played.name == "Subplot":
            subplot = self.played.but(story=values.text("story"))
            return deck.give(table, [subplot], "subplots", self.who)
        return deck.discard(table, [self.played])

    def _decline(self, table: Torg, values: Values, dice: Dice) -> Torg:
        table = self._ruled(glory.forget(table, self.id), "gives back", values)
        return surplus.ask(deck.give_to_play(table, [self.played.but(shown=True)], self.who))
