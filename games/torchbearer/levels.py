"""Levels: earned by fate and persona spent, and taken in town."""

from collections.abc import Iterator
from dataclasses import dataclass

from games.core import Dice, Offer, Place
from games.fields import Group, Number, Text, Values
from games.torchbearer.sheet import Sheet
from games.torchbearer.state import Character, Phase, Table, living, survivors
from games.words import because

# The fate and the persona that each level needs spent, in all.
TOTALS = {
    2: (3, 3),
    3: (7, 6),
    4: (14, 12),
    5: (22, 20),
    6: (31, 30),
    7: (41, 42),
    8: (52, 56),
    9: (64, 72),
    10: (78, 98),
}
_SPENT = {"spent_fate": "Fate spent", "spent_persona": "Persona spent"}
_LONGEST_BENEFIT = 500


@dataclass(frozen=True, slots=True)
class NextLevel:
    level: int
    fate: int
    persona: int
    earned: bool


def next_level(sheet: Sheet) -> NextLevel | None:
    if sheet.level + 1 not in TOTALS:
        return None
    fate, persona = TOTALS[sheet.level + 1]
    earned = sheet.spent_fate >= fate and sheet.spent_persona >= persona
    return NextLevel(sheet.level + 1, fate, persona, earned)


def _earned(who: Character) -> bool:
    coming = next_level(who.sheet)
    return coming is not None and coming.earned


def announce(table: Table) -> Table:
    """Who has a level to take, for a party that has come to town."""
    for who in filter(_earned, survivors(table)):
        table = table.say(f"{who.name} can take level {who.sheet.level + 1}.", about=[who.id])
    return table


def offers(table: Table) -> Iterator[Offer]:
    if table.party.phase is Phase.TOWN:
        yield from (_take(table, who) for who in living(table) if _earned(who))


def _take(table: Table, who: Character) -> Offer:
    sheet, level = who.sheet, who.sheet.level + 1

    def run(values: Values, _: Dice) -> Table:
        benefit = values.text("benefit")
        benefits = _written(sheet.benefits | {level: benefit})
        after = table.with_sheet(who.id, sheet.but(level=level, benefits=benefits))
        return after.say(because(f"{who.name} reaches level {level}", benefit), about=[who.id])

    hint = "From your book. It is kept on your sheet, where you can also write it later."
    return Offer(
        f"level-{level}",  # so that a form left open cannot take the one after
        f"Take level {level}",
        run,
        by=who.id,
        about=who.id,
        fields=[Text("benefit", "Its benefit", limit=_LONGEST_BENEFIT, hint=hint)],
        primary=True,  # in sight, though nobody waits for it
        prose="What has changed in you?",
        place=Place.STATUS,
    )


def _written(benefits: dict[int, str]) -> dict[int, str]:
    return {level: text for level, text in sorted(benefits.items()) if text}


def _levels(sheet: Sheet) -> list[int]:
    return sorted({*range(2, sheet.level + 1), *sheet.benefits})


def section(sheet: Sheet) -> Group:
    spent = [
        Number(name, label, high=9999, initial=getattr(sheet, name), required=False)
        for name, label in _SPENT.items()
    ]
    benefits = [
        Text(
            f"benefit_{n}",
            f"Level {n}’s benefit",
            sheet.benefits.get(n, ""),
            limit=_LONGEST_BENEFIT,
        )
        for n in _levels(sheet)
    ]
    return Group(
        "Levels",
        [Group("", spent, layout="row"), *benefits],
        folded=True,
        hint="Rolls add to these totals by themselves.",
        key="levels",
        making=False,
    )


def read(sheet: Sheet, values: Values) -> Sheet:
    """A total that is left empty stays as it is."""
    spent = {name: n for name in _SPENT if (n := values.maybe_number(name)) is not None}
    typed = {n: values.text(f"benefit_{n}") for n in TOTALS if f"benefit_{n}" in values}
    return sheet.but(**spent, benefits=_written(sheet.benefits | typed))
