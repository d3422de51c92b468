"""What the templates get for a sheet and for the scene's status."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from games.core import Onlooker
from games.torg import squads
from games.torg.chart import CHART, Column
from games.torg.damage import MINUTE
from games.torg.drama.cards import Card
from games.torg.sheet import Sheet
from games.torg.skills import ATTRIBUTES, AXIOMS
from games.torg.table import Round, Someone, Torg, actions_left, in_scene
from games.torg.task import view as task_view
from games.words import count, possibilities


@dataclass(frozen=True, slots=True)
class SkillRow:
    name: str
    adds: int
    value: int


@dataclass(frozen=True, slots=True)
class AttributeRow:
    name: str
    value: int
    skills: Sequence[SkillRow]


@dataclass(frozen=True, slots=True)
class SheetView:
    sheet: Sheet
    attributes: Sequence[AttributeRow]
    axioms: dict[str, int]
    cap: int | None
    peril_at: int
    death_at: int
    wound_track: Sequence[tuple[bool, bool]]  # for each box: is it filled, and is it perilous
    states: Sequence[str]
    marks: Sequence[tuple[str, str]]  # K or O, and how long it has left
    chart: Sequence[Column]


def sheet_view(table: Torg, who: int) -> SheetView:
    sheet, settings = table.sheet(who), table.settings
    damage, peril, death = sheet.damage, sheet.peril_at(settings), sheet.death_at(settings)
    helpless = sheet.helpless(settings)
    states = [
        helpless,
        "mortal peril" if sheet.in_peril(settings) else "",
        "knocked down" if damage.down and not damage.dead else "",
    ]
    clocks = (("K", damage.k_age, settings.k_minutes), ("O", damage.o_age, settings.o_minutes))
    return SheetView(
        sheet=sheet,
        attributes=[_attribute(sheet, name) for name in ATTRIBUTES],
        axioms={name: sheet.axioms[name] for name in AXIOMS},
        cap=settings.cap,
        peril_at=peril,
        death_at=death,
        wound_track=[(box <= damage.wounds, box >= peril) for box in range(1, death + 1)],
        states=[state for state in states if state],
        marks=[
            (mark, count(max(1, minutes - age // MINUTE), "minute"))
            for mark, age, minutes in clocks
            if age is not None
        ],
        chart=CHART,
    )


def _attribute(sheet: Sheet, name: str) -> AttributeRow:
    score = sheet.attributes[name]
    skills = [SkillRow(s.name, s.adds, score + s.adds) for s in sheet.skills if s.attribute == name]
    return AttributeRow(name, score, skills)


def facts(sheet: Sheet) -> dict[str, str]:
    damage = sheet.damage
    numbers = {
        **{name: sheet.attributes[name] for name in ATTRIBUTES},
        "Possibilities": sheet.possibilities,
        "Possibilities spent this session": sheet.spent,
        "Wounds": damage.wounds,
        "Shock": damage.shock,
        "Armour": sheet.armour,
        **{f"{name.title()} axiom": sheet.axioms[name] for name in AXIOMS},
    }
    flags = {
        "Stormer": sheet.stormer,
        "K": damage.has_k,
        "O": damage.has_o,
        "Knocked down": damage.down,
        "Dead": damage.dead,
        "Never unskilled": sheet.versatile,
        "On the heroes’ side": sheet.friendly,
    }
    return {
        "Home cosm": sheet.cosm,
        **{label: str(number) for label, number in numbers.items()},
        **{label: "yes" if raised else "no" for label, raised in flags.items()},
        **{f"Skill: {s.name}": f"{s.attribute} + {s.adds}" for s in sheet.skills},
        **{
            f"Weapon: {w.name}": f"damage {w.damage}{w.skill and f', with {w.skill}'}"
            for w in sheet.weapons
        },
    }


@dataclass(frozen=True, slots=True)
class Face:
    name: str
    effect: str


@dataclass(frozen=True, slots=True)
class Place:
    """One character's place at the table."""

    name: str
    npc: bool
    plight: str
    notes: str
    subplots: Sequence[str]
    hand: Sequence[Face]  # only for its holder
    pool: Sequence[Face]
    id: int = 0
    members: Sequence["Place"] = ()  # if it is a squad's


@dataclass(frozen=True, slots=True)
class Status:
    scene: int
    clock: str
    round: Round | None
    places: Sequence[Place]
    dealt: bool
    pile: int
    last_discard: str
    track: task_view.TrackView | None = None


def clock(seconds: int) -> str:
    parts = zip(divmod(seconds, MINUTE), ("minute", "second"), strict=True)
    return " ".join(count(number, unit) for number, unit in parts if number)


def status(table: Torg, onlooker: Onlooker) -> Status:
    party, deck = table.party, table.shared
    return Status(
        scene=party.scene,
        clock=clock(party.seconds),
        round=party.round,
        places=[_shared_place(table, group, onlooker) for group in squads.grouped(in_scene(table))],
        dealt=table.settings.drama_deck and deck.shuffles > 0,
        pile=len(deck.pile),
        last_discard=deck.discards[-1].name if deck.discards else "",
        track=task_view.of(table, onlooker),
    )


def _faces(cards: Sequence[Card]) -> list[Face]:
    return [Face(card.name, card.effect) for card in cards]


def _shared_place(table: Torg, group: list[Someone], onlooker: Onlooker) -> Place:
    members = [_place(table, who, onlooker) for who in group]
    if len(members) == 1:
        return members[0]
    plights = Counter(member.plight for member in members if member.plight)
    notes = [f"{number} {plight}" for plight, number in plights.items()]
    if acted := sum(not actions_left(table, who.id) for who in group):
        notes.append(f"{acted} {'has' if acted == 1 else 'have'} acted")
    return Place(squads.label(group), True, "", " · ".join(notes), (), (), (), members=members)


def _place(table: Torg, who: Someone, onlooker: Onlooker) -> Place:
    deck, party = table.shared, table.party
    hand, sheet, numbers = deck.hand(who.id), who.sheet, onlooker.gm or not who.npc
    notes = []
    if numbers and sheet.stormer:
        notes.append(possibilities(sheet.possibilities))
    if numbers and (harm := sheet.damage.carried.but(knockdown=False)):
        notes.append(str(harm))
    if hand:
        notes.append(count(len(hand), "card"))
    if owed := party.owed.get(who.id):
        notes.append(f"may draw {owed}")
    if defence := party.defences.get(who.id):
        total = f" {defence.total}" if numbers else ""
        notes.append(f"active {defence.skill}{total}")
    if not actions_left(table, who.id):
        notes.append("has acted")
    peril = numbers and sheet.in_peril(table.settings)
    return Place(
        name=who.name,
        npc=who.npc,
        plight=sheet.plight(table.settings) or ("mortal peril" if peril else ""),
        notes=" · ".join(notes),
        subplots=[card.story for card in deck.subplots.get(who.id, ())],
        hand=_faces(hand) if who.id in onlooker.characters else (),
        pool=_faces(deck.pool(who.id)),
        id=who.id,
    )
