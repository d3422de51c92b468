"""The test as the table meets it: called by the GM or made by a player, then played out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from games.core import Dice, Offer, Onlooker, Preview
from games.fields import Choice, Group, Later, Layout, Option, Values
from games.refusal import Refusal
from games.results import Result
from games.torchbearer import (
    calls,
    checks,
    last_call,
    picks,
    pool,
    referee,
    results,
    rolling,
    ruling,
)
from games.torchbearer.attempt import Attempt, Terms
from games.torchbearer.bout import Bout, Side
from games.torchbearer.cards import TrialCard, side_card
from games.torchbearer.defaults import Default
from games.torchbearer.skills import ABILITIES, SKILLS
from games.torchbearer.state import Character, Phase, Table, cannot_act, living, named
from games.torchbearer.trial import Trial


class OpenTest(Trial):
    kind = "test"

    def title(self, table: Table) -> str:
        if self.lead.terms.recovers:
            return f"{table.name(self.lead.roller)} recovers from {self.lead.terms.recovers}"
        names = " versus ".join(side.name for side in self.sides(table))
        spell = f" ({self.lead.spell})" if self.lead.spell else ""
        return f"{names}: {self.lead.terms.skill}{spell}"

    def stage(self) -> str:
        if self.judged or self._withheld:
            return "ruling"
        if self.lead.terms.ob is None and not self.bout.versus:
            return "ob"
        return f"{self.bout.stage} {self.lead.who}"

    def offers(self, table: Table) -> list[Offer]:
        found = [
            *referee.offers(table, self),
            *self._rulings(table),
            *self._withdrawal(table),
            calls.amend(table, self),
            *referee.overrides(table, self),
            Offer(
                "cancel",
                "Cancel the test",
                lambda *_: self._called_off(table),
                hint="Any dice are voided, and what was spent is refunded.",
                prose="Anything to add?",
                rare=True,
            ),
        ]
        return referee.unstuck(found, "amend", "reassign or cancel the test")

    def _called_off(self, table: Table) -> Table:
        line = f"The GM cancels the test ({self.title(table)})."
        about = [each.who for each in self.bout.attempts if each.who is not None]
        return self.cancel(table.say(line, about=about))

    def _withdrawal(self, table: Table) -> Iterator[Offer]:
        # Only a player's own test ever lacks an Ob, which tells those stored with no `opened_by`.
        unset = self.lead.terms.ob is None and not self.bout.versus
        who = self.lead.who if unset else self.opened_by
        if who is None or who != self.lead.who or self.bout.entries:
            return
        line = f"{table.name(who)} withdraws the test ({self.lead.terms.skill})."
        yield Offer(
            "withdraw",
            "Withdraw the test",
            lambda *_: self.cancel(table.say(line, about=[who])),
            by=who,
            hint="Anything that either side has spent on it is refunded.",
            rare=True,
        )

    @property
    def _withheld(self) -> bool:
        """The GM keeps them guessing: even a mark on the sheet would tell how it went."""
        return self.lead.terms.guessing and self.bout.decided and not self.judged

    def _rulings(self, table: Table) -> Iterator[Offer]:
        if self._withheld:
            told = self.judge(table)
            for offer in self.now(told)._rulings(told):
                yield replace(offer, waiting=offer.waiting and "rule on the result")
            return
        failed = self.failed(table)
        if failed:
            next_fields = Later(lambda: calls.fields(table, who=failed.who.id, optional=True))
            yield from ruling.offers(self, failed, next_fields, partial(call, follows=self.id))
        # Between two of the party, losing may be trouble enough.
        rivals = self.bout.versus and not any(side.npc for side in self.sides(table))
        task = "accept the result" + (", or disallow the trait" if self._used_trait else "")
        if self.judged and (rivals or not failed):
            yield Offer(
                "accept",
                "Let the result stand",
                lambda *_: self.finish(table),
                waiting="" if failed else task,
                primary=not failed,
                prose="What happens?",
            )

    @property
    def _used_trait(self) -> bool:
        return any(attempt.trait for attempt in self.bout.attempts)

    def under_review(self, table: Table) -> bool:
        """It needs no ruling, and is open only for an objection to a trait, or as the GM asked."""
        return self.judged is not None and not self.done and not self.failed(table)

    def card(self, table: Table, onlooker: Onlooker) -> TrialCard:
        sides = [side_card(side, onlooker) for side in self.sides(table)]
        return TrialCard(self.stakes, self.bout.versus, sides)

    def results(self, table: Table, onlooker: Onlooker) -> list[Result]:
        return list(results.of_test(table, self, onlooker))

    def default(self, table: Table) -> Default:
        if self.under_review(table):
            return Default.RESULT_STANDS
        return Default.NONE if self.stage() in ("ob", "ruling") else referee.default(self)

    def lapse(self, table: Table) -> Table:
        if self.under_review(table):
            return self.finish(table)
        return referee.lapse(table, self) if self.default(table) else table

    def settle(self, table: Table) -> Table:
        if self.under_review(table):
            waits = self._used_trait or self.lead.terms.held
            return table if waits and not self.reviewed else self.finish(table)
        if self.judged or self._withheld:
            return table
        return self.judge(table) if self.bout.decided else referee.settle(table, self)


def accept_results(table: Table) -> Table:
    """A GM who moves the game on has no objection to the tests that are behind it."""
    for number in list(table.procedures):
        test = table.procedures[number]
        if isinstance(test, OpenTest) and test.under_review(table):
            table = test.finish(table)
    return table


def call(table: Table, values: Values, follows: int | None = None) -> Table:
    bouts = calls.read(table, values)
    table = accept_results(table)
    group = table.next_id if len(bouts) > 1 else None
    for place, bout in enumerate(bouts):
        test = OpenTest(
            id=table.next_id,
            bout=bout,
            stakes=values.text("stakes"),
            group=group,
            holds_turn=place == 0,
            follows=follows,
        )
        table = calls.announce(table.with_procedure(test), test, "The GM calls for")
    return table


def _call_and_roll(table: Table, values: Values, dice: Dice) -> Table:
    """An NPC's dice fall with the call.

    Against several characters they fall with each one's instead, as an entry is unsealed whole.
    """
    first = table.next_id
    table = last_call.remember(call(table, values), first, values)
    test = table.procedures[first]
    assert isinstance(test, OpenTest)
    lead = Side(table, test)
    npc = lead if lead.npc else rolling.unattended(table, test)
    return rolling.roll_unattended(npc, dice) if npc and test.group is None else table


def begin(table: Table, character: int, terms: Terms) -> Side:
    bout = Bout(attempts=(Attempt(who=character, terms=terms),))
    return Side(table, OpenTest(id=table.next_id, bout=bout, opened_by=character))


def offers(table: Table) -> Iterator[Offer]:
    yield Offer(
        "call",
        "Call for a test",
        lambda values, dice: _call_and_roll(table, values, dice),
        fields=Later(lambda: calls.fields(table)),
        rolls=table.has_npcs,
        prose="Set the scene",
    )
    yield from last_call.offers(table, _call_and_roll)
    for who in table.players:
        yield own_test(table, who)


_WHEN = Choice(
    "when",
    "When",
    [
        Option("now", "Roll now; the GM sets the Ob and rules"),
        Option("open", "Leave it open for help and the GM’s Ob"),
    ],
    radio=True,
)
_UNLEARNED = {skill: Option(skill, f"{skill} (unlearned)") for skill in SKILLS}


def _skill_options(who: Character) -> list[Option]:
    sheet = who.sheet
    known = [name for name in (*sheet.skills, *ABILITIES) if sheet.knows(name)]
    custom = [name for name in sheet.skills if name not in _UNLEARNED and name not in known]
    return [
        *(Option(name, f"{name} {sheet.dice(name)}") for name in known),
        *(option for name, option in _UNLEARNED.items() if name not in known),
        *(Option(name, f"{name} (unlearned)") for name in custom),
    ]


def own_test(table: Table, who: Character) -> Offer:
    no_check = table.party.phase is Phase.CAMP and not who.sheet.checks
    barred = checks.lacking(who.name) if no_check and not who.sheet.has_free_instinct else ""

    def side(values: Values) -> Side:
        skill = values.text("skill")
        terms = Terms(skill=skill, base=who.sheet.base(skill))
        ours, against = begin(table, who.id, terms), values.maybe_number("against")
        if against is None:
            return ours
        theirs = Attempt(who=against, terms=terms.but(free=True))
        bout = Bout(attempts=(ours.attempt, theirs), versus=True)
        return Side(table, ours.owner.but(bout=bout))

    def waits(values: Values) -> bool:
        return values.text("when") == "open" or bool(values.text("against"))

    def left_open(values: Values) -> OpenTest:
        meant = picks.read(values)
        if no_check and not meant.instinct:
            raise Refusal(checks.lacking(who.name))
        opened = side(values).but(meant=meant)
        pool.check(opened, meant)
        test = opened.owner
        assert isinstance(test, OpenTest)
        return test

    def run(values: Values, dice: Dice) -> Table:
        if not waits(values):
            return rolling.roll(side(values), values, dice)
        test = left_open(values)
        opening = "A test is opened" + (", on instinct:" if values.flag("instinct") else ":")
        return calls.announce(table.with_procedure(test), test, opening)

    def preview(values: Values) -> Preview:
        if waits(values):
            left_open(values)
            return Preview(["Nothing is rolled or spent yet. Your choices are kept for the roll."])
        return rolling.preview(side(values), values)

    def fields() -> Layout:
        others = named(each for each in living(table) if each.id != who.id)
        against = Choice("against", "Against", [Option("", "Nobody"), *others])
        return [
            Choice("skill", "Skill or ability", _skill_options(who)),
            *picks.fields(begin(table, who.id, Terms(skill=""))),
            Group("Ask for help first", [_WHEN], folded=True),
            Group("Versus a companion", [against], folded=True),
        ]

    return Offer(
        "test",
        "Make a test",
        run,
        by=who.id,
        fields=Later(fields),
        preview=preview,
        blocked=cannot_act(who) or barred,
        rolls=True,
        prose="What do you do?",
    )
