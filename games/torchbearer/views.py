"""What the templates get for a sheet and for the status line, and the sheet as plain facts."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.core import Onlooker
from games.torchbearer import (
    armoury,
    grind,
    inventory,
    levels,
    lifestyle,
    light,
    things,
    weapon_form,
)
from games.torchbearer.advancement import needed
from games.torchbearer.conditions import EFFECTS
from games.torchbearer.light_sources import SOURCES
from games.torchbearer.sheet import Sheet, Trait
from games.torchbearer.skills import ABILITIES, NATURE, highest
from games.torchbearer.state import Character, Phase, Table, survivors
from games.words import Items, count


@dataclass(frozen=True, slots=True)
class Marks:
    label: str
    made: int
    needed: int

    @property
    def boxes(self) -> list[bool]:
        return [place < self.made for place in range(self.needed)]


@dataclass(frozen=True, slots=True)
class RatingView:
    name: str
    value: str
    marks: list[Marks]


@dataclass(frozen=True, slots=True)
class TraitView:
    name: str
    level: int
    helps: str
    against: str
    spent: bool


@dataclass(frozen=True, slots=True)
class SlotView:
    name: str
    filled: int
    room: int
    items: list[str]
    things: list[tuple[str, str]]  # the same, each with the key of its move


@dataclass(frozen=True, slots=True)
class SheetView:
    sheet: Sheet
    npc: bool
    abilities: list[RatingView]
    skills: list[RatingView]
    traits: list[TraitView]
    conditions: list[tuple[str, str]]
    slots: list[SlotView]
    next_level: levels.NextLevel | None = None
    weapons: Sequence[tuple[str, str]] = ()
    dispositions: Sequence[tuple[str, int]] = ()


def _value(sheet: Sheet, name: str) -> str:
    value = sheet.rating(name).value
    if name == NATURE and sheet.taxed:
        return f"{sheet.nature} of {value}"
    return str(value) if sheet.knows(name) else "learning"


def _marks(sheet: Sheet, name: str) -> list[Marks]:
    rating = sheet.rating(name)
    if not sheet.knows(name):
        return [Marks("attempts", rating.attempts, sheet.rating(NATURE).value)]
    if rating.value >= highest(name):
        return []
    passes, fails = needed(rating.value)
    marks = [Marks("passes", rating.passes, passes), Marks("fails", rating.fails, fails)]
    return [each for each in marks if each.needed]


def _trait(trait: Trait) -> TraitView:
    left = max(0, trait.level - trait.used_for)
    helps = "+1s on a pass or tie" if trait.level == 3 else f"+1D: {left} of {trait.level} left"
    against = "used" if trait.used_against else "ready"
    return TraitView(trait.name, trait.level, helps, against, trait.spent)


def _slots(sheet: Sheet) -> list[SlotView]:
    items = (*inventory.worn(sheet.pack), *sheet.items)
    slots = [
        SlotView(
            sheet.pack if slot == inventory.PACK and sheet.pack else slot,
            inventory.filled(slot, items),
            inventory.room(slot, sheet.pack),
            [item.described for item in items if item.slot == slot],
            [(item.described, things.key_of(item)) for item in items if item.slot == slot],
        )
        for slot in inventory.SLOTS
    ]
    return [slot for slot in slots if slot.room or slot.items]


def sheet_view(table: Table, character: int) -> SheetView:
    who = table.characters[character]
    sheet = who.sheet

    def view(name: str) -> RatingView:
        return RatingView(name, _value(sheet, name), [] if who.npc else _marks(sheet, name))

    return SheetView(
        sheet=sheet,
        npc=who.npc,
        abilities=[view(name) for name in ABILITIES if name in sheet.ratings or not who.npc],
        skills=[view(name) for name in sheet.skills],
        traits=[_trait(trait) for trait in sheet.traits],
        conditions=[(str(condition), EFFECTS[condition]) for condition in sheet.conditions],
        slots=[] if who.npc else _slots(sheet),
        next_level=levels.next_level(sheet),
        weapons=armoury.described(table, who),
        dispositions=weapon_form.own_dispositions(sheet) if who.npc else (),
    )


def facts(sheet: Sheet) -> dict[str, str]:
    found = {
        "Stock": sheet.stock,
        "Class": sheet.calling,
        "Level": str(sheet.level),
        "Belief": sheet.belief,
        "Goal": sheet.goal,
        "Instinct": sheet.instinct,
        "Nature’s descriptors": sheet.descriptors,
        "Might": str(sheet.might),
        "Wises": Items.of(sheet.wises),
        "Fate": str(sheet.fate),
        "Persona": str(sheet.persona),
        "Fate spent": str(sheet.spent_fate),
        "Persona spent": str(sheet.spent_persona),
        "Checks": str(sheet.checks),
        "Conditions": Items.of(sheet.conditions),
        "Pack": sheet.pack,
        "Lifestyle": lifestyle.itemised(sheet),
    }
    for name in (*ABILITIES, *sheet.skills):
        rating = sheet.rating(name)
        marks = [
            (rating.passes, "pass", "passes"),
            (rating.fails, "fail", "fails"),
            (rating.attempts, "attempt", "attempts"),
        ]
        # A custom skill may share its name with another fact, and must not hide it.
        label = f"{name} (skill)" if name in found else name
        found[label] = _value(sheet, name) + (f" ({rating.base})" if rating.base else "")
        found[f"{label} marks"] = ", ".join(
            f"{n} {one if n == 1 else many}" for n, one, many in marks if n
        )
    for trait in sheet.traits:
        found[f"Trait: {trait.name}"] = f"level {trait.level}"
        if trait.used_for or trait.used_against:
            found[f"Uses of {trait.name}"] = f"{trait.used_for} for, {trait.used_against} against"
    found |= {f"Benefit: level {level}": text for level, text in sorted(sheet.benefits.items())}
    for spell in sheet.spells:
        state = "prepared" if spell.name in sheet.prepared else "not prepared"
        found[f"Spell: {spell.name}"] = f"{spell.skill}, {state}"
        found[f"Notes on {spell.name}"] = spell.notes
    found |= weapon_form.facts(sheet)
    for slot in _slots(sheet):
        found[f"{slot.name} (inventory)"] = Items.of(slot.items)
    return {label: value for label, value in found.items() if value}


def _lights(table: Table) -> list[str]:
    burning = [each for each in table.party.lights if each.left > 0]
    return [f"{light.describe(table, each)}: {count(each.left, 'turn')} left" for each in burning]


def table_facts(table: Table) -> dict[str, str]:
    party = table.party
    found = {
        "Phase": party.phase.capitalize(),
        "Turn": str(party.turn) if party.phase is Phase.ADVENTURE else "",
        "Light": ", ".join(_lights(table)),
        "The pile": ", ".join(item.described for item in party.pile),
        "At death’s door": ", ".join(map(table.name, party.dying)),
        "Checks by the book": "on" if table.settings.by_the_book else "off",
        "Keep players guessing": "on" if table.settings.keep_guessing else "",
    }
    return {label: value for label, value in found.items() if value}


@dataclass(frozen=True, slots=True)
class Status:
    session: int
    phase: str
    turn: int | None  # only an adventure has turns
    to_grind: int
    grind: list[bool]  # the turns of this four, and whether each has passed
    lights: list[str]
    cover: str
    checks: list[str] | None  # who has any, in camp
    own: list[Character]  # the onlooker's, so that a choice of what to spend needs no other page
    party: Sequence[Character] = ()
    pile: Sequence[inventory.Item] = ()
    bills: Sequence[tuple[str, int, str]] = ()  # in town: whose, its Ob, and its lines


def _cover(table: Table, lit: int) -> str:
    people = len(survivors(table))
    if not lit:
        return "No light"
    dim, dark = min(lit, max(0, people - lit)), max(0, people - 2 * lit)
    if not dim:
        return "Light for everyone"
    return f"{lit} in light, {dim} in dim light" + (f", {dark} in darkness" if dark else "")


def status(table: Table, onlooker: Onlooker) -> Status:
    party = table.party
    burning = [each for each in party.lights if each.left > 0]
    adventure = party.phase is Phase.ADVENTURE
    lit = sum(SOURCES[each.kind].people for each in burning)
    to_grind = grind.turns_to_grind(party.turn)
    checks = [f"{who.name} {who.sheet.checks}" for who in survivors(table) if who.sheet.checks]
    return Status(
        session=table.session,
        phase=party.phase.capitalize(),
        turn=party.turn if adventure else None,
        to_grind=to_grind,
        grind=[place < grind.EVERY - to_grind for place in range(grind.EVERY)],
        lights=_lights(table),
        cover=_cover(table, lit) if adventure else "",
        checks=checks if party.phase is Phase.CAMP else None,
        own=[who for who in table.players if who.id in onlooker.characters],
        party=table.players,
        pile=party.pile,
        bills=lifestyle.bills(table),
    )
