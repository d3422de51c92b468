"""The form that edits a sheet, and reading it back."""

from collections.abc import Iterable, Iterator
from itertools import count, takewhile

from games.fields import Choice, Choices, Field, Group, Layout, Number, Option, Text, Values, fold
from games.refusal import Refusal
from games.sections import DETAILS, rows
from games.torchbearer import inventory_form, levels, spell_form, weapon_form
from games.torchbearer.conditions import Condition
from games.torchbearer.sheet import MOST_WISES, Rating, Sheet, Trait
from games.torchbearer.skills import ABILITIES, BASES, NATURE, SKILLS, WILL, highest
from games.torchbearer.terms import BASE_OPTIONS, STANDARD

HIGHEST_NPC = 30
_SPARE_ROWS, _SPARE_SKILLS = 5, 11
_TRAITS_STEP = "Traits and wises"
_WORDS = {"belief": "Belief", "goal": "Goal", "instinct": "Instinct"}
_POINTS = {"fate": "Fate", "persona": "Persona", "checks": "Checks"}
_MARKS = ("passes", "fails", "attempts")
_LEVELS = [Option(str(level), str(level)) for level in (1, 2, 3)]


def _key(name: str) -> str:
    return name.lower().replace(" ", "_")


def _number(
    name: str, label: str, value: int | None, high: int, low: int = 0, *, required: bool = False
) -> Number:
    """A number that play has taken past the usual limit can stay as it is."""
    high = max(high, value or 0)
    return Number(name, label, low=low, high=high, initial=value, required=required)


def _row(*fields: Field) -> Group:
    return Group("", fields, layout="row")


def _rating(sheet: Sheet, name: str, *, npc: bool) -> Number:
    value = sheet.rating(name).value
    shown = value if name in ABILITIES and name in sheet.ratings else value or None
    # An NPC rolls Nature for what it lacks, and a skill can be dropped.
    needed = shown is not None and (name == NATURE if npc else name in ABILITIES)
    return _number(_key(name), name, shown, HIGHEST_NPC if npc else highest(name), required=needed)


def _custom(sheet: Sheet) -> list[str]:
    return [name for name in sheet.skills if name not in BASES]


def _marked(sheet: Sheet) -> Iterator[tuple[str, str]]:
    """Each rating on the sheet, with the start of its fields' names."""
    yield from ((name, _key(name)) for name in STANDARD if name in sheet.ratings)
    yield from ((name, f"custom_{place}") for place, name in enumerate(_custom(sheet)))


def _in_play(*fields: Field) -> Group:
    """What a new character is not asked."""
    return Group("", fields, layout="row", making=False)


def _abilities(sheet: Sheet, *, npc: bool) -> Group:
    numbers = [
        *(_rating(sheet, name, npc=npc) for name in ABILITIES),
        _number("might", "Might", sheet.might, 10, required=True),
    ]
    asked: Layout = [
        Group("", numbers, layout="grid"),
        _in_play(_number("taxed", "Nature’s tax", sheet.taxed, HIGHEST_NPC)),
        Text("descriptors", "Nature’s descriptors", initial=sheet.descriptors),
    ]
    if not npc:
        return Group("Abilities", asked)
    return Group(
        "Abilities", asked, hint="An NPC rolls Nature for anything left empty.", step="Details"
    )


def fields(sheet: Sheet, *, npc: bool) -> Layout:
    options = [Option(each, each) for each in Condition]
    conditions = Choices("conditions", "Conditions", options, initial=sheet.conditions)
    written = Text(
        "notes",
        "Notes",
        initial=sheet.notes,
        limit=10_000,
        lines=True,
        hint="Anyone who can open the sheet can read these.",
    )
    notes = Group("Notes", [written], making=False)
    if npc:
        return [
            _abilities(sheet, npc=True),
            _skills(sheet, npc=True),
            weapon_form.weapons(sheet, npc=True),
            weapon_form.dispositions(sheet),
            Group("Conditions", [conditions], folded=True, making=False),
            notes,
        ]
    details = _row(
        Text("stock", "Stock", initial=sheet.stock, limit=40),
        Text("calling", "Class", initial=sheet.calling, limit=40),
        _number("level", "Level", sheet.level, 10, low=1, required=True),
    )
    aims = [
        Text(key, label, initial=getattr(sheet, key), limit=300, lines=True)
        for key, label in _WORDS.items()
    ]
    points = [
        _number(name, label, getattr(sheet, name), 99, required=True)
        for name, label in _POINTS.items()
    ]
    return [
        Group("Details", [details], key=DETAILS),
        _abilities(sheet, npc=False),
        _skills(sheet, npc=False),
        _traits(sheet),
        _wises(sheet),
        spell_form.section(sheet),
        Group("Belief, goal and instinct", aims, key="aims"),
        Group("Points and conditions", [_row(*points), conditions], folded=True, making=False),
        inventory_form.group(sheet),
        weapon_form.weapons(sheet, npc=False),
        _marks(sheet),
        levels.section(sheet),
        notes,
    ]


def _skills(sheet: Sheet, *, npc: bool) -> Group:
    """The skills on the sheet have a number each, and rows add others."""
    held = [_rating(sheet, name, npc=npc) for name in SKILLS if name in sheet.ratings]
    lacking = [name for name in SKILLS if name not in sheet.ratings]
    options = [Option("", "Choose…"), *(Option(name, name) for name in lacking)]
    most = HIGHEST_NPC if npc else highest(SKILLS[0])
    added = [
        _row(
            Choice(f"skill_{place}", "Add a skill", options, ""),
            _number(f"skill_{place}_value", "Rating", None, most, low=1),
        )
        for place in range(min(_SPARE_SKILLS, len(lacking)))
    ]
    custom = [
        _row(
            Text(f"custom_{place}", "Skill", initial=name, limit=40),
            _number(f"custom_{place}_value", "Rating", sheet.rating(name).value or None, most),
            Choice(f"custom_{place}_base", "Falls back on", BASE_OPTIONS, sheet.base(name)),
        )
        for place, name in enumerate([*_custom(sheet), *[""] * _SPARE_ROWS])
    ]
    own = len(_custom(sheet))
    others = [_rating(sheet, name, npc=npc) for name in lacking]
    asked = [
        *([Group("", held, layout="grid", hint="Clear a rating to drop it.")] if held else []),
        *rows("More skills", (), added),
        Group("Custom skills", rows("More", custom[:own], custom[own:], shown=1), folded=not own),
        Group("Every other skill", others, layout="grid", folded=True, whole_only=True),
    ]
    return Group("Skills", asked, folded=True)


def _traits(sheet: Sheet) -> Group:
    every = [
        _row(
            Text(f"trait_{place}", "Trait", initial=trait.name, limit=40),
            Choice(f"trait_{place}_level", "Level", _LEVELS, str(trait.level)),
        )
        for place, trait in enumerate([*sheet.traits, *[Trait(name="")] * _SPARE_ROWS])
    ]
    uses = [
        Group(
            trait.name,
            [
                _number(f"trait_{place}_for", "For", trait.used_for, 2),
                _number(f"trait_{place}_against", "Against", trait.used_against, 1),
            ],
            layout="row",
        )
        for place, trait in enumerate(sheet.traits)
    ]
    used = [Group("Uses this session", uses, folded=True, making=False)] if uses else []
    held = len(sheet.traits)
    listed = rows("More traits", every[:held], every[held:], shown=1 if held else 2)
    return Group("Traits", [*listed, *used], folded=True, step=_TRAITS_STEP)


def _wises(sheet: Sheet) -> Group:
    wises, held = [*sheet.wises, *[""] * MOST_WISES][:MOST_WISES], len(sheet.wises)
    every = [Text(f"wise_{n}", f"Wise {n + 1}", initial=w, limit=40) for n, w in enumerate(wises)]
    listed = rows("More wises", every[:held], every[held:], shown=1 if held else 2)
    return Group("Wises", listed, folded=True, step=_TRAITS_STEP)


def _marks(sheet: Sheet) -> Group:
    marks = [
        Group(
            name,
            [
                _number(f"{key}_{mark}", mark.capitalize(), getattr(sheet.rating(name), mark), 10)
                for mark in (_MARKS[:2] if sheet.knows(name) else _MARKS[2:])
            ],
            layout="row",
        )
        for name, key in _marked(sheet)
    ]
    hint = "Tests mark these by themselves."
    return Group("Advancement", marks, folded=True, hint=hint, making=False)


def _rows(values: Values, prefix: str) -> list[str]:
    """The rows of that kind that have a name in them."""
    keys = takewhile(values.__contains__, (f"{prefix}_{place}" for place in count()))
    return [key for key in keys if values.text(key)]


def _check_spare_rows(sheet: Sheet, values: Values) -> None:
    """A new row that was filled in but for its name would be dropped."""
    spare: dict[str, tuple[int, str, dict[str, tuple[object, ...]]]] = {
        "skill": (0, "skill", {"value": (None,)}),
        "custom": (len(_custom(sheet)), "skill", {"value": (None, 0), "base": (WILL,)}),
        "trait": (len(sheet.traits), "trait", {"level": ("1",)}),
    }
    for prefix, (first, noun, untouched) in spare.items():
        for key in takewhile(values.__contains__, (f"{prefix}_{n}" for n in count(first))):
            filled = any(values.values[f"{key}_{end}"] not in untouched[end] for end in untouched)
            if filled and not values.text(key):
                raise Refusal(f"Give the new {noun} a name, or clear its row.", key)


def _once_each(values: Values, keys: list[str], taken: Iterable[str] = ()) -> list[str]:
    seen = {fold(name) for name in taken}
    for key in keys:
        if fold(values.text(key)) in seen:
            raise Refusal(f"{values.text(key)} is on the sheet already.", key)
        seen.add(fold(values.text(key)))
    return keys


def _read_rating(old: Rating, values: Values, key: str, value: int) -> Rating:
    marks = {mark: values.number(f"{key}_{mark}") for mark in _MARKS if f"{key}_{mark}" in values}
    rating = old.but(value=value, **marks)
    return rating.but(attempts=0) if value else rating


def _read_ratings(sheet: Sheet, values: Values) -> Sheet:
    after = sheet.but(ratings={})
    for name in STANDARD:
        value = values.maybe_number(_key(name))
        if value is not None or name not in ABILITIES:
            rating = _read_rating(sheet.rating(name), values, _key(name), value or 0)
            after = after.with_rating(name, rating)
    for key in _once_each(values, _rows(values, "skill"), after.ratings):
        name, value = values.text(key), values.number(f"{key}_value")
        if not value:
            raise Refusal(f"Give {name} a rating, or clear its row.", f"{key}_value")
        after = after.with_rating(name, Rating(value=value))
    for key in _once_each(values, _rows(values, "custom"), STANDARD):
        name, value = values.text(key), values.number(f"{key}_value")
        rating = _read_rating(sheet.rating(name), values, key, value)
        if not (rating.value or rating.attempts):
            raise Refusal(f"Give {name} a rating, or clear its name.", f"{key}_value")
        after = after.with_rating(name, rating.but(base=values.text(f"{key}_base") or WILL))
    taxed = values.number("taxed")
    if taxed and taxed >= after.rating(NATURE).value:
        raise Refusal("Nature cannot be taxed to 0: lower its maximum instead.", "taxed")
    return after.but(taxed=taxed)


def read(sheet: Sheet, values: Values) -> Sheet:
    _check_spare_rows(sheet, values)
    conditions = [Condition(each) for each in values.many("conditions")]
    if Condition.FRESH in conditions and len(conditions) > 1 and not sheet.has(Condition.FRESH):
        raise Refusal("Nobody is Fresh while they have another condition.", "conditions")
    sheet = _read_ratings(sheet, values).with_conditions(conditions)
    sheet = weapon_form.read(sheet, values).but(
        might=values.number("might"),
        descriptors=values.text("descriptors"),
        notes=values.text("notes"),
    )
    if "stock" not in values:  # an NPC's form asks no more
        return sheet
    sheet = levels.read(spell_form.read(sheet, values), values)
    traits = tuple(
        Trait(
            name=values.text(key),
            level=values.number(f"{key}_level"),
            used_for=values.number(f"{key}_for"),
            used_against=values.number(f"{key}_against"),
        )
        for key in _once_each(values, _rows(values, "trait"))
    )
    return inventory_form.read(sheet, values).but(
        **{name: values.text(name) for name in ("stock", "calling", *_WORDS)},
        **{name: values.number(name) for name in _POINTS},
        level=values.number("level"),
        traits=traits,
        wises=tuple(values.text(key) for key in _once_each(values, _rows(values, "wise"))),
    )
