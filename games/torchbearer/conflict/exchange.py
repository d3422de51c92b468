"""What a conflict does by itself: disposition, each reveal, and what an action achieves."""

from games.core import Secret
from games.results import Role
from games.torchbearer import pool, referee
from games.torchbearer.attempt import Attempt, Terms
from games.torchbearer.bout import Bout, Side
from games.torchbearer.conditions import Condition
from games.torchbearer.conflict import arming
from games.torchbearer.conflict.actions import NO_ROLL, VERSUS, Action, compromise, meeting
from games.torchbearer.conflict.struggle import Played, Step, Struggle
from games.torchbearer.conflict.team import ACTIONS, FOES, PARTY, Scripted, Team
from games.torchbearer.outcome import Outcome
from games.torchbearer.receipts import receipt
from games.torchbearer.state import Table, has_left
from games.words import listed


def _terms(table: Table, conflict: Struggle, actor: int, skill: str) -> Terms:
    index = conflict.team_of(actor)
    allies = [member for member in conflict.teams[index].able(table) if member != actor]
    # NPCs never click to help, so all who are standing do.
    extras = (("help", len(allies)),) if index == FOES else ()
    return Terms(skill=skill, free=True, in_conflict=True, allies=tuple(allies), extras=extras)


def disposition_bout(table: Table, conflict: Struggle) -> Bout:
    """An NPC's dice stay sealed: with the total public, they would give away its base ability."""
    return Bout(
        attempts=tuple(
            Attempt(
                who=team.captain,
                terms=_terms(table, conflict, team.captain, conflict.rules.disposition).but(
                    ob=0, secret=index == FOES
                ),
            )
            for index, team in enumerate(conflict.teams)
            if not team.start
        )
    )


def without_the_fallen(table: Table, conflict: Struggle) -> Table:
    """Until a side rolls disposition, whoever is out leaves it, and the next in line leads it."""
    for place, attempt in enumerate(conflict.bout.attempts):
        index = conflict.team_of(attempt.roller)
        team = conflict.teams[index]
        able = tuple(team.able(table))
        if attempt.pool or not able or able == team.members:
            continue
        conflict = conflict.with_team(index, team.but(members=able, gone=()))
        fresh = _terms(table, conflict, able[0], attempt.terms.skill)
        terms = attempt.terms.but(allies=fresh.allies, extras=fresh.extras)
        bout = conflict.bout.with_attempt(place, attempt.but(who=able[0], terms=terms))
        conflict = conflict.but(bout=bout)
        fallen = [member for member in team.members if member not in able]
        out = listed(map(table.name, fallen))
        leads = f" {table.name(able[0])} is now captain." if able[0] != team.captain else ""
        about = [*fallen, able[0]] if leads else fallen
        table = table.with_procedure(conflict).say(
            f"The conflict goes on without {out}.{leads}", about=about
        )
    return table


def follow_departures(table: Table, conflict: Struggle) -> Table:
    """Whoever is retired or leaves the party drops out. Brought back, they are out of points."""
    for index, old in enumerate(conflict.teams):
        gone = tuple(member for member in old.members if has_left(table.characters[member]))
        if gone == old.gone:
            continue
        team = old.without(gone)
        conflict = _with_fresh_terms(table, _handed_on(table, conflict, index, team))
        table = table.with_procedure(conflict)
        if left := [member for member in gone if member not in old.gone]:
            line = f"The conflict goes on without {listed(map(table.name, left))}."
            if len(gone) == len(team.members):
                line = f"With {listed(map(table.name, left))} gone, nobody is left on that side."
            table = table.say(line, about=left)
        if back := [member for member in old.gone if member not in gone]:
            line = f"The conflict takes in {listed(map(table.name, back))} again."
            table = table.say(line, about=back)
    return table


def _handed_on(table: Table, conflict: Struggle, index: int, team: Team) -> Struggle:
    """With the actions still to come of those who have gone given to the first who is standing."""
    able, position = team.able(table), conflict.position
    begun = position.action + 1 if conflict.bout.attempts or position.step is Step.MANEUVER else 0
    script = tuple(
        each.but(actor=able[0]) if able and place >= begun and each.actor in team.gone else each
        for place, each in enumerate(team.script)
    )
    return conflict.with_team(index, team.but(script=script))


def _with_fresh_terms(table: Table, conflict: Struggle) -> Struggle:
    """Help and Might, for the action's dice that have yet to fall."""
    for place, attempt in enumerate(conflict.bout.attempts):
        if conflict.position.step is Step.ACTION and not attempt.pool:
            fresh = _action_terms(table, conflict, conflict.team_of(attempt.roller))
            terms = attempt.terms.but(allies=fresh.allies, extras=fresh.extras, might=fresh.might)
            conflict = conflict.but(
                bout=conflict.bout.with_attempt(place, attempt.but(terms=terms))
            )
    return conflict


def follow_weapons(table: Table, conflict: Struggle) -> Table:
    """A weapon may be given away, or got back, between the reveal and the roll."""
    for place, attempt in enumerate(conflict.bout.attempts):
        if attempt.terms.action and not attempt.pool:
            terms = attempt.terms.but(weapon=arming.in_hand(table, conflict, attempt.roller))
            bout = conflict.bout.with_attempt(place, attempt.but(terms=terms))
            conflict = conflict.but(bout=bout)
    return table.with_procedure(conflict)


def _action_terms(table: Table, conflict: Struggle, index: int) -> Terms:
    team, other = conflict.teams[index], conflict.teams[1 - index]
    scripted = team.script[conflict.position.action]
    terms = _terms(table, conflict, scripted.actor, conflict.rules.skill(scripted.action))
    ours, theirs = (
        max((table.sheet(member).might for member in each.able(table)), default=0)
        for each in (team, other)
    )
    disarmed = scripted.actor in team.disarmed
    extras = (
        ("impeded", -team.impeded),
        ("position", 2 * team.positioned),
        ("disarmed", -(disarmed and index == FOES)),
    )
    return terms.but(
        extras=(*terms.extras, *extras),
        might=max(0, ours - theirs) if conflict.rules.might else 0,
        disarmed=disarmed or bool(team.lost_by(scripted.actor)),
        weapon=arming.in_hand(table, conflict, scripted.actor),
        action=scripted.action,
        unattended=team.unattended,
    )


def _with_able_actors(table: Table, conflict: Struggle) -> Struggle:
    """Someone who is out hands their action to the first who is standing."""
    place = conflict.position.action
    for index, team in enumerate(conflict.teams):
        able, scripted = team.able(table), team.script[place]
        if able and scripted.actor not in able:
            script = (*team.script[:place], scripted.but(actor=able[0]), *team.script[place + 1 :])
            conflict = conflict.with_team(index, team.but(script=script))
    return conflict


def action_bout(table: Table, conflict: Struggle) -> Struggle:
    conflict = _with_able_actors(table, conflict)
    pair = [team.script[conflict.position.action] for team in conflict.teams]
    attempts = []
    for index, mine in enumerate(pair):
        meets = meeting(mine.action, pair[1 - index].action)
        if meets is not NO_ROLL:
            terms = _action_terms(table, conflict, index).but(ob=None if meets == VERSUS else meets)
            attempts.append(Attempt(who=mine.actor, terms=terms))
    versus = meeting(pair[PARTY].action, pair[FOES].action) == VERSUS
    return conflict.but(bout=Bout(attempts=tuple(attempts), versus=versus)).at(step=Step.ACTION)


def reveal(table: Table, conflict: Struggle) -> Table:
    """Also when an actor has been put out. A side that has rolled already keeps its dice."""
    rolled = {place: each for place, each in enumerate(conflict.bout.attempts) if each.pool}
    conflict = action_bout(table, conflict)
    for place, attempt in rolled.items():
        conflict = conflict.but(bout=conflict.bout.with_attempt(place, attempt))
    return table.with_procedure(conflict).say(
        f"{heading(conflict)}: {pairing(table, conflict)}.", about=_actors(conflict), role=Role.STEP
    )


def heading(conflict: Struggle) -> str:
    return f"Exchange {conflict.position.exchange}, action {conflict.position.action + 1}"


def pairing(table: Table, conflict: Struggle) -> str:
    def told(scripted: Scripted) -> str:
        weapon = arming.in_hand(table, conflict, scripted.actor)
        return f"{table.name(scripted.actor)}’s {scripted.action}" + (weapon and f" with {weapon}")

    return " against ".join(told(team.script[conflict.position.action]) for team in conflict.teams)


def _actors(conflict: Struggle) -> list[int]:
    """Whom the pairing names."""
    return [team.script[conflict.position.action].actor for team in conflict.teams]


def resolve(table: Table, conflict: Struggle) -> Table:
    before, after = table, conflict
    starting = conflict.position.step is Step.DISPOSITION
    for side, outcome in zip(conflict.sides(before), conflict.bout.outcomes, strict=True):
        apply = _set_disposition if starting else _apply_action
        table, after = apply(table, after, side, outcome)
    opening = () if starting else (f"{heading(conflict)}: {pairing(table, conflict)}.",)
    said = [line.text for line in table.lines[len(before.lines) :] if line.secret is None]
    played = Played(
        position=conflict.position,
        bout=conflict.bout,
        judged=receipt(before, table),
        summary=(*opening, *said),
    )
    after = after.but(bout=Bout(), past=(*conflict.past, played))
    if starting:
        return table.with_procedure(after.at(step=Step.SCRIPT))
    teams = tuple(team.but(impeded=False, positioned=False) for team in after.teams)
    return table.with_procedure(after.at(teams=teams, step=Step.MANEUVER))


def _set_disposition(
    table: Table, conflict: Struggle, side: Side, outcome: Outcome
) -> tuple[Table, Struggle]:
    index = conflict.team_of(side.who.id)
    team, base = conflict.teams[index], conflict.rules.base
    weary = [
        condition
        for condition in (Condition.HUNGRY, Condition.EXHAUSTED)
        if any(table.sheet(member).has(condition) for member in team.staying)
    ]
    total = max(1, outcome.successes + pool.rating(side.who, base) - len(weary))
    working = f" ({outcome.successes} rolled + {base} {pool.rating(side.who, base)}"
    working += "".join(f" − 1 for {condition}" for condition in weary) + ")"
    name = conflict.side_name(table, index)
    table = table.say(
        f"{name} starts at disposition {total}{'' if side.npc else working}.",
        about=[team.captain],
        role=Role.VERDICT,
    )
    table = referee.mark_and_tax(table, side, outcome, "")
    return table, conflict.with_team(index, team.starting_at(total))


def _apply_action(
    table: Table, conflict: Struggle, side: Side, outcome: Outcome
) -> tuple[Table, Struggle]:
    index, position = conflict.team_of(side.who.id), conflict.position
    action = conflict.teams[index].script[position.action].action
    might = ", counting higher Might" if side.attempt.terms.might and outcome.passed else ""
    table = table.say(
        f"{side.name}’s {action} {referee.verdict(side, outcome)}{might}.",
        about=[side.who.id],
        role=Role.VERDICT,
    )
    rating = referee.marked(side, outcome)
    if (side.who.id, rating) in position.marked:
        rating = ""
    elif rating:
        conflict = conflict.at(marked=(*position.marked, (side.who.id, rating)))
    table = referee.mark_and_tax(table, side, outcome, rating)
    if outcome.margin <= 0:
        return table, conflict
    if action is Action.MANEUVER:
        return table, conflict.but(position=conflict.position.with_margin(index, outcome.margin))
    target = index if action is Action.DEFEND else 1 - index
    team = conflict.teams[target]
    if action is Action.DEFEND:
        team = team.restored(outcome.margin)
    else:
        team = team.hurt(team.script[position.action].actor, outcome.margin)
    name, about = conflict.side_name(table, target), [team.captain]
    if team.hidden:
        table = table.say(f"{name} is {team.losses}.", about=about, role=Role.STEP)
    line = f"{name} is at {team.disposition} of {team.start}."
    table = table.say(line, Secret() if team.hidden else None, about=about, role=Role.STEP)
    return table, conflict.with_team(target, team)


def go_on(table: Table, conflict: Struggle) -> Table:
    """To the next action, or the next exchange."""
    position = conflict.position
    if position.action + 1 < ACTIONS:
        return reveal(table, conflict.at(action=position.action + 1))
    teams = tuple(team.but(script=(), weapons={}) for team in conflict.teams)
    conflict = conflict.at(teams=teams, step=Step.SCRIPT, exchange=position.exchange + 1, action=0)
    return table.with_procedure(conflict).say(
        f"Exchange {position.exchange + 1}: script again.", role=Role.STEP
    )


def ending(table: Table, conflict: Struggle) -> str:
    if all(team.beaten for team in conflict.teams):
        return "Both sides are at 0. Neither wins, and each owes a major compromise."
    index = FOES if conflict.teams[PARTY].beaten else PARTY
    winner = conflict.teams[index]
    owed = compromise(winner.start, winner.disposition)
    return f"{conflict.side_name(table, index)} wins, and owes {owed}."


def victors(conflict: Struggle) -> list[int]:
    """Whom the ending names: the captain of the side that is left standing, if one is."""
    return [team.captain for team in conflict.teams if not team.beaten]
