"""Remembering the GM's calls, as the answers that their forms gave."""

from games.fields import Value, Values
from games.torg.table import Call, Torg, change_party

MOST_CALLS = 12


def _unaware_of_it(table: Torg) -> tuple[int, ...]:
    return tuple(who.id for who in table.company if who.aside)


def _answer(value: Value) -> tuple[str, ...]:
    if isinstance(value, tuple):
        return value
    if value is None or value is False or value == "":
        return ()
    return ("on" if value is True else str(value),)


def remember(table: Torg, values: Values) -> Torg:
    """Each call has a key of its own, kept while it is open, so that any of them can be undone."""
    party, aside = table.party, _unaware_of_it(table)
    if aside and not party.round:
        return table  # a change to the party's state would stir the pages of those left out
    answers = {name: given for name, value in values.values.items() if (given := _answer(value))}
    call = Call(
        answers=answers, procedure=table.next_id, scene=party.scene, beat=party.beat, aside=aside
    )
    kept = {
        key: old.but(voided=False)
        for key, old in sorted(party.calls.items())
        if old.procedure in table.procedures or (old.scene == call.scene and old.who != call.who)
    }
    latest = dict(list(kept.items())[1 - MOST_CALLS :])
    return change_party(table, calls={**latest, max(party.calls, default=0) + 1: call})


def voided(table: Torg, procedure: int) -> Torg:
    calls = table.party.calls.items()
    marked = {key: call.but(voided=call.procedure == procedure) for key, call in calls}
    return change_party(table, calls=marked)


def recalled(table: Torg) -> list[Call]:
    """The latest call on each actor in this scene, before the same people, oldest first."""
    found: dict[frozenset[str], Call] = {}
    for _, call in sorted(table.party.calls.items()):
        if (call.scene, call.aside) == (table.party.scene, _unaware_of_it(table)):
            found.pop(call.who, None)
            found[call.who] = call
    return list(found.values())
