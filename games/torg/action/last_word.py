"""Waiting for a card that could turn an outcome, where nothing else would leave time to play it."""

from collections.abc import Callable, Iterator
from functools import partial

from games.core import Offer
from games.results import Role
from games.torg.action.attempt import Attempt
from games.torg.drama import deck
from games.torg.possibilities import cannot_spend
from games.torg.table import Someone, Torg, cannot_act, is_hero


def _holders(table: Torg, action: Attempt, card: str) -> list[Someone]:
    return [
        who
        for who in table.players
        if not (who.away or who.id in action.let_go or cannot_act(table, who.id))
        and deck.might_play(table, who.id, (card,), on=action.first_entry)
    ]


def foilers(table: Torg, action: Attempt) -> list[int]:
    """Who is asked about Opponent Fails before a villain's success is judged.

    Nobody is if its blows will wait for their victims, since the card can be played on those.
    Outside rounds any hand might hold one, so only a target is asked.
    """
    terms, margin = action.terms, action.margin
    if is_hero(table, action.actor) or terms.defending or margin is None or margin < 0:
        return []
    victims = [table.characters[who] for who in terms.targets if action.damage is not None]
    if victims and not any(who.npc or who.away or cannot_spend(table, who.id) for who in victims):
        return []
    return [
        who.id
        for who in _holders(table, action, "Opponent Fails")
        if who not in victims and (table.party.round or who.id in terms.targets)
    ]


def awaited(table: Torg, action: Attempt) -> list[int]:
    """A routine miss waits only for a pooled card that could turn it, and only in its round."""
    if action.step == "foil":
        return foilers(table, action)
    if action.step != "failed" or not action.routine or action.stance.beat != table.party.beat:
        return []
    own = [who.id for who in _holders(table, action, "Second Chance") if who.id == action.actor]
    allies = [who.id for who in _holders(table, action, "Supporter") if who.id not in action.named]
    return [*own, *allies]


def offers(table: Torg, action: Attempt) -> Iterator[Offer]:
    for who in awaited(table, action):
        passed = partial(table.with_procedure, action.but(let_go=(*action.let_go, who)))
        yield pass_offer(table, who, passed)


def pass_offer(table: Torg, who: int, passed: Callable[[], Torg]) -> Offer:
    text = f"{table.name(who)} plays no card."
    return Offer(
        "pass",
        "Play no card",
        lambda values, dice: passed().say(text, about=[who], role=Role.STEP),
        by=who,
        waiting="play a card or let it go",
    )


def close(table: Torg, action: Attempt) -> Torg:
    return table.with_procedure(action.but(let_go=(*action.let_go, *awaited(table, action))))
