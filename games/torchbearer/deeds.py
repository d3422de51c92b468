"""The party's latest deeds: the changes whose result depends on what came before them.

A mark may or may not raise a rating, and the Grind gives whichever condition is next. So one deed
cannot be taken back by subtracting it: the later ones are played again without it.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from games.torchbearer import readings
from games.torchbearer.remembered import RULES
from games.torchbearer.skills import NATURE
from games.torchbearer.state import Deed, Table

KEPT = 80  # a void of anything older gives back only what its receipts list

P = ParamSpec("P")


def recorded(
    kind: str, reads: Callable[..., Iterable[str]]
) -> Callable[[Callable[Concatenate[Table, P], Table]], Callable[Concatenate[Table, P], Table]]:
    """Keep each call of a rule as a deed. `kind` and the order of its arguments are stored.

    `reads` gets the same arguments, and names all that the rule reads or changes. The rule takes
    positional JSON, and when played again where it would not have been allowed, does nothing.
    """

    def decorate(
        rule: Callable[Concatenate[Table, P], Table],
    ) -> Callable[Concatenate[Table, P], Table]:
        RULES[kind] = rule

        @wraps(rule)
        def record(table: Table, /, *args: P.args, **kwargs: P.kwargs) -> Table:
            assert not kwargs, "a deed's arguments are stored by position"
            deed = Deed(kind=kind, args=args, saw=_seen(table, reads(table, *args)))
            # Starting from the earlier deeds drops any that the rule made on its way.
            keys = in_order(table)
            kept = {key: table.party.deeds[key] for key in keys[1 - KEPT :]}
            # The key says more than its place, since a receipt may follow a scene to another party.
            key = f"{_place(keys[-1]) + 1 if keys else 1} {kind}"
            return _with_deeds(rule(table, *args, **kwargs), kept | {key: deed})

        return record

    return decorate


def _place(key: str) -> int:
    return int(key.partition(" ")[0])


def in_order(table: Table) -> list[str]:
    return sorted(table.party.deeds, key=_place)


def _seen(table: Table, names: Iterable[str]) -> dict[str, Any]:
    return {name: readings.get(table, name) for name in names}


def _with_deeds(table: Table, deeds: dict[str, Deed]) -> Table:
    return table.with_party(table.party.but(deeds=deeds))


def _again(table: Table, deed: Deed) -> Table:
    """For those who were in the party at the time."""
    there = set(map(readings.owner, deed.saw))
    characters = {
        number: replace(who, present=number in there, aside=False, npc=False)
        for number, who in table.characters.items()
    }
    rule: Callable[..., Table] = RULES[deed.kind]
    return rule(replace(table, characters=characters), *deed.args)


def strike(table: Table, struck: Collection[str]) -> Table:
    """The table as it would be without these deeds.

    The later ones are played twice: with them, and without. Wherever the first of those differs
    from what a deed saw, something was changed by hand, and the second gets that change too.
    """
    if not struck:
        return table
    deeds, keys = dict(table.party.deeds), in_order(table)
    # Tolls pile up, so a turn does not store them. Earlier ones come in like a change by hand.
    played = without = table.with_party(table.party.but(tolls=(), deeds={}))
    known = {"tolls"}
    for key in keys[min(map(keys.index, struck)) :]:
        deed = deeds.pop(key)
        for name, value in deed.saw.items():
            ours = _carried(name, without, played, value) if name in known else value
            played, without = readings.put(played, name, value), readings.put(without, name, ours)
        known |= deed.saw.keys()
        played = _again(played, deed)
        if key not in struck:
            deeds[key] = deed.but(saw=_seen(without, deed.saw))
            without = _again(without, deed)
    after = _with_deeds(table, deeds)
    for name in sorted(known):
        now = readings.get(table, name)
        after = readings.put(after, name, _carried(name, without, played, now))
    for number in table.characters:
        if after.sheet(number) is not table.sheet(number):
            sheet = after.sheet(number)
            most = max(0, sheet.rating(NATURE).value - 1)
            after = after.with_sheet(number, sheet.but(taxed=min(sheet.taxed, most)))
        after = _tell(after, number, table, played, without)
    return after


def _carried(name: str, without: Table, played: Table, now: Any) -> Any:
    return readings.carried_over(name, readings.get(without, name), readings.get(played, name), now)


def _tell(table: Table, who: int, before: Table, played: Table, without: Table) -> Table:
    """What the table would not otherwise notice."""
    old, new, name = before.sheet(who), table.sheet(who), table.name(who)
    lines = [f"{name} is no longer {each}." for each in old.conditions if not new.has(each)]
    lines += [f"{name} is {each}." for each in new.conditions if not old.has(each)]
    for skill in sorted({*old.ratings, *new.ratings, *played.sheet(who).ratings}):
        was, now = old.rating(skill), new.rating(skill)
        done, undone = played.sheet(who).rating(skill), without.sheet(who).rating(skill)
        if was.value != now.value:
            lines.append(f"{name}’s {skill} is {now.value or 'unlearned'}, not {was.value}.")
        elif was == now != undone != done:
            lines.append(f"{name}’s {skill} has changed since, and stays as it is.")
    for line in lines:
        table = table.say(line, about=[who])
    return table
