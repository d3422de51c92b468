"""The moves that cast and prepare spells and invocations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from games.core import Dice, Offer, Place, Preview
from games.fields import Choice, Choices, Later, Layout, Option, Values
from games.references import Who
from games.refusal import Refusal
from games.results import Role
from games.torchbearer import casting, checks, ordinary
from games.torchbearer.deeds import recorded
from games.torchbearer.state import Character, Phase, Table, living
from games.words import listed

PREPARE = "prepare"


def offers(table: Table) -> Iterator[Offer]:
    for who in living(table):
        if who.sheet.spells:
            yield _cast(table, who)
        if table.party.phase is not Phase.ADVENTURE and _lacks_any(who):
            yield _prepare(table, who)


def _cast(table: Table, who: Character) -> Offer:
    """A test of one's own, in which the spell names the skill."""
    test, spells = ordinary.own_test(table, who), {spell.name: spell for spell in who.sheet.spells}

    def with_skill(values: Values) -> Values:
        skill = spells[values.text("spell")].skill
        return replace(values, values={**values.values, "skill": skill})

    def run(values: Values, dice: Dice) -> Table:
        after = test.run(with_skill(values), dice)
        if values.text("spell") not in after.sheet(who.id).prepared:
            return after
        line = f"{who.name} means to cast a spell: {values.text('spell')}."
        return after.say(line, about=[who.id], role=Role.STEP)

    def preview(values: Values) -> Preview:
        assert test.preview is not None
        shown, notes = test.preview(with_skill(values)), spells[values.text("spell")].notes
        return replace(shown, lines=[*shown.lines, notes]) if notes else shown

    def fields() -> Layout:
        options = [casting.option(who.sheet, spell) for spell in spells.values()]
        others = [each for each in test.fields if getattr(each, "name", "") != "skill"]
        return [Choice("spell", "Spell or invocation", options), *others]

    ready = spells.keys() & who.sheet.prepared
    return replace(
        test,
        key="cast",
        label="Cast a spell",
        run=run,
        fields=Later(fields),
        preview=preview,
        blocked=test.blocked or ("" if ready else f"{who.name} has none prepared."),
        prose="How do you cast it?",
    )


def _lacks_any(who: Character) -> bool:
    return any(spell.name not in who.sheet.prepared for spell in who.sheet.spells)


def _cannot_prepare(table: Table, who: Character) -> str:
    if table.party.phase is Phase.ADVENTURE:
        return "Preparing takes a camp or a town."
    if table.party.phase is Phase.TOWN:
        return ""
    if PREPARE in who.sheet.rested:
        return f"{who.name} has prepared once in this camp."
    return "" if who.sheet.checks else f"In camp this costs a check, and {who.name} has none."


def _prepare_reads(table: Table, character: int, _: Sequence[str]) -> list[str]:
    return ["phase", *(f"{character}.{field}" for field in ("prepared", "rested", "checks"))]


@recorded(PREPARE, _prepare_reads)
def _prepared(table: Table, character: Who, names: Sequence[str]) -> Table:
    who = table.characters[character]
    sheet = who.sheet.with_prepared(names)
    if _cannot_prepare(table, who) or {*sheet.prepared} <= {*who.sheet.prepared}:
        return table
    if table.party.phase is Phase.TOWN:
        table = table.with_sheet(character, sheet)
    else:
        table = checks.spend(table.with_sheet(character, sheet.having_rested(PREPARE)), character)
    return table.say(f"{who.name} has prepared: {listed(sheet.prepared)}.", about=[character])


def _prepare(table: Table, who: Character) -> Offer:
    names = [spell.name for spell in who.sheet.spells]

    def run(values: Values, _: Dice) -> Table:
        if {*values.many("spells")} <= {*who.sheet.prepared}:
            raise Refusal("Tick a spell that is not prepared yet.", "spells")
        return _prepared(table, who.id, list(values.many("spells")))

    options = [Option(name, name) for name in names]
    hint = "Untick any that your book does not leave room for." if len(names) > 1 else ""
    camp = table.party.phase is Phase.CAMP
    return Offer(
        PREPARE,
        "Prepare spells",
        run,
        by=who.id,
        about=who.id,
        fields=[Choices("spells", "To have prepared", options, names, hint=hint)],
        hint="It costs a check, and can be done once a camp." if camp else "It costs nothing.",
        blocked=_cannot_prepare(table, who),
        place=Place.STATUS,
    )
