"""Several NPCs acting in one move, with all their dice in one entry of the log.

It holds their actions for as long as one card can ask about them all, and then puts each on the
table as an ordinary action.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal

from games.core import Dice, Offer, Onlooker, Procedure, Rolled
from games.fields import Choice, Option, Values
from games.references import Who
from games.results import Mood, Result, Role, mood_of, waiting_for
from games.torg import harm, squads
from games.torg.action import card_play, defence, last_call, last_word, rolling, turn, view, voiding
from games.torg.action.procedure import Action
from games.torg.damage_record import Rise
from games.torg.drama import deck
from games.torg.drama.cards import Card
from games.torg.skills import ATTACKS
from games.torg.table import Torg, cannot_act, is_hero, use_action
from games.words import listed

_AWAITED = {"defend": "the defences", "foil": "a card"}


@dataclass(frozen=True, slots=True)
class Row:
    title: str
    rolled: Rolled | None
    standing: str
    passing: bool


@dataclass(frozen=True, slots=True)
class VolleyCard:
    stakes: str
    rows: Sequence[Row]


def stand_up(table: Torg, fallen: Sequence[int]) -> Torg:
    for who in fallen:
        table = harm.rise(use_action(table, who), who, table.party.beat)
    return table


def _is_there(table: Torg, number: int) -> bool:
    who = table.characters[number]
    return who.present and (not who.npc or number in table.party.cast)


class Volley(Procedure):
    kind: ClassVar[str] = "volley"
    step: Literal["defend", "roll", "spend", "foil"] = "roll"
    held: tuple[Action, ...]  # they have no ids of their own yet
    actors: tuple[Who, ...]
    targets: tuple[Who, ...]
    skills: tuple[str, ...]
    fallen: tuple[Who, ...] = ()  # who stand up instead
    beat: int = 0
    entry: int | None = None
    # Each action that it has put on the table, and how it went. None if that has its own line.
    outcomes: dict[int, bool | None] = {}
    aimed: dict[int, Who] = {}  # the target of each of those

    def title(self, table: Torg) -> str:
        return f"{squads.named(table, self.actors)[0]}: {listed(self.skills)}"

    def stage(self) -> str:
        return self.step

    def default(self, table: Torg) -> str:
        match self.step:
            case "defend":
                return "the defences are passive"
            case "spend":
                return "the rolls stand"
            case "foil":
                return "no card is played against them"
        return ""

    def lapse(self, table: Torg) -> Torg:
        if self.step == "foil":
            return self._release_all(table)
        following = {"defend": "roll", "spend": "foil"}.get(self.step, self.step)
        return table.with_procedure(self.but(step=following))

    def settle(self, table: Torg) -> Torg:
        now = self.but(held=tuple(defence.brought_up_to_date(table, each) for each in self.held))
        if now.step == "defend" and not now._undecided(table):
            now = now.but(step="roll")
        if now.step == "spend" and not any(turn.has_choice(table, each) for each in now.held):
            now = now.but(step="foil")
        if now.step == "foil" and not now._foilers(table):
            return now._release_all(table)
        return table.with_procedure(now)

    def involved(self) -> frozenset[int]:
        return frozenset((*self.actors, *self.targets, *self.fallen))

    def linked(self) -> frozenset[int]:
        return frozenset(self.outcomes)

    def void(self, table: Torg, entry: int) -> Torg:
        """The actions on the table take themselves back."""
        if entry != self.entry:
            return table
        for action in self.held:
            table = voiding.give_action_back(table, action)
        for who in self.fallen:
            table = harm.take_back(
                table, who, lambda step: isinstance(step, Rise) and step.beat == self.beat
            )
            if self.beat == table.party.beat:
                table = deck.give_action_back(table, who)
        table = last_call.voided(table, self.id)
        return table.with_procedure(self.but(held=(), entry=None, done=True))

    def card(self, table: Torg, onlooker: Onlooker) -> VolleyCard:
        rows = []
        for action in self.held:
            shown = view.card(table, action, onlooker)
            standing = "" if shown.total is None else f"Total {shown.total}"
            standing += shown.standing and f": {shown.standing}"
            title = " at ".join(map(table.name, action.named))
            rows.append(Row(title, shown.rolled, standing, shown.passing))
        return VolleyCard(self.held[0].terms.stakes if self.held else "", rows)

    def results(self, table: Torg, onlooker: Onlooker) -> list[Result]:
        tried, entries = self.title(table), () if self.entry is None else (self.entry,)
        if not self.done:
            return [
                Result(tried, waiting_for([_AWAITED.get(self.step, "the GM")]), entries=entries)
            ]
        told = {
            number: passed
            for number, passed in self.outcomes.items()
            if passed is not None and not getattr(table.procedures.get(number), "apart", False)
        }
        if not (told and entries):
            return [Result(tried, mood=Mood.EVEN, entries=entries)]
        mood = mood_of(passed=any(told.values()), npc=True)
        return [Result(tried, self._in_words(table, told), mood, entries=entries)]

    def _in_words(self, table: Torg, told: dict[int, bool]) -> str:
        won = [number for number, passed in told.items() if passed]
        attack = bool(self.aimed) and all(skill in ATTACKS for skill in self.skills)
        if not won:
            return f"none of {len(told)} {'hits' if attack else 'succeeds'}"
        struck = Counter(self.aimed[number] for number in won if number in self.aimed)
        names = listed(table.name(who) + (f" ×{n}" if n > 1 else "") for who, n in struck.items())
        words = f"{len(won)} of {len(told)} {'hit' if attack else 'succeed'}"
        return f"{words}: {names}" if struck else words

    def offers(self, table: Torg) -> Iterator[Offer]:
        if self.done:
            return
        if self.entry is None:
            yield from self._defence_offers(table)
        if self.step == "roll":
            yield Offer(
                "roll",
                "Roll for them all",
                lambda values, dice: self.roll(table, dice),
                waiting="roll for the NPCs",
                primary=True,
                rolls=True,
                prose="What do they do?",
            )
        elif self.step == "spend":
            yield from self._spend_offers(table)
        if self.entry is not None:
            yield from self._card_offers(table)
        if not self.outcomes:
            yield Offer(
                "cancel",
                "Cancel the action",
                lambda values, dice: self._cancel(table),
                hint="" if self.entry is None else "Its dice are voided. This cannot be undone.",
                prose="Why, if you care to say",
                rare=True,
            )

    def roll(self, table: Torg, dice: Dice) -> Torg:
        """Whoever has fallen or left since the call drops out, as do those whose target has."""
        held = []
        for action in self.held:
            terms = action.terms
            there = all(_is_there(table, who) for who in (action.actor, *terms.targets))
            if there and not rolling.cannot_roll(table, action.actor, defending=terms.defending):
                table, action, rolled = rolling.throw(table, action, dice)
                held.append(action.but(rolls=(rolled,), step="spend"))
        if not held:
            return table.with_procedure(self.but(held=(), done=True)).say("Nobody is left to roll.")
        fallen = [
            who for who in self.fallen if table.sheet(who).plight(table.settings) == "knocked down"
        ]
        thrown = self.but(
            step="spend",
            held=tuple(held),
            actors=tuple(action.actor for action in held),
            fallen=tuple(fallen),
            beat=table.party.beat,
            entry=held[0].first_entry,
        )
        return stand_up(table.with_procedure(thrown), fallen)

    def _undecided(self, table: Torg) -> dict[int, Action]:
        """Each target with a defence still to choose, and the first attack on them."""
        return {who: each for each in self.held[::-1] for who in turn.undecided(table, each)}

    def _defence_offers(self, table: Torg) -> Iterator[Offer]:
        for who, attack in self._undecided(table).items():
            yield from turn.defend_offer(table, attack, who, primary=self.step == "defend")
            if self.step == "defend":
                yield turn.passive_offer(who, partial(self._stay_passive, table, who))

    def _stay_passive(self, table: Torg, who: int) -> Torg:
        held = tuple(each.but(passed=(*each.passed, who)) for each in self.held)
        return table.with_procedure(self.but(held=held)).say(
            f"{table.name(who)} stays passive.", about=[who], role=Role.STEP
        )

    def _spend_offers(self, table: Torg) -> Iterator[Offer]:
        yield Offer(
            "stand",
            "Let all stand",
            lambda values, dice: table.with_procedure(self.but(step="foil")),
            hint="Keep every total as it is.",
            waiting="stand, or add to the rolls",
            primary=True,
        )
        for action in self.held:
            if not turn.cannot_spend_on(table, action):
                yield Offer(
                    "spend",
                    "Spend a possibility",
                    partial(self._spend, table, action),
                    by=action.actor,
                    rolls=True,
                )

    def _spend(self, table: Torg, action: Action, values: Values, dice: Dice) -> Torg:
        return turn.spend(*self._set_apart(table, action), dice)

    def _foilers(self, table: Torg) -> list[int]:
        return sorted({who for each in self.held for who in last_word.foilers(table, each)})

    def _card_offers(self, table: Torg) -> Iterator[Offer]:
        awaited = self._foilers(table) if self.step == "foil" else []
        hostile = [
            Option(str(each.actor), each.title(table))
            for each in self.held
            if not (is_hero(table, each.actor) or each.terms.defending)
            and (self.step == "spend" or (each.margin or 0) >= 0)
        ]
        for who in table.players if hostile else ():
            for card in deck.playable(table, who.id, ("Opponent Fails",), on=self.entry)[:1]:
                yield Offer(
                    "foil",
                    "Play Opponent Fails",
                    partial(self._foil, table, who.id, card),
                    by=who.id,
                    fields=[Choice("whose", "On", options=hostile)],
                    blocked=cannot_act(table, who.id),
                    primary=who.id in awaited,
                    private=True,
                    prose="What goes wrong for them?",
                )
        for number in awaited:
            held = tuple(each.but(let_go=(*each.let_go, number)) for each in self.held)
            passed = partial(table.with_procedure, self.but(held=held))
            yield last_word.pass_offer(table, number, passed)

    def _foil(self, table: Torg, who: int, card: Card, values: Values, dice: Dice) -> Torg:
        action = next(each for each in self.held if each.actor == values.number("whose"))
        table = deck.play(table, who, card, role=Role.STEP)
        return card_play.foiled(*self._set_apart(table, action), who, card)

    def _set_apart(self, table: Torg, action: Action) -> tuple[Torg, Action]:
        own = action.but(id=table.next_id, apart=True)
        held = tuple(each for each in self.held if each.actor != action.actor)
        rest = self.but(held=held, outcomes={**self.outcomes, own.id: None})
        return rolling.record(table.with_procedure(rest), own), own

    def _release_all(self, table: Torg) -> Torg:
        outcomes, aimed = dict(self.outcomes), dict[int, int]()
        asked = tuple(self._foilers(table))  # only a deadline leaves any
        for action in self.held:
            number = table.next_id
            action = action.but(id=number, step="ruling", let_go=(*action.let_go, *asked))
            table = action.settle(rolling.record(table, action))
            judged = table.procedures[number]
            assert isinstance(judged, Action)
            if judged.outcome in ("success", "failure"):
                outcomes[number] = judged.outcome == "success"
                aimed |= {} if action.terms.target is None else {number: action.terms.target}
            else:
                outcomes[number] = None
                table = table.with_procedure(judged.but(apart=True))
        return table.with_procedure(self.but(held=(), outcomes=outcomes, aimed=aimed, done=True))

    def _cancel(self, table: Torg) -> Torg:
        table = table.say(
            f"The GM cancels {self.title(table)}.", about=squads.named(table, self.actors)[1]
        )
        if self.entry is None:
            return table.with_procedure(self.but(held=(), done=True))
        return self.void(table, self.entry).voiding(self.entry)
