"""The edits of the sheet's fields, and of their columns."""

from __future__ import annotations

from dataclasses import replace

from games.custom import formulas, limits, rolls
from games.custom.design import Design, Field, Kind, Section
from games.custom.designer import changes, wording
from games.custom.designer import field_questions as questions
from games.custom.designer.changes import Found
from games.custom.designer.finishing import check_live, finished
from games.designing import Edit, Link, Redesign
from games.fields import Choice, Option, Text, Values, fold, tidy
from games.refusal import Refusal

_FIRST_BOXES = "6"


def _found(design: Design, key: str) -> Found:
    at = changes.find(design, key)
    assert at is not None  # nothing is ever deleted
    return at


def _subject(at: Found, name: str) -> str:
    return f"{at.rows.name}: {name}" if at.rows else name


def _what(at: Found) -> str:
    name = at.field.name
    return f"the column “{name}” of {at.rows.name}" if at.rows else f"the field “{name}”"


def _back(design: Design, fields: list[Field]) -> list[str]:
    known = {each.key for each in design.every_field()}
    names = [each.name for each in fields if each.key in known]
    said = f"This brings back {changes.some(names)}, with what the sheets had there."
    return [said] if names else []


def _add_all(design: Design, section: Section, fields: list[Field], subject: str) -> Redesign:
    check_live(not section.removed, section.name)
    after, made = changes.added(design, section, fields)
    names = changes.some([f"“{each.name}”" for each in made], 30)
    summary = f"Added {names} to the sheet, in {section.name}"
    anchor = f"field-{made[0].key}"
    return finished(design, after, summary, anchor, subject=subject, notes=_back(design, made))


def add(design: Design, section: Section, kind: Kind) -> Edit:
    if kind is Kind.NUMBER:
        return _add_numbers(design, section)
    blank = Field(
        key="",
        kind=kind,
        name="",
        formula=_FIRST_BOXES if kind is Kind.TRACK else "",
        roll=design.mechanics.plain_roll if kind is Kind.ROLL else "",
    )

    def apply(values: Values) -> Redesign:
        field = questions.answered(blank, values).but(name=values.text("name"))
        return _add_all(design, section, [field], field.name)

    what = wording.KINDS[kind] if kind is Kind.FORMATTED else f"a {wording.KINDS[kind]}"
    return Edit(
        f"Add {what} to {section.name}",
        apply,
        questions.asked(design, blank),
        button="Add it",
        anchor=f"section-{section.key}",
        names=questions.usable_names(design),
        takes_names=questions.TAKES_NAMES,
    )


def _like_its_neighbour(design: Design, section: Section) -> Field:
    """The section's last number. With none, the sheet's first one that is rolled."""
    near = [each for each in section.live_fields if each.kind is Kind.NUMBER]
    far = (each for each in design.fields.values() if each.kind is Kind.NUMBER and each.roll)
    blank = Field(key="", kind=Kind.NUMBER, name="")
    model = near[-1] if near else next(far, blank)
    roll = formulas.renamed(model.roll, model.name, questions.THIS)
    if roll == model.roll:  # it does not roll itself
        return blank
    return blank.but(initial=model.initial, roll=roll, outcomes=model.outcomes)


def _derived(model: Field, values: Values) -> Field | None:
    """What is to be worked out from each new number. Its names are checked with the design."""
    name, formula, roll = (values.text(f"derived_{each}") for each in ("name", "formula", "roll"))
    if not formula:
        return None
    if questions.THIS not in map(fold, formulas.names_in(name)):
        raise Refusal("Put {this} in the name, as in {this} mod.", "derived_name")
    for box, text, check in (("formula", formula, formulas.parse), ("roll", roll, rolls.check)):
        try:
            if text:
                check(text)
        except Refusal as refusal:
            raise Refusal(refusal.message, f"derived_{box}") from None
    return model.but(kind=Kind.DERIVED, name=name, initial=0, formula=formula, roll=roll)


def _named(name: str, model: Field, derived: Field | None) -> list[Field]:
    """One new number, and any that is derived from it."""

    def own(text: str) -> str:
        return formulas.renamed(text, questions.THIS, name)

    if derived is None:
        return [model.but(name=name, roll=own(model.roll))]
    called = own(derived.name).replace(f"{{{name}}}", name)

    def both(text: str) -> str:
        return own(formulas.renamed(text, questions.DERIVED, called))

    return [
        model.but(name=name, roll=both(model.roll)),
        derived.but(name=called, formula=own(derived.formula), roll=both(derived.roll)),
    ]


def _about_taps(fields: list[Field]) -> list[str]:
    """A score that still rolls itself beside its modifier is easy to overlook."""
    if not any(each.kind is Kind.DERIVED for each in fields):
        return []
    return [f"Tapping {each.name} rolls {each.roll}." for each in fields[:2] if each.roll]


def _add_numbers(design: Design, section: Section) -> Edit:
    blank = _like_its_neighbour(design, section)

    def apply(values: Values) -> Redesign:
        model = questions.answered(blank, values)
        names = [name for line in values.text("name").splitlines() if (name := tidy(line))]
        if not 1 <= len(names) <= limits.FIELDS:
            raise Refusal(f"Give from 1 to {limits.FIELDS} names, one to a line.", "name")
        derived = _derived(model, values)
        fields = [field for name in names for field in _named(name, model, derived)]
        made = _add_all(design, section, fields, names[0])
        return replace(made, notes=[*made.notes, *_about_taps(fields)])

    most = limits.FIELDS * (limits.NAME + 1)
    says = "{this} stands for each new number, as in 1d20+{this} or {this}d6kh1."
    return Edit(
        f"Add numbers to {section.name}",
        apply,
        [
            Text("name", "Names", required=True, limit=most, lines=True, hint="One to a line."),
            questions.initial(blank),
            questions.roll(blank, "Tapping one rolls (optional)", says),
            *questions.outcomes(design, blank),
            questions.derived_from_each(blank),
            questions.hidden(blank),
        ],
        button="Add them",
        anchor=f"section-{section.key}",
        names=[questions.THIS, *questions.usable_names(design)],
        takes_names=("roll", "derived_formula", "derived_roll"),
    )


def add_column(design: Design, at: Found, kind: Kind) -> Edit:
    rows, blank = at.field, Field(key="", kind=kind, name="")

    def apply(values: Values) -> Redesign:
        check_live(at.live, rows.name)
        column = changes.keyed_as_before(
            questions.answered(blank, values).but(name=values.text("name")),
            [each for each in rows.columns if each.removed],
            {each.key for each in design.every_field()},
        )
        columns = (*changes.without(rows.columns, column.key), column)
        after = changes.with_field(design, at, rows.but(columns=columns))
        now = _found(after, column.key)
        return finished(
            design,
            changes.names_spelt(after, now),
            f"Added {_what(now)}",
            f"field-{column.key}",
            subject=_subject(now, column.name),
            notes=_back(design, [column]),
        )

    return Edit(
        f"Add a {wording.COLUMNS[kind]} column to {rows.name}",
        apply,
        questions.asked(design, blank, column=True),
        button="Add it",
        anchor=f"field-{rows.key}",
        names=questions.usable_names(design, rows),
        takes_names=questions.TAKES_NAMES,
    )


def _places(design: Design, at: Found) -> Choice:
    options = [Option("", f"Where it is, in {at.section.name}")]
    for section in design.live_sections:
        options.append(Option(f"{section.key}-", f"{section.name}: first"))
        options += [
            Option(f"{section.key}-{each.key}", f"{section.name}: after {each.name}")
            for each in section.live_fields
            if each.key != at.field.key
        ]
    return Choice("place", "Its place on the sheet", options, "")


def change(design: Design, at: Found) -> Edit:
    old, anchor = at.field, f"field-{at.field.key}"

    def apply(values: Values) -> Redesign:
        check_live(at.live, old.name)
        after = changes.with_field(design, at, questions.answered(old, values))
        after = changes.renamed(after, _found(after, old.key), values.text("name"))
        after = changes.names_spelt(after, _found(after, old.key))
        new = _found(after, old.key).field
        facts = [dict(wording.of_field(design, each)) for each in (old, new)]
        if place := values.text("place"):
            section, _, neighbour = place.partition("-")
            after = changes.placed(after, new, section, neighbour)
            facts[0]["section"] = at.section.name
            facts[1]["section"] = _found(after, old.key).section.name
        summary = wording.changed(_what(at), *facts)
        return finished(design, after, summary, anchor, subject=_subject(at, new.name))

    asked = questions.asked(design, old, column=bool(at.rows))
    kept = "The sheets keep what they have in it, and you can bring it back."
    return Edit(
        f"{old.name}, in {at.rows.name}" if at.rows else old.name,
        apply,
        asked if at.rows else [*asked, _places(design, at)],
        anchor=anchor,
        removal=Link(f"remove-{anchor}", "Remove it from the sheet", kept),
        names=[
            name
            for name in questions.usable_names(design, at.rows)
            if name != old.name or old.kind is Kind.NUMBER
        ],
        takes_names=questions.TAKES_NAMES,
    )


def step(design: Design, at: Found, way: int) -> Edit:
    anchor, verb = f"field-{at.field.key}", "down" if way > 0 else "up"

    def apply(values: Values) -> Redesign:
        check_live(at.live, at.field.name)
        after = changes.field_stepped(design, at, way)
        return finished(design, after, f"Moved {_what(at)} {verb}", anchor)

    return Edit(f"Move {at.field.name} {verb}", apply, button="Move it", anchor=anchor)


def remove(design: Design, at: Found) -> Edit:
    field = at.field

    def apply(values: Values) -> Redesign:
        changes.check_unused(design, field.name, {field.key})
        after = changes.with_field(design, at, field.but(removed=True))
        parent = f"field-{at.rows.key}" if at.rows else f"section-{at.section.key}"
        return finished(design, after, f"Removed {_what(at)}", parent)

    return Edit(f"Remove {field.name}", apply, button="Remove it", anchor=f"field-{field.key}")


def restore(design: Design, at: Found) -> Edit:
    """One press does it. The form is for when its name is taken, or what it used has gone."""
    old, anchor = at.field, f"field-{at.field.key}"

    def apply(values: Values) -> Redesign:
        if at.live:
            return Redesign(design, "", anchor=anchor)
        field = questions.answered(old, values).but(removed=False)
        if fold(name := values.text("name")) != fold(old.name):
            field = changes.called(field, name).but(former=old.former)  # the old name is another's
        if at.rows:
            check_live(_found(design, at.rows.key).live, at.rows.name)
        after = changes.with_field(design, at, field)
        if at.section.removed:
            after = _out_of_removed_section(after, field)
        after = changes.names_spelt(after, _found(after, old.key))
        summary = f"Brought back {_what(at)}"
        return finished(design, after, summary, anchor, subject=_subject(at, field.name))

    texts = [
        Text(attribute, attribute.capitalize(), text, limit=limits.FORMULA)
        for attribute in questions.TAKES_NAMES
        if (text := getattr(old, attribute))
    ]
    return Edit(
        f"Bring back {old.name}",
        apply,
        [questions.name(old.name), *texts],
        button="Bring it back",
        anchor="removed",
        names=questions.usable_names(design, at.rows),
        takes_names=questions.TAKES_NAMES,
    )


def _out_of_removed_section(design: Design, field: Field) -> Design:
    """Into a section of that name, which comes back with this field alone if there is none."""
    section = _found(design, field.key).section
    for each in design.live_sections:
        if fold(each.name) == fold(section.name):
            return changes.placed(design, field, each.key)
    fields = tuple(each.but(removed=each.key != field.key) for each in section.fields)
    return changes.with_section(design, section.but(removed=False, fields=fields))
