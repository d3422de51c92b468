"""Which rolls allow a Glory card, followed so that a void can take back the card and its award."""

from games import words
from games.torg import possibilities
from games.torg.drama import deck, surplus
from games.torg.drama.cards import Card, Glory
from games.torg.table import Torg, change_party

GLORIOUS = 60


def allow(table: Torg, action: int) -> Torg:
    return _allowed_by(table, (*_allowing(table), action))


def lapse(table: Torg) -> Torg:
    return _allowed_by(table, ())


def play(table: Torg, plea: int, who: int, card: Card) -> Torg:
    """One card uses up all the rolls so far."""
    played = Glory(who=who, card=card, beat=table.party.beat, actions=_allowing(table))
    return lapse(_keep(table, plea, played))


def award(table: Torg, plea: int, number: int) -> Torg:
    stormers = tuple(who.id for who in table.players if who.sheet.stormer and number)
    for who in stormers:
        table = possibilities.gain(table, who, number, plea=plea)
    if stormers:
        table = table.say(f"Each stormer in the party gains {words.possibilities(number)}.")
    played = table.shared.glories.get(plea)  # an older release kept none
    return _keep(table, plea, played and played.but(award=number, gainers=stormers))


def forget(table: Torg, plea: int) -> Torg:
    return _keep(table, plea, None)


def withdraw(table: Torg, action: int) -> Torg:
    """That action has no die total of 60, whether or not it had one."""
    table = _allowed_by(table, tuple(each for each in _allowing(table) if each != action))
    for plea, played in sorted(table.shared.glories.items()):
        if played.actions == (action,):
            table = _take_back(table, plea, played)
        elif action in played.actions:
            others = tuple(each for each in played.actions if each != action)
            table = _keep(table, plea, played.but(actions=others))
    return table


def _take_back(table: Torg, plea: int, played: Glory) -> Torg:
    who, name = played.who, table.name(played.who)
    table = forget(table, plea).say(f"No roll now allows {name}’s Glory card.", about=[who])
    if played.award is None:
        table = deck.give_back(table, played.card, who, played.beat)
        return surplus.ask(table).say(f"{name} gets Glory back.", about=[who])
    for gainer in played.gainers:
        table = possibilities.take_back_award(table, gainer, played.award, plea)
    return possibilities.return_card(table, who, played.card, played.beat)


def _allowing(table: Torg) -> tuple[int, ...]:
    party = table.party
    return () if party.glory is None else (*party.earlier_glory, party.glory)


def _allowed_by(table: Torg, actions: tuple[int, ...]) -> Torg:
    return change_party(table, glory=actions[-1] if actions else None, earlier_glory=actions[:-1])


def _keep(table: Torg, plea: int, played: Glory | None) -> Torg:
    glories = {n: each for n, each in {**table.shared.glories, plea: played}.items() if each}
    return table.with_shared(table.shared.but(glories=glories))
