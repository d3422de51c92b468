"""The one card that shows a conflict, holding only what its onlooker may know."""

from dataclasses import dataclass, replace

from games.core import Onlooker
from games.torchbearer.cards import SideCard, side_card
from games.torchbearer.conflict import arming, exchange
from games.torchbearer.conflict.actions import NO_ROLL, VERSUS, Action, meeting
from games.torchbearer.conflict.struggle import Step, Struggle
from games.torchbearer.conflict.team import FOES
from games.torchbearer.state import Table

_WORDS = {NO_ROLL: "no roll", VERSUS: VERSUS, 0: "Ob 0", 3: "Ob 3"}
_MEETINGS = [(str(mine), [_WORDS[meeting(mine, theirs)] for theirs in Action]) for mine in Action]


@dataclass(frozen=True, slots=True)
class MemberCard:
    name: str
    points: int | None
    captain: bool
    disarmed: bool
    lost: list[str]  # weapons


@dataclass(frozen=True, slots=True)
class ActionCard:
    action: str  # empty while it is hidden from this onlooker
    actor: str
    state: str  # "played", "current" or "secret"
    weapon: str = ""


@dataclass(frozen=True, slots=True)
class TeamCard:
    name: str
    disposition: int
    start: int
    members: list[MemberCard]
    script: list[ActionCard]
    effects: list[str]  # of Maneuvers, carried into the next exchange
    losses: str = ""  # in place of the numbers, if those are hidden from this onlooker
    hidden: bool = False  # from the players


@dataclass(frozen=True, slots=True)
class Tracker:
    stakes: str
    heading: str
    scripting: bool
    meetings: list[tuple[str, list[str]]]
    teams: list[TeamCard]
    sides: list[SideCard]
    history: list[tuple[str, ...]]


def _script(table: Table, conflict: Struggle, index: int, onlooker: Onlooker) -> list[ActionCard]:
    team, position = conflict.teams[index], conflict.position
    held = [member in onlooker.characters for member in team.members]
    # A GM who has taken over one of the party is still its opponent.
    ours = (index == FOES or all(held)) if onlooker.gm else any(held)
    revealed = position.action + 1 if all(each.script for each in conflict.teams) else 0
    current = position.action if position.step is not Step.COMPROMISE else None
    cards = []
    for place, scripted in enumerate(team.script):
        state = "secret" if place >= revealed else "current" if place == current else "played"
        if state == "secret" and not ours:
            cards.append(ActionCard("", "", state))
        else:
            actor = scripted.actor
            weapon = "" if state == "played" else arming.in_hand(table, conflict, actor)
            cards.append(ActionCard(str(scripted.action), table.name(actor), state, weapon))
    return cards


def _team(table: Table, conflict: Struggle, index: int, onlooker: Onlooker) -> TeamCard:
    team = conflict.teams[index]
    unseen = team.hidden and not onlooker.gm
    shares = zip(team.members, team.points, strict=False)
    points = {member: left for member, left in shares if not (unseen and left)}
    effects = {"−1D next action": team.impeded, "+2D next action": team.positioned}
    carried = conflict.position.step is Step.SCRIPT
    return TeamCard(
        effects=[words for words, holds in effects.items() if holds and carried],
        name=conflict.side_name(table, index),
        disposition=0 if unseen else team.disposition,
        start=0 if unseen else team.start,
        losses=team.losses if unseen else "",
        hidden=team.hidden,
        members=[
            MemberCard(
                table.name(each),
                points.get(each),
                each == team.captain,
                each in team.disarmed,
                team.lost_by(each),
            )
            for each in team.members
            if each not in team.gone
        ],
        script=_script(table, conflict, index, onlooker),
    )


def _heading(table: Table, conflict: Struggle) -> str:
    rules, position = conflict.rules, conflict.position
    if position.step is Step.DISPOSITION:
        return f"Disposition: {rules.disposition} + {rules.base}"
    if position.step is Step.SCRIPT:
        return f"Exchange {position.exchange}: scripting"
    if position.step is Step.COMPROMISE:
        return exchange.ending(table, conflict)
    return f"{exchange.heading(conflict)}: {exchange.pairing(table, conflict)}"


def tracker(table: Table, conflict: Struggle, onlooker: Onlooker) -> Tracker:
    sides = [side_card(side, onlooker) for side in conflict.sides(table)]
    if conflict.position.step is Step.DISPOSITION:
        sides = [replace(side, ob="") for side in sides]
    return Tracker(
        stakes=conflict.stakes,
        heading=_heading(table, conflict),
        scripting=conflict.position.step is Step.SCRIPT,
        meetings=_MEETINGS,
        teams=[_team(table, conflict, index, onlooker) for index in range(len(conflict.teams))],
        sides=sides,
        history=[played.summary for played in conflict.past],
    )
