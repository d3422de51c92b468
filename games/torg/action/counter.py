"""Bidding for another die, and the window in which an opponent may counter the bid."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from games import roster
from games.core import Dice, Offer
from games.fields import Choice, Later, Option, Values
from games.results import Role
from games.torg.action import rolling
from games.torg.action.attempt import Attempt
from games.torg.drama.cards import Card
from games.torg.possibilities import cannot_spend, in_hand, pay
from games.torg.table import Someone, Torg, in_scene, is_hero, is_npc

NEVER = "never_counter"
WHEN_TARGET = "counter_when_target"
ORDERS = (
    Option(NEVER, "Never counter: do not wait for me"),
    Option(WHEN_TARGET, "Counter when I am the target"),
)
MOST_NAMED = 30  # NPCs with a button each, as many as a squad has. The rest are chosen from a list
_HINT = "Spend a possibility: both are gone, and the die is never rolled."
_PROSE = "How do you fight it?"


@dataclass
class _Side:
    """The heroes or the villains in the scene, and those of them who have a possibility to use."""

    players: list[Someone] = field(default_factory=list)
    npcs: list[Someone] = field(default_factory=list)
    spenders: dict[int, Someone] = field(default_factory=dict)  # the players first

    def able(self, action: Attempt) -> Iterator[Someone]:
        barred = {action.actor, *action.terms.unaware}
        return (who for who in self.spenders.values() if who.id not in barred)

    def able_targets(self, action: Attempt) -> list[Someone]:
        aware = set(action.terms.targets) - {action.actor, *action.terms.unaware}
        found = (self.spenders[who] for who in aware if who in self.spenders)
        return sorted(found, key=lambda who: (who.npc, who.id))


def bid(table: Torg, action: Attempt, dice: Dice, card: Card | None = None) -> Torg:
    """The actor has paid for a die. It is rolled now, unless someone counters or might."""
    action = action.spending(table, action.actor, "die", card).but(step="counter", passed=())
    if _by_order(table, action) is None and not _awaited(table, action):
        return rolling.roll_extra_die(table, action, dice)
    return table.with_procedure(action)


def settle(table: Torg, action: Attempt) -> Torg:
    if (who := _by_order(table, action)) is not None:
        return _counter(table, action, who, "to counter, by standing order")
    return table if _awaited(table, action) else close(table, action)


def close(table: Torg, action: Attempt) -> Torg:
    return table.with_procedure(action.but(step="die")).say("Nobody counters.", role=Role.STEP)


def offers(table: Torg, action: Attempt) -> Iterator[Offer]:
    awaited, side = _awaited(table, action), _opponents(table, action)
    # The GM decides for all the NPCs at once, so one of them stands for the rest.
    able = list(islice((who.id for who in side.able(action) if who.npc), MOST_NAMED))
    targets = [who.id for who in side.able_targets(action) if who.npc]
    foremost = action.terms.target if action.terms.target in targets else next(iter(able), None)
    likeliest = [foremost] if foremost is not None else []
    likeliest += [*targets, *able, *(who.id for who in side.npcs[:MOST_NAMED])]
    named = list(dict.fromkeys(likeliest))[:MOST_NAMED]
    for who in (*side.players, *(table.characters[number] for number in sorted(named))):
        if who.id != action.actor and who.id not in action.passed:
            yield Offer(
                "counter",
                f"Counter as {who.name}" if who.npc else "Counter",
                partial(_counter_now, table, action, who.id),
                by=who.id,
                hint=f"{_HINT} {in_hand(table, who.id)}",
                blocked=_cannot_counter(table, action, who),
                waiting="counter or let it go" if who.id in awaited else "",
                primary=who.id in awaited or (who.id == foremost and None in awaited),
                prose=_PROSE,
            )
    if any(who.npc and who.id not in named for who in side.able(action)):
        yield Offer(
            "counter-as",
            "Counter as another NPC",
            lambda values, dice: _counter(table, action, int(values.text("who")), "to counter"),
            fields=Later(lambda: [_any_npc(side, action)]),
            hint=_HINT,
            rare=True,
            prose=_PROSE,
        )
    for decider in awaited:
        yield Offer(
            "pass",
            "Let it go",
            partial(_pass, table, action, decider),
            by=decider,
            waiting="decide on a counter" if decider is None else "",
            primary=decider is None and foremost is None,
        )


def _any_npc(side: _Side, action: Attempt) -> Choice:
    able = (who for who in side.able(action) if who.npc)
    return Choice("who", "Who counters", [Option(str(who.id), who.name) for who in able])


def _sides(table: Torg) -> dict[bool, _Side]:
    sides = {True: _Side(), False: _Side()}
    for who in in_scene(table):
        side = sides[is_hero(table, who.id)]
        (side.npcs if who.npc else side.players).append(who)
        if not cannot_spend(table, who.id):
            side.spenders[who.id] = who
    return sides


def _opponents(table: Torg, action: Attempt) -> _Side:
    """The target and the target's allies. With no target, only a villain is surely opposed."""
    terms, hero = action.terms, is_hero(table, action.actor)
    if terms.target is None and hero and not (terms.forced or terms.defending):
        return _Side()
    inputs = table.settings, table.shared, table.party
    sides = roster.once(table.characters, _sides, partial(_sides, table), *inputs)
    return sides[not hero if terms.target is None else is_hero(table, terms.target)]


def _cannot_counter(table: Torg, action: Attempt, who: Someone) -> str:
    if who.id in action.terms.unaware:
        return f"{who.name} is not aware of this action."
    return cannot_spend(table, who.id)


def _by_order(table: Torg, action: Attempt) -> int | None:
    targets = _opponents(table, action).able_targets(action)
    return next((who.id for who in targets if WHEN_TARGET in who.orders), None)


def _awaited(table: Torg, action: Attempt) -> list[int | None]:
    """The GM (None) answers for all the NPCs, so that the wait names no stormer among them."""
    side = _opponents(table, action)
    deciders: list[int | None] = []
    for who in side.able(action):
        if NEVER not in who.orders and not who.away:
            deciders.append(None if who.npc else who.id)
            if who.npc:
                break
    bluffing = table.settings.bluff and side.npcs
    if (action.terms.forced or bluffing) and not is_npc(table, action.actor):
        deciders.append(None)
    return [decider for decider in dict.fromkeys(deciders) if decider not in action.passed]


def _counter(table: Torg, action: Attempt, who: int, purpose: str) -> Torg:
    action = action.marking_bid(countered=True).spending(table, who, "counter")
    table = pay(table, who, action.id, purpose).say(
        f"{table.name(action.actor)} gets no extra die.", about=[action.actor], role=Role.STEP
    )
    return table.with_procedure(action.but(step="spend"))


def _counter_now(table: Torg, action: Attempt, who: int, values: Values, dice: Dice) -> Torg:
    return _counter(table, action, who, "to counter")


def _pass(table: Torg, action: Attempt, who: int | None, values: Values, dice: Dice) -> Torg:
    name = "The GM" if who is None else table.name(who)
    about = [] if who is None else [who]
    return table.with_procedure(action.but(passed=(*action.passed, who))).say(
        f"{name} lets it go.", about=about, role=Role.STEP
    )
