"""A design's parts in words, for the outline and the GM's log."""

from __future__ import annotations

from collections.abc import Mapping

from games.custom import bands
from games.custom.design import Condition, Design, Field, Kind, Mechanics, Outcomes
from games.results import Mood
from games.words import count, listed, signed

Facts = Mapping[str, str]

KINDS = {
    Kind.NUMBER: "number",
    Kind.TRACK: "track",
    Kind.TEXT: "line of text",
    Kind.FORMATTED: "formatted text",
    Kind.ROLL: "roll",
    Kind.DERIVED: "derived number",
    Kind.ROWS: "list of rows",
}
COLUMNS = {Kind.TEXT: "text", Kind.NUMBER: "number", Kind.ROLL: "roll"}


def about_field(field: Field, *, column: bool = False) -> str:
    said = [(COLUMNS if column else KINDS)[field.kind].capitalize()]
    if field.kind is Kind.DERIVED:
        said.append(field.formula)
    if field.kind is Kind.TRACK:
        said[0] += f" of {field.formula}"
        said += ["starts empty"] if field.counts == "up" else []
        said += ["resets each session"] if field.refills else []
        said += [f"spend {field.cost} for +{field.boost}"] if field.boost else []
    if field.roll:
        said.append(field.roll if field.kind is Kind.ROLL else f"rolls {field.roll}")
    elif field.kind is Kind.ROLL:
        said.append("typed in each row")
    return " · ".join(said)


def ranges(outcomes: Outcomes) -> list[str]:
    spans = zip(outcomes.bands, bands.ranges(outcomes), strict=True)
    return [f"{band.name} ({span})" for band, span in spans]


def about_condition(condition: Condition) -> str:
    return f"{signed(condition.modifier)} on each test" if condition.modifier else ""


def about_mechanics(mechanics: Mechanics) -> str:
    facts = of_mechanics(mechanics).items()
    return " · ".join(f"{label.capitalize()}: {value}" for label, value in facts if value)


def of_field(design: Design, field: Field) -> Facts:
    outcomes = design.outcomes_of(field.outcomes)
    return {
        "name": field.name,
        "kind": KINDS[field.kind],
        "starts at": str(field.initial),
        "boxes" if field.kind is Kind.TRACK else "formula": field.formula,
        "roll": field.roll,
        "outcomes": outcomes.name if outcomes else "",
        "starts": "full" if field.counts == "down" else "empty",
        "resets each session": "yes" if field.refills else "no",
        "spending": f"{count(field.cost, 'box', 'boxes')} for +{field.boost}"
        if field.boost
        else "",
        "hidden": "yes" if field.hidden else "no",
        "hint": field.hint,
    }


def of_outcomes(outcomes: Outcomes) -> Facts:
    return {
        "name": outcomes.name,
        "read by": outcomes.by,
        "bands": ", ".join(ranges(outcomes)),
        "good ones": listed(band.name for band in outcomes.bands if band.mood is Mood.GOOD),
        "bad ones": listed(band.name for band in outcomes.bands if band.mood is Mood.BAD),
    }


def of_condition(condition: Condition) -> Facts:
    return {"name": condition.name, "modifier": signed(condition.modifier), "hint": condition.hint}


def of_mechanics(mechanics: Mechanics) -> Facts:
    advantage = {"none": "", "die": "one more die", "bonus": signed(mechanics.advantage_bonus)}
    helping = {"none": "", "advantage": "advantage", "bonus": signed(mechanics.help_bonus)}
    return {
        "a bonus adds": "dice" if mechanics.bonus == "dice" else "to the total",
        "advantage": advantage[mechanics.advantage],
        "help": helping[mechanics.help],
        "plain roll": mechanics.plain_roll,
        "turn order": mechanics.initiative,
        "a pool of 0": mechanics.empty_pool,
    }


def changed(what: str, old: Facts, new: Facts) -> str:
    differences = [
        f"{label} {old.get(label) or 'none'} → {value or 'none'}"
        for label, value in new.items()
        if value != old.get(label)
    ]
    return f"Changed {what}: {'; '.join(differences)}" if differences else f"Changed {what}"
