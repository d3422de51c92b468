"""A test as it is played out: help, the roll, and the GM's ruling if it needs one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from games.core import Dice, Offer, Onlooker, Preview
from games.custom import boxes, picks, rolling, ruling, telling, turns, working
from games.custom.sheet_rolls import PLAIN
from games.custom.state import Custom
from games.custom.trial import UNNAMED, Trial
from games.fields import Later, Layout, Values
from games.results import Mood, Result, Role

TYPED = "A roll"  # the name of typed notation that was given none
_NO_HELP = "Those who are called together cannot help each other."


class OpenTest(Trial):
    kind: ClassVar[str] = "test"

    def title(self, table: Custom) -> str:
        return f"{table.name(self.who)}: {self.label(table.settings)}"

    def stage(self) -> str:
        return "ruling" if self.throw else "roll"

    def card(self, table: Custom, onlooker: Onlooker) -> telling.Card:
        return telling.card(table, self, onlooker)

    def results(self, table: Custom, onlooker: Onlooker) -> list[Result]:
        return [telling.result(table, self, onlooker)]

    def involved(self) -> frozenset[int]:
        # The dice of a call's NPCs all fall in one post, which names only its first test.
        return frozenset([self.who, *self.helpers, *self.called])

    def default(self, table: Custom) -> str:
        good = self.band is not None and self.band.mood is Mood.GOOD
        return "the result stands" if good else ""

    def lapse(self, table: Custom) -> Custom:
        return table.with_procedure(self.but(done=True)) if self.default(table) else table

    def settle(self, table: Custom) -> Custom:
        who = table.characters[self.who]
        if table.settings.blank:
            return table.with_procedure(self.but(done=True))
        if self.throw or who.present or who.aside:
            return table
        return self._close(table, f"{who.name} is no longer here, so their roll is called off.")

    def void(self, table: Custom, entry: int) -> Custom:
        throw = self.throw
        if not (throw and throw.rolled and throw.rolled.entry == entry):
            return table
        if throw.sealed:  # the notice of the void cannot name it
            line = f"{table.name(self.who)}’s result no longer stands: "
            table = table.say(line + telling.verdict(table, self, Onlooker()), about=[self.who])
        table = ruling.take_back(table, self)
        for receipt in throw.spent:
            table = boxes.take_back(table, self.who, receipt)
        unrolled = self.but(throw=None, ruling=None, voided=(*self.voided, entry))
        return table.with_procedure(unrolled.but(done=self.begun == "rolled"))

    def offers(self, table: Custom) -> Iterator[Offer]:
        if self.throw:
            yield ruling.offer(table, self, self._named(table))
            return
        blocked = working.unrollable(table, self)
        yield self._roll(table, blocked)
        if not blocked:
            yield from self._help(table)
        yield from self._ways_out(table, stuck=bool(blocked))

    def _named(self, table: Custom) -> str:
        """The roll's name after a space, if it has one that the table may read."""
        label = self.label(table.settings)
        return "" if label in (PLAIN, TYPED, UNNAMED) else f" {label}"

    def _roll(self, table: Custom, blocked: str) -> Offer:
        design, who = table.settings, self.who

        def layout() -> Layout:
            known = working.numbers_of(table, who)
            asked = picks.fields(design, self.terms.mechanics, known, self.meant)
            return [asked, *turns.ending_fields(table, who)]

        def preview(values: Values) -> Preview:
            return working.preview(self, working.work_out(table, self, picks.read(design, values)))

        def run(values: Values, dice: Dice) -> Custom:
            worked = working.work_out(table, self, picks.read(design, values))
            return turns.end_if_ticked(rolling.roll(table, self, worked, dice), who, values)

        named = self._named(table)
        return Offer(
            "roll",
            f"Roll{named}",
            run,
            by=who,
            fields=Later(layout),
            preview=preview,
            blocked=blocked,
            hint=_NO_HELP if self._help_is_barred(table) else "",
            waiting=f"roll{named}",
            primary=True,
            rolls=True,
            prose="What do you do?",
        )

    def _help_is_barred(self, table: Custom) -> bool:
        helps = self.terms.mechanics.help != "none" and self.terms.is_a_test and not self.npc
        return helps and self._rollers(table) > 1

    def _rollers(self, table: Custom) -> int:
        return sum(not table.characters[each].npc for each in self.called)

    def _help(self, table: Custom) -> Iterator[Offer]:
        """Nobody is awaited for it, and those who must roll too have their hands full."""
        mechanics, name = self.terms.mechanics, table.name(self.who)
        if self.npc or mechanics.help == "none" or not self.terms.is_a_test:
            return
        helping = working.helping(table, self)
        for helper in helping:
            run = partial(self._on_withdraw_help, table, helper)
            yield Offer("withdraw_help", "Take back my help", run, by=helper, rare=True)
        if mechanics.help == "bonus":
            gives = picks.bonus_words(mechanics, mechanics.help_bonus)
        elif helping or self.terms.edge > 0:
            return  # advantage does not pile up
        else:
            gives = "advantage"
        busy, hint = {self.who, *self.called, *self.helpers}, f"It gives {name} {gives}."
        rollers = self._rollers(table)
        for ally in table.players:
            if ally.id not in busy:
                yield Offer(
                    "help",
                    f"Help {name}",
                    partial(self._on_help, table, ally.id),
                    by=ally.id,
                    hint=hint,
                    # It gets a tab of the reply box, unless a call of many would crowd that.
                    primary=rollers <= 2 and not ally.unplayed,
                    prose="How do you help?",
                )

    def _on_help(self, table: Custom, helper: int, values: Values, dice: Dice) -> Custom:
        line = f"{table.name(helper)} helps {table.name(self.who)}."
        table = table.say(line, about=[helper, self.who], role=Role.STEP)
        return table.with_procedure(self.but(helpers=(*self.helpers, helper)))

    def _on_withdraw_help(self, table: Custom, helper: int, values: Values, dice: Dice) -> Custom:
        line = f"{table.name(helper)} no longer helps {table.name(self.who)}."
        table = table.say(line, about=[helper, self.who])
        return table.with_procedure(self.but(helpers=tuple(h for h in self.helpers if h != helper)))

    def _ways_out(self, table: Custom, *, stuck: bool) -> Iterator[Offer]:
        name, others = table.name(self.who), self._others_to_roll(table)
        line = f"The GM excuses {name}." if others else f"The GM calls off {name}’s roll."
        yield Offer(
            "cancel",
            f"Excuse {name}" if others else "Call it off",
            lambda values, dice: self._close(table, line),
            waiting="call off a roll that the sheet no longer has" if stuck else "",
            prose="Anything to add?",
            rare=True,
        )
        if others:
            yield Offer(
                "cancel_all",
                "Call it off for everyone",
                partial(self._on_cancel_all, table),
                hint="What has been rolled already stands.",
                prose="Anything to add?",
                rare=True,
            )
        if self.begun == "asked":
            yield Offer(
                "withdraw",
                "Withdraw the roll",
                lambda values, dice: self._close(table, f"{name} withdraws the roll."),
                by=self.who,
                rare=True,
            )

    def _others_to_roll(self, table: Custom) -> list[OpenTest]:
        if self.who not in self.called:
            return []
        first = self.id - self.called.index(self.who)
        tests = (table.procedures.get(first + place) for place in range(len(self.called)))
        unrolled = (t for t in tests if isinstance(t, OpenTest) and not (t.done or t.throw))
        return [each for each in unrolled if each.id != self.id]

    def _on_cancel_all(self, table: Custom, values: Values, dice: Dice) -> Custom:
        for test in (self, *self._others_to_roll(table)):
            table = table.with_procedure(test.but(done=True))
        return table.say("The GM calls off the roll for all who have yet to make it.")

    def _close(self, table: Custom, line: str) -> Custom:
        return table.say(line, about=[self.who]).with_procedure(self.but(done=True))
