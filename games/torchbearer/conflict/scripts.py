"""Scripting three actions in secret, and sharing out hit points."""

from collections.abc import Iterator
from dataclasses import replace

from games.core import Dice, Offer
from games.fields import Choice, Flag, Group, Later, Layout, Number, Option, Values
from games.refusal import Refusal
from games.results import Role
from games.torchbearer.conflict import arming
from games.torchbearer.conflict.actions import Action
from games.torchbearer.conflict.struggle import Step, Struggle
from games.torchbearer.conflict.team import ACTIONS, FOES, PARTY, Scripted, Team
from games.torchbearer.state import Table, named

_SECRET = "The other side sees each action only when it is revealed."
_UNATTENDED = Flag(
    "unattended",
    "Play it out without me",
    hint="Your side’s dice fall with the players’, and a Maneuver does all that its margin "
    "allows. You can still roll first whenever you are here.",
)


def _fields(table: Table, conflict: Struggle, index: int) -> Layout:
    team = conflict.teams[index]
    actors = named(table.characters[member] for member in team.able(table))
    actions = [Option(each, f"{each} ({conflict.rules.skill(each)})") for each in Action]

    def row(n: int) -> Group:
        action = Choice(f"action_{n}", f"Action {n}", actions)
        actor = Choice(f"actor_{n}", "Taken by", actors, actors[(n - 1) % len(actors)].value)
        return Group("", [action, actor] if len(actors) > 1 else [action], layout="row")

    asked: Layout = [*map(row, range(1, ACTIONS + 1)), *arming.fields(table, conflict, index)]
    if index == PARTY:
        return asked
    return [
        *asked,
        replace(_UNATTENDED, initial=team.unattended or conflict.position.exchange == 1),
    ]


def _lock(table: Table, conflict: Struggle, index: int, values: Values, line: str) -> Table:
    first = conflict.teams[index].able(table)[0]
    script = tuple(
        Scripted(
            action=Action(values.text(f"action_{n}")), actor=values.number(f"actor_{n}") or first
        )
        for n in range(1, ACTIONS + 1)
    )
    team = conflict.teams[index].but(
        script=script,
        weapons=arming.read(table, conflict, index, values),
        unattended=values.flag("unattended"),
    )
    return table.with_procedure(conflict.with_team(index, team)).say(
        line, about=[team.captain], role=Role.STEP
    )


def offers(table: Table, conflict: Struggle) -> Iterator[Offer]:
    party, foes = conflict.teams
    # The GM may script while disposition is still being rolled, which saves a visit.
    due = conflict.position.step is Step.SCRIPT
    if not foes.script and foes.able(table):
        yield _script(table, conflict, FOES, None, waits=due)
    able = party.able(table)
    if party.script or not (able and due):
        return
    here = [member for member in able if not table.characters[member].away]
    for member in able:
        yield _script(table, conflict, PARTY, member, waits=member == (here or able)[0])
    if conflict.position.exchange == 1 and len(party.staying) > 1:
        yield _share(table, conflict, (here or able)[0])
    line = f"The GM scripts for {conflict.side_name(table, PARTY)}, in its absence."
    yield Offer(
        "stand-in",
        "Script for the absent players",
        lambda values, _: _lock(table, conflict, PARTY, values, line),
        fields=Later(lambda: _fields(table, conflict, PARTY)),
        blocked="" if foes.script else "Lock your own script first.",
    )


def _script(table: Table, conflict: Struggle, index: int, by: int | None, *, waits: bool) -> Offer:
    line = f"{conflict.side_name(table, index)} has locked its script."
    return Offer(
        "script",
        "Lock the script",
        lambda values, _: _lock(table, conflict, index, values, line),
        by=by,
        fields=Later(lambda: _fields(table, conflict, index)),
        hint=" ".join([_SECRET, *arming.unasked(table, conflict, index)]),
        waiting="script three actions" if waits else "",
        primary=waits or index == FOES,
        follows=index == FOES,
        private=index == PARTY,
    )


def point_fields(table: Table, team: Team) -> list[Number]:
    return [
        Number(f"points_{member}", table.name(member), initial=left)
        for member, left in zip(team.members, team.points, strict=True)
        if member in team.staying
    ]


def read_points(team: Team, values: Values) -> Team:
    return team.but(points=tuple(values.number(f"points_{member}") for member in team.members))


def points_in_words(table: Table, team: Team) -> str:
    pairs = zip(team.members, team.points, strict=True)
    return ", ".join(
        f"{table.name(member)} {left}" for member, left in pairs if member in team.staying
    )


def _share(table: Table, conflict: Struggle, by: int) -> Offer:
    team = conflict.teams[PARTY]

    def run(values: Values, _: Dice) -> Table:
        shared = read_points(team, values)
        if shared.disposition != team.disposition:
            raise Refusal(f"Share out {team.disposition} points; these make {shared.disposition}.")
        after = table.with_procedure(conflict.with_team(PARTY, shared))
        return after.say(
            f"Hit points are shared out: {points_in_words(table, shared)}.",
            about=shared.staying,
            role=Role.STEP,
        )

    fields = [Group(f"{team.disposition} in all", point_fields(table, team), layout="grid")]
    return Offer("share", "Share out hit points differently", run, by=by, fields=fields, rare=True)
