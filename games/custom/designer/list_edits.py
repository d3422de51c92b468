"""The edits of the sheet's sections, and of the campaign's conditions."""

from __future__ import annotations

from games.custom import limits
from games.custom.design import Condition, Design, Section, new_key
from games.custom.designer import changes, wording
from games.custom.designer import field_questions as questions
from games.custom.designer.finishing import check_live, finished
from games.designing import Edit, Link, Redesign
from games.fields import Number, Text, Values, fold


def add_section(design: Design) -> Edit:
    def apply(values: Values) -> Redesign:
        name = values.text("name")
        section = Section(key=new_key(name, {each.key for each in design.sections}), name=name)
        after = changes.with_section(design, section)
        return finished(design, after, f"Added the section “{name}”", f"section-{section.key}")

    says = f"A heading, such as Skills. A sheet can have {limits.SECTIONS}."
    return Edit(
        "Add a section", apply, [questions.name(hint=says)], button="Add it", anchor="sheet"
    )


def change_section(design: Design, section: Section) -> Edit:
    anchor = f"section-{section.key}"

    def apply(values: Values) -> Redesign:
        check_live(not section.removed, section.name)
        name = values.text("name")
        after = changes.with_section(design, section.but(name=name))
        return finished(design, after, f"Renamed the section “{section.name}” to “{name}”", anchor)

    kept = "The sheets keep what they have in it, and you can bring it back."
    removal = Link(f"remove-{anchor}", "Remove it, with its fields", kept)
    return Edit(section.name, apply, [questions.name(section.name)], anchor=anchor, removal=removal)


def remove_section(design: Design, section: Section) -> Edit:
    def apply(values: Values) -> Redesign:
        keys = {each.key for each in section.live_fields}
        changes.check_unused(design, f"A number in {section.name}", keys)
        after = changes.with_section(design, section.but(removed=True))
        return finished(design, after, f"Removed the section “{section.name}”", "sheet")

    anchor = f"section-{section.key}"
    return Edit(f"Remove {section.name}", apply, button="Remove it", anchor=anchor)


def restore_section(design: Design, section: Section) -> Edit:
    def apply(values: Values) -> Redesign:
        # One whose name has since been taken stays removed, and can come back under another.
        taken = {fold(each.name) for each in design.fields.values()} if section.removed else set()
        left = [each for each in section.fields if fold(each.name) in taken and not each.removed]
        fields = tuple(each.but(removed=True) if each in left else each for each in section.fields)
        back = section.but(removed=False, name=values.text("name"), fields=fields)
        summary = f"Brought back the section “{section.name}”"
        if left:
            summary += f", without {changes.some([each.name for each in left])} (the name is taken)"
        after = changes.with_section(design, back)
        return finished(design, after, summary, f"section-{section.key}")

    asked = [questions.name(section.name)]
    return Edit(
        f"Bring back {section.name}", apply, asked, button="Bring it back", anchor="removed"
    )


def _with_condition(design: Design, condition: Condition, summary: str, anchor: str) -> Redesign:
    after = design.but(conditions=changes.having(design.conditions, condition))
    return finished(design, after, summary, anchor, subject=condition.name)


def _asked(condition: Condition) -> questions.Questions:
    says = "On every roll of whoever has it: −1 hinders, and 0 leaves it to the story."
    return [
        questions.name(condition.name),
        Number("modifier", "Modifier", -99, 99, condition.modifier, hint=says),
        Text("hint", "What it means (optional)", condition.hint, limit=limits.HINT),
    ]


def add_condition(design: Design) -> Edit:
    def apply(values: Values) -> Redesign:
        name = values.text("name")
        was = (
            each.key for each in design.conditions if each.removed and fold(each.name) == fold(name)
        )
        key = next(was, "") or new_key(name, {each.key for each in design.conditions})
        condition = Condition.model_validate({"key": key, **values.values})
        summary = f"Added the condition “{name}”"
        return _with_condition(design, condition, summary, f"condition-{key}")

    return Edit(
        "Add a condition",
        apply,
        _asked(Condition(key="", name="")),
        button="Add it",
        hint=f"You can give one when you rule on a test. A game can have {limits.CONDITIONS}.",
        anchor="conditions",
    )


def change_condition(design: Design, old: Condition) -> Edit:
    anchor = f"condition-{old.key}"

    def apply(values: Values) -> Redesign:
        check_live(not old.removed, old.name)
        new = old.but(**values.values)
        facts = map(wording.of_condition, (old, new))
        summary = wording.changed(f"the condition “{old.name}”", *facts)
        return _with_condition(design, new, summary, anchor)

    kept = "If you bring it back, whoever had it has it again."
    removal = Link(f"remove-{anchor}", "Remove it from the game", kept)
    return Edit(old.name, apply, _asked(old), anchor=anchor, removal=removal)


def remove_condition(design: Design, condition: Condition) -> Edit:
    def apply(values: Values) -> Redesign:
        summary = f"Removed the condition “{condition.name}”"
        return _with_condition(design, condition.but(removed=True), summary, "conditions")

    anchor = f"condition-{condition.key}"
    return Edit(f"Remove {condition.name}", apply, button="Remove it", anchor=anchor)


def restore_condition(design: Design, condition: Condition) -> Edit:
    def apply(values: Values) -> Redesign:
        back = condition.but(removed=False, name=values.text("name"))
        summary = f"Brought back the condition “{condition.name}”"
        return _with_condition(design, back, summary, f"condition-{condition.key}")

    title, asked = f"Bring back {condition.name}", [questions.name(condition.name)]
    return Edit(title, apply, asked, button="Bring it back", anchor="removed")


def step(design: Design, part: str, anchor: str, name: str, way: int) -> Edit:
    """`part` is the design's attribute: its sections, outcomes or conditions."""
    verb = "down" if way > 0 else "up"

    def apply(values: Values) -> Redesign:
        items = changes.stepped(getattr(design, part), anchor.partition("-")[2], way)
        summary = f"Moved “{name}” {verb} among the {part}"
        return finished(design, design.but(**{part: items}), summary, anchor)

    return Edit(f"Move {name} {verb}", apply, button="Move it", anchor=anchor)
