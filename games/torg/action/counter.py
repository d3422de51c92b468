"""Bidding for another die, and the window in which an opponent may counter the bid."""

from collections.abc import Iterator
from functools import partial

from games.core import Dice, Offer
from games.fields import Option, Values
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
    awaited = _awaited(table, action)
    # The GM decides for all the NPCs at once, so one of them stands for the rest.
    npcs = [who.id for who in _able(table, action) if who.npc and None in awaited]
    foremost = action.terms.target if action.terms.target in npcs else next(iter(npcs), None)
    for who in _opponents(table, action):
        if who.id not in action.passed:
            yield Offer(
                "counter",
                f"Counter as {who.name}" if who.npc else "Counter",
                partial(_counter_now, table, action, who.id),
                by=who.id,
                hint="Spend a possibility: both are gone, and the die is never rolled. "
                + in_hand(table, who.id),
                blocked=_cannot_counter(table, action, who),
                waiting="counter or let it go" if who.id in awaited else "",
                primary=who.id in awaited or who.id == foremost,
                prose="How do you fight it?",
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


def _opponents(table: Torg, action: Attempt) -> list[Someone]:
    """The target and the target's allies. With no target, only a villain is surely opposed."""
    terms, hero = action.terms, is_hero(table, action.actor)
    if terms.target is None and hero and not (terms.forced or terms.defending):
        return []
    side = not hero if terms.target is None else is_hero(table, terms.target)
    return [
        who for who in in_scene(table) if who.id != action.actor and is_hero(table, who.id) == side
    ]


def _cannot_counter(table: Torg, action: Attempt, who: Someone) -> str:
    if who.id in action.terms.unaware:
        return f"{who.name} is not aware of this action."
    return cannot_spend(table, who.id)


def _able(table: Torg, action: Attempt) -> list[Someone]:
    return [who for who in _opponents(table, action) if not _cannot_counter(table, action, who)]


def _by_order(table: Torg, action: Attempt) -> int | None:
    for who in _able(table, action):
        if who.id in action.terms.targets and WHEN_TARGET in who.orders:
            return who.id
    return None


def _awaited(table: Torg, action: Attempt) -> list[int | None]:
    """The GM (None) answers for all the NPCs, so that the wait names no stormer among them."""
    willing = [who for who in _able(table, action) if NEVER not in who.orders and not who.away]
    deciders: list[int | None] = [None if who.npc else who.id for who in willing]
    bluffing = table.settings.bluff and any(who.npc for who in _opponents(table, action))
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
