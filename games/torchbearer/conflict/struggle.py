"""A conflict's state, and how it is taken back."""

from abc import ABC
from enum import StrEnum
from typing import Annotated, Self

from games.core import Frozen
from games.references import Known, Who, need, on_import, one_of
from games.torchbearer import grind, rewind
from games.torchbearer.bout import Bout, Rolling
from games.torchbearer.conflict.actions import KINDS, Kind
from games.torchbearer.conflict.team import ACTIONS, PARTY, Team
from games.torchbearer.receipts import Receipt, refund
from games.torchbearer.state import Table
from games.words import listed


class Step(StrEnum):
    DISPOSITION = "disposition"
    SCRIPT = "script"
    ACTION = "action"
    MANEUVER = "maneuver"
    COMPROMISE = "compromise"


def _check_points(teams: tuple[Team, Team], _: Known) -> None:
    for team in teams:
        need(len(team.points) == len(team.members) or not team.start, "points are missing")


class Position(Frozen):
    """All that a void has to put back."""

    teams: Annotated[tuple[Team, Team], on_import(_check_points)]
    step: Step = Step.DISPOSITION
    exchange: int = 1
    action: Annotated[int, one_of(*range(ACTIONS))] = 0
    margins: tuple[int, int] = (0, 0)  # of Maneuvers, still to be spent
    marked: tuple[tuple[Who, str], ...] = ()  # one mark a skill, for each character

    def with_team(self, index: int, team: Team) -> Self:
        return self.but(teams=(team, self.teams[1]) if index == PARTY else (self.teams[0], team))

    def with_margin(self, index: int, margin: int) -> Self:
        ours, theirs = self.margins
        return self.but(margins=(margin, theirs) if index == PARTY else (ours, margin))


class Played(Frozen):
    """A bout that has been resolved, and how things stood just before."""

    position: Position
    bout: Bout
    judged: Receipt
    summary: tuple[str, ...]


class Struggle(Rolling, ABC):
    type: Annotated[str, one_of(*KINDS)]
    stakes: str = ""
    position: Position
    past: tuple[Played, ...] = ()
    paid: Receipt  # the check, in camp
    free: bool = False
    ruled: Receipt | None = None
    turn_taken: int | None = None

    @property
    def rules(self) -> Kind:
        return KINDS[self.type]

    @property
    def teams(self) -> tuple[Team, Team]:
        return self.position.teams

    def involved(self) -> frozenset[int]:
        """Every member counts towards a side's disposition, help and Might."""
        positions = (self.position, *(played.position for played in self.past))
        return frozenset(who for each in positions for team in each.teams for who in team.members)

    @property
    def wielded(self) -> dict[int, str]:
        """The pick with which each member last acted. These have all been revealed."""
        acted = (
            (team.script[played.position.action].actor, team)
            for played in self.past
            if played.position.step is Step.ACTION
            for team in played.position.teams
        )
        return {who: team.weapons[who] for who, team in acted if who in team.weapons}

    def team_of(self, character: int) -> int:
        return int(character not in self.teams[PARTY].members)

    def team_name(self, table: Table, index: int) -> str:
        return listed(map(table.name, self.teams[index].staying))

    def side_name(self, table: Table, index: int) -> str:
        return f"{table.name(self.teams[index].captain)}’s side"

    def at(self, **changes: object) -> Self:
        return self.but(position=self.position.but(**changes))

    def with_team(self, index: int, team: Team) -> Self:
        return self.but(position=self.position.with_team(index, team))

    def finish(self, table: Table, ruled: Receipt | None = None) -> Table:
        # One that is ended early was still being fought, by every light.
        over = self.past and self.position.step is Step.COMPROMISE
        lit = self.past[-1].bout.lights_lit if over else None
        stint = None if self.free else self.paid.stint
        table, taken = grind.end_turn(table, stint, self.id, [self.id], lit)
        if picks := {str(who): weapon for who, weapon in self.wielded.items() if weapon}:
            table = table.with_party(table.party.but(wielded=table.party.wielded | picks))
        return table.with_procedure(self.but(done=True, ruled=ruled, turn_taken=taken))

    def _step_back(self, table: Table) -> tuple[Table, Self]:
        table, _ = rewind.unroll(table, self.bout)
        last = self.past[-1]
        earlier = self.but(position=last.position, bout=last.bout, past=self.past[:-1])
        return refund(table, last.judged), earlier

    def cancel(self, table: Table) -> Table:
        table, conflict = table.say("The GM cancels the conflict."), self
        while conflict.past:
            table, conflict = conflict._step_back(table)
        table, bout = rewind.unroll(table, conflict.bout)
        return refund(table, self.paid).with_procedure(conflict.but(bout=bout, done=True))

    def void(self, table: Table, entry: int) -> Table:
        """Every later action followed from that roll, so they are voided with it."""
        if not any(entry in bout.entries for bout in (self.bout, *(p.bout for p in self.past))):
            return table
        table = grind.undo_turn(table, self.id, self.turn_taken, self.ruled)
        conflict = self.but(done=False, ruled=None, turn_taken=None)
        while entry not in conflict.bout.entries:
            table, conflict = conflict._step_back(table)
        table, bout = rewind.void(table, conflict.bout, entry)
        return table.with_procedure(conflict.but(bout=bout))
