"""A conflict as the table meets it: how it starts, and whose move it is."""

from collections.abc import Iterator

from games.core import Dice, Offer, Onlooker
from games.fields import Later, Values
from games.results import Result, Role
from games.torchbearer import checks, ordinary, referee, results, rolling
from games.torchbearer.conflict import exchange, maneuvers, rulings, scripts, start
from games.torchbearer.conflict.struggle import Position, Step, Struggle
from games.torchbearer.conflict.team import ACTIONS, FOES, PARTY
from games.torchbearer.conflict.tracker import Tracker, tracker
from games.torchbearer.defaults import Default
from games.torchbearer.receipts import receipt
from games.torchbearer.state import Phase, Table, cannot_act, living


class Conflict(Struggle):
    kind = "conflict"

    def title(self, table: Table) -> str:
        return f"Conflict with {self.team_name(table, FOES)}: {self.rules.label.lower()}"

    def stage(self) -> str:
        position = self.position
        stage = f"{position.exchange}.{position.action} {position.step} {self.bout.stage}"
        return " ".join([stage, *(str(attempt.who) for attempt in self.bout.attempts)])

    def revealed(self) -> int:
        shown = self.position.action + 1 if all(team.script for team in self.teams) else 0
        return (self.position.exchange - 1) * ACTIONS + shown

    @property
    def _deserted(self) -> bool:
        """One side has nobody left, so all waits for the GM to end it."""
        return any(len(team.gone) == len(team.members) for team in self.teams)

    def offers(self, table: Table) -> list[Offer]:
        found: list[Offer] = []
        step = None if self._deserted else self.position.step
        if step in (Step.DISPOSITION, Step.ACTION):
            found += [*referee.offers(table, self), *self._lone_roll(table)]
            found += referee.overrides(table, self)
        if step in (Step.DISPOSITION, Step.SCRIPT):
            found += scripts.offers(table, self)
        if step is Step.MANEUVER:
            found += maneuvers.offers(table, self)
        found += rulings.offers(table, self)
        return referee.unstuck(found, "compromise", "end the conflict, as one side cannot act")

    def _lone_roll(self, table: Table) -> Iterator[Offer]:
        """When the party has no dice to bring the opponents' with them, it rolls theirs alone."""
        foe, party = rolling.unattended(table, self), self.teams[PARTY]
        if foe is None or any(not (side.npc or side.attempt.rolled) for side in self.sides(table)):
            return
        action = self.teams[FOES].script[self.position.action].action
        for member in party.able(table):
            faces_it = member == party.script[self.position.action].actor
            yield Offer(
                "face",
                f"Face {foe.name}’s {action}",
                lambda _, dice: rolling.roll_unattended(foe, dice),
                by=member,
                hint=f"This rolls {foe.name}’s dice.",
                waiting=f"face {foe.name}’s {action}" if faces_it else "",
                primary=faces_it,
                rolls=True,
                prose="What do you do?",
            )

    def card(self, table: Table, onlooker: Onlooker) -> Tracker:
        return tracker(table, self, onlooker)

    def results(self, table: Table, onlooker: Onlooker) -> list[Result]:
        return list(results.of_conflict(table, self, onlooker))

    def default(self, table: Table) -> Default:
        if self._deserted or self.position.step is Step.COMPROMISE:
            return Default.NONE
        if self.position.step is Step.MANEUVER:
            return Default.FULL_MANEUVER
        return referee.default(self)

    def lapse(self, table: Table) -> Table:
        if not self.default(table):
            return table
        if self.position.step is not Step.MANEUVER:
            return referee.lapse(table, self)
        for index, margin in enumerate(self.position.margins):
            if margin:
                table = maneuvers.spend(table, self.now(table), index)
        return table

    def settle(self, table: Table) -> Table:
        if self.position.step is Step.DISPOSITION:
            table = exchange.without_the_fallen(table, self)
        table = exchange.follow_departures(table, self.now(table))
        table = exchange.follow_weapons(table, self.now(table))
        conflict = self.now(table)
        return table if conflict._deserted else conflict._advance(table)

    def _advance(self, table: Table) -> Table:
        step, over = self.position.step, any(team.beaten for team in self.teams)
        if step is Step.COMPROMISE:
            return table if over else self._resume(table)
        if over:
            ended = self.at(step=Step.COMPROMISE, margins=(0, 0))
            line = exchange.ending(table, self)
            return table.with_procedure(ended).say(line, about=exchange.victors(self))
        if step is Step.SCRIPT:
            ready = all(team.script for team in self.teams)
            return exchange.reveal(table, self) if ready else table
        if step is Step.MANEUVER:
            return self._settle_maneuvers(table)
        if self.bout.decided:
            return exchange.resolve(table, self)
        if step is Step.ACTION and self._actor_is_out(table):
            return exchange.reveal(table, self)
        return referee.settle(table, self)

    def _actor_is_out(self, table: Table) -> bool:
        rolled = {self.team_of(attempt.roller) for attempt in self.bout.attempts if attempt.pool}
        return any(
            team.able(table) and team.script[self.position.action].actor not in team.able(table)
            for index, team in enumerate(self.teams)
            if index not in rolled
        )

    def _settle_maneuvers(self, table: Table) -> Table:
        for index, margin in enumerate(self.position.margins):
            actor = table.characters[maneuvers.actor(self, index)]
            away = actor.away or cannot_act(actor)
            if margin == 1 or (margin and (away or self.teams[index].unattended)):
                return maneuvers.spend(table, self, index)
        return table if any(self.position.margins) else exchange.go_on(table, self)

    def _resume(self, table: Table) -> Table:
        """The GM has given a beaten side its hit points back."""
        if not all(team.start for team in self.teams):
            return table.with_procedure(self.at(step=Step.DISPOSITION))
        if not all(team.script for team in self.teams):
            return table.with_procedure(self.at(step=Step.SCRIPT))
        step = Step.ACTION if self.bout.attempts else Step.MANEUVER
        return table.with_procedure(self.at(step=step))


def _start(table: Table, values: Values, dice: Dice) -> Table:
    party, foes = start.teams(table, values)
    table = before = ordinary.accept_results(table)
    if table.party.phase is Phase.CAMP and not values.flag("free"):
        table = checks.spend(table, party.captain)
    conflict = Conflict(
        id=table.next_id,
        type=values.text("type"),
        stakes=values.text("stakes"),
        position=Position(teams=(party, foes)),
        paid=receipt(before, table),
        free=values.flag("free"),
    )
    sides = f"{conflict.team_name(table, PARTY)} against {conflict.team_name(table, FOES)}"
    stakes = f" At stake: {conflict.stakes}" if conflict.stakes else ""
    table = table.say(
        f"A conflict begins ({conflict.rules.label.lower()}): {sides}.{stakes}",
        about=[*party.members, *foes.members],
        role=Role.OPENING,  # news would stand below the dice that it brings
    )
    table = start.tell_disposition(table, conflict)
    conflict = conflict.but(bout=exchange.disposition_bout(table, conflict))
    table = exchange.without_the_fallen(table.with_procedure(conflict), conflict)
    for side in conflict.now(table).sides(table):
        if side.npc and not (cannot_act(side.who) or values.stepwise):
            return rolling.roll_unattended(side, dice)
    return table


def offer(table: Table) -> Offer:
    blocked = "" if table.has_npcs else "A conflict needs an opponent: add an NPC first."
    return Offer(
        "conflict",
        "Start a conflict",
        lambda values, dice: _start(table, values, dice),
        fields=Later(lambda: start.fields(table)),
        blocked=blocked if living(table) else "There is nobody here to take part.",
        rolls=True,
        prose="Set the scene",
    )
