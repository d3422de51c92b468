"""Changes to a design's fields and sections, by key. None is checked: see `finishing.py`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from games.custom import formulas
from games.custom.design import NUMERIC, Condition, Design, Field, Kind, Outcomes, Section, new_key
from games.fields import fold
from games.refusal import Refusal
from games.words import listed

Keyed = TypeVar("Keyed", Field, Section, Condition, Outcomes)
_SHARED_ROLLS = {"plain_roll": "the plain roll", "initiative": "the roll for turn order"}
_MOST_NAMED = 8


@dataclass(frozen=True, slots=True)
class Found:
    section: Section
    field: Field
    rows: Field | None = None  # if the field is a column

    @property
    def live(self) -> bool:
        return not any(each.removed for each in (self.section, self.field, self.rows) if each)


def find(design: Design, key: str) -> Found | None:
    for section in design.sections:
        for field in section.fields:
            if field.key == key:
                return Found(section, field)
            if column := keyed(field.columns, key):
                return Found(section, column, field)
    return None


def keyed(items: Iterable[Keyed], key: str) -> Keyed | None:
    return next((each for each in items if each.key == key), None)


def having(items: Sequence[Keyed], item: Keyed) -> tuple[Keyed, ...]:
    """In place of the one with its key, or else last."""
    return tuple(({each.key: each for each in items} | {item.key: item}).values())


def without(items: Iterable[Keyed], key: str) -> tuple[Keyed, ...]:
    return tuple(each for each in items if each.key != key)


def stepped(items: Sequence[Keyed], key: str, step: int) -> tuple[Keyed, ...]:
    """Swapped with the next one that way that is not removed, if there is one."""
    moved = list(items)
    places = [n for n, each in enumerate(moved) if not getattr(each, "removed", False)]
    for here, place in enumerate(places):
        if items[place].key == key and 0 <= here + step < len(places):
            other = places[here + step]
            moved[place], moved[other] = moved[other], moved[place]
    return tuple(moved)


def with_section(design: Design, section: Section) -> Design:
    return design.but(sections=having(design.sections, section))


def with_field(design: Design, at: Found, field: Field) -> Design:
    if at.rows:
        field = at.rows.but(columns=having(at.rows.columns, field))
    return with_section(design, at.section.but(fields=having(at.section.fields, field)))


def placed(design: Design, field: Field, section_key: str, after: str | None = None) -> Design:
    """Taken from wherever it is. It goes last if `after` is None, and first if that is empty."""

    def arranged(section: Section) -> Section:
        rest = without(section.fields, field.key)
        if section.key != section_key:
            return section.but(fields=rest)
        keys = ["", *(each.key for each in rest)]
        place = keys.index(after) if after in keys else len(rest)
        return section.but(fields=(*rest[:place], field, *rest[place:]))

    return design.but(sections=tuple(map(arranged, design.sections)))


def field_stepped(design: Design, at: Found, step: int) -> Design:
    """From the end of its section, it goes on into the next."""
    section, key = at.section, at.field.key
    if at.rows:
        rows = at.rows.but(columns=stepped(at.rows.columns, key, step))
        return with_field(design, Found(section, at.rows), rows)
    if (fields := stepped(section.fields, key, step)) != section.fields:
        return with_section(design, section.but(fields=fields))
    sections = [each.key for each in design.live_sections]
    place = sections.index(section.key) + step
    if not 0 <= place < len(sections):
        return design
    return placed(design, at.field, sections[place], "" if step > 0 else None)


@lru_cache(maxsize=4096)
def _likeness(name: str, kind: Kind) -> tuple[str, Kind]:
    return fold(name), Kind.TEXT if kind is Kind.FORMATTED else kind


def keyed_as_before(field: Field, removed: Iterable[Field], taken: set[str]) -> Field:
    """A new field, with the key of a removed one of its name and kind, or else an unused one."""
    wanted = _likeness(field.name, field.kind)
    was = next((each for each in removed if _likeness(each.name, each.kind) == wanted), None)
    key = was.key if was else new_key(field.name, taken)
    taken.add(key)
    left, columns = was.columns if was else (), []
    for column in field.columns:
        columns.append(keyed_as_before(column, left, taken))
        left = without(left, columns[-1].key)
    return field.but(
        key=key,
        former=was.former if was else (),
        hidden=field.hidden or bool(was and was.hidden),  # its old values were secret
        columns=(*columns, *(each.but(removed=True) for each in left)),
    )


def added(design: Design, section: Section, fields: Iterable[Field]) -> tuple[Design, list[Field]]:
    """At the end of the section. Gives them back with their keys."""
    off_sheet = {f.key: f for s in design.sections for f in s.fields if f.key not in design.fields}
    taken, made = {each.key for each in design.every_field()}, []
    for field in fields:
        made.append(keyed_as_before(field, off_sheet.values(), taken))
        off_sheet.pop(made[-1].key, None)
    keys = {each.key for each in made}

    def holding(new: Sequence[Field]) -> Design:
        sections = []
        for each in design.sections:
            rest = tuple(field for field in each.fields if field.key not in keys)
            sections.append(each.but(fields=(*rest, *new) if each.key == section.key else rest))
        return design.but(sections=sections)

    whole = holding(made)
    return holding([_rewritten(each, whole.spelt) for each in made]), made


def _rewritten(field: Field, rewrite: Callable[[str], str]) -> Field:
    return field.but(formula=rewrite(field.formula), roll=rewrite(field.roll))


def names_spelt(design: Design, at: Found) -> Design:
    """Since an earlier name may be given to another field."""
    field = _rewritten(at.field, lambda text: design.spelt(text, at.rows))
    return with_field(design, at, field)


def called(field: Field, name: str) -> Field:
    """It remembers its old name, and its own roll follows."""
    followed = _rewritten(field, lambda text: formulas.renamed(text, field.name, name))
    return (followed if field.kind in NUMERIC else field).but(
        name=name, former=field.former_once_called(name)
    )


def _has_number(rows: Field, name: str) -> bool:
    return any(c.kind is Kind.NUMBER and fold(c.name) == fold(name) for c in rows.live_columns)


def renamed(design: Design, at: Found, name: str) -> Design:
    """All that names it follows, even what is removed, so that it can still be brought back."""
    old = at.field
    if name == old.name:
        return design
    if old.kind not in NUMERIC:
        return with_field(design, at, called(old, name))

    def rewrite(text: str) -> str:
        return formulas.renamed(text, old.name, name)

    def follow(field: Field) -> Field:
        return called(field, name) if field.key == old.key else _rewritten(field, rewrite)

    if at.rows:
        rows = at.rows.but(columns=tuple(map(follow, at.rows.columns)))
        return with_field(design, Found(at.section, at.rows), rows)

    def follow_with_columns(field: Field) -> Field:
        if not field.columns or _has_number(field, old.name):
            return follow(field)
        if _has_number(field, name) and any(
            _uses(design, c, [old.key], field) for c in field.columns
        ):
            raise Refusal(
                f"A roll in {field.name} uses {old.name}, and would take the column “{name}” "
                "for it. Choose another name.",
                "name",
            )
        return field.but(columns=tuple(map(follow, field.columns)))

    rolls = {each: rewrite(getattr(design.mechanics, each)) for each in _SHARED_ROLLS}
    return design.but(
        sections=tuple(
            section.but(fields=tuple(map(follow_with_columns, section.fields)))
            for section in design.sections
        ),
        mechanics=design.mechanics.but(**rolls),
    )


def _uses(design: Design, field: Field, keys: Collection[str], rows: Field | None = None) -> bool:
    return any(each.key in keys for each in design.reads(f"{field.formula} {field.roll}", rows))


def check_unused(design: Design, what: str, keys: Collection[str]) -> None:
    """Before these fields are removed together."""
    users = []
    for field in design.fields.values():
        if field.key not in keys:
            users += [field.name] if _uses(design, field, keys) else []
            users += [
                f"{column.name} (in {field.name})"
                for column in field.live_columns
                if column.key not in keys and _uses(design, column, keys, field)
            ]
    for attribute, words in _SHARED_ROLLS.items():
        if any(each.key in keys for each in design.reads(getattr(design.mechanics, attribute))):
            users.append(words)
    if users:
        those = "that" if len(users) == 1 else "those"
        raise Refusal(f"{what} is used by {some(users)}. Change or remove {those} first.")


def some(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    more = len(names) - most
    return listed([*names[:most], f"{more} more"] if more > 1 else names)
