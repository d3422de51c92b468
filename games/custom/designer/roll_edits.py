"""The edits of how rolls are made and read: the outcome bands, and what all rolls share."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from games import dice
from games.custom import bands, checking, limits, rolls, working
from games.custom.design import Band, Design, Mechanics, Outcomes, new_key
from games.custom.designer import changes, wording
from games.custom.designer import field_questions as questions
from games.custom.designer.finishing import finished
from games.custom.sheet import Sheet, numbers
from games.designing import Edit, Link, Redesign
from games.fields import Choice, Group, Number, Option, Text, Values
from games.refusal import Refusal
from games.results import Mood

_MOODS = [Option(Mood.BAD, "Bad"), Option(Mood.EVEN, "Mixed"), Option(Mood.GOOD, "Good")]
_READ_BY = [
    Option("total", "The roll’s total"),
    Option("margin", "How far it beats a target: 0 meets it, and −1 just misses"),
]
_FIRST_BANDS = (
    Band(name="Failure", mood=Mood.BAD),
    Band(name="Success at a cost", least=7),
    Band(name="Success", least=10, mood=Mood.GOOD),
)
_SHARED_ROLLS = ("plain_roll", "initiative", "empty_pool")
_NEAR = 5  # how far from a new character's a number may be, in asking what a roll can reach
_MOST_TRIED = 40  # different rolls, since the preview follows typing


def _band_rows(outcomes: Outcomes) -> dict[str, Band]:
    """Named by where each starts, so that an older form still means the same bands."""
    rows = {"lowest" if each.least is None else f"at{each.least}": each for each in outcomes.bands}
    return rows | {f"new{n}": Band(name="") for n in range(limits.BANDS - len(rows))}


def _band_row(row: str, band: Band) -> Group:
    label = "Lowest outcome" if row == "lowest" else "Outcome" if band.name else "Another outcome"
    most = limits.NUMBER
    start = [Number(f"{row}-from", "From", -most, most, band.least, required=False)]
    asked = [
        Text(f"{row}-name", label, band.name, limit=limits.NAME),
        *(start if row != "lowest" else ()),
        Choice(f"{row}-mood", "It is", _MOODS, band.mood),
    ]
    return Group("", asked, layout="row")


def _bands(outcomes: Outcomes, values: Values) -> tuple[Band, ...]:
    found: list[Band] = []
    for row in _band_rows(outcomes):
        name, least = values.text(f"{row}-name"), values.maybe_number(f"{row}-from")
        if not name and least is not None and row.startswith("new"):
            raise Refusal(f"Name the outcome that starts at {least}.", f"{row}-name")
        if name and least is None and row != "lowest":
            raise Refusal(f"Give the number from which a roll is “{name}”.", f"{row}-from")
        if name and least in (each.least for each in found):
            raise Refusal(f"Another outcome starts at {least}.", f"{row}-from")
        if name:
            mood = values.text(f"{row}-mood")
            found.append(Band.model_validate({"name": name, "least": least, "mood": mood}))
    found.sort(key=lambda band: (band.least is not None, band.least))
    return tuple(band if place else band.but(least=None) for place, band in enumerate(found))


def _sample_roll(design: Design, outcomes: Outcomes) -> str:
    theirs = (f.roll for f in design.fields.values() if design.outcomes_of(f.outcomes) == outcomes)
    return next(filter(None, theirs), design.mechanics.plain_roll or "2d6")


def _sample_target(design: Design, text: str) -> int | None:
    """The middle total, for a roll with no target of its own."""
    with suppress(Refusal):
        filled = rolls.fill(design, Sheet(), text)
        if filled.target is None and filled.notation:
            totals = dice.totals(dice.parse(filled.notation))
            return max(0, min(limits.NUMBER, round(sum(n * each for n, each in totals.items()))))
    return None


def _with_odds(made: Redesign, design: Design, outcomes: Outcomes, values: Values) -> Redesign:
    """The sample is not saved, so a bad one refuses nothing."""
    chances, note = None, ""
    target = values.maybe_number("target") if outcomes.by == "margin" else None
    try:
        if text := values.text("sample"):
            checking.check_roll(design, text)
            filled = rolls.fill(design, Sheet(), text, changes=rolls.Changes(target=target))
            chances = bands.odds(outcomes, filled)
            if chances is not None:
                note = f"The odds of {filled.notation or filled.flat}:"
            elif outcomes.by == "margin" and filled.target is None:
                note = "Give the sample roll a target, to see its odds."
            else:
                note = "That roll’s odds would take too long to work out."
    except Refusal as refusal:
        note = f"The sample roll has no odds. {refusal.message}"
    odds = zip(wording.ranges(outcomes), chances or [None] * len(outcomes.bands), strict=True)
    notes = [_out_of_reach(design, outcomes), note]
    return replace(made, notes=list(filter(None, notes)), odds=list(odds))


def _out_of_reach(design: Design, outcomes: Outcomes) -> str:
    """Only for totals, since some target reaches any margin. Players' own rolls are not seen."""
    fields = [each for field in design.fields.values() for each in (field, *field.live_columns)]
    theirs = [each for each in fields if design.outcomes_of(each.outcomes) == outcomes]
    texts = [each.roll for each in theirs if each.roll]
    if design.mechanics.plain_roll and design.outcomes_of("") == outcomes:
        texts.append(design.mechanics.plain_roll)
    if outcomes.by != "total" or not texts:
        return ""
    left, tried = dict(enumerate(wording.ranges(outcomes))), set()
    for shift in (0, _NEAR, -_NEAR):
        sheet = Sheet(numbers={each.key: each.initial + shift for each in design.numeric})
        known = numbers(design, sheet)
        for text in texts:
            try:
                filled = rolls.fill(design, sheet, text, known=known)
            except Refusal:  # it reads a row's numbers, which could be anything
                return ""
            if (rolled := filled.notation or filled.flat) in tried:
                continue
            tried.add(rolled)
            if len(tried) > _MOST_TRIED or working.is_slow(filled):
                return ""
            chances = bands.odds(outcomes, filled)
            left = {n: words for n, words in left.items() if chances and not chances[n]}
            if not left:
                return ""
    return (
        f"No roll of this design reaches {changes.some(list(left.values()))}, even with numbers "
        f"{_NEAR} above or below a new character’s."
    )


def outcomes_form(design: Design, old: Outcomes | None) -> Edit:
    """For a new set if `old` is None."""
    shown = old or Outcomes(key="", name="", bands=_FIRST_BANDS)

    def apply(values: Values) -> Redesign:
        name = values.text("name")
        key = shown.key or new_key(name, {each.key for each in design.outcomes})
        new = shown.but(key=key, name=name, by=values.text("by"), bands=_bands(shown, values))
        after = design.but(outcomes=changes.having(design.outcomes, new))
        summary = f"Added the outcomes “{name}”: {', '.join(wording.ranges(new))}"
        if old:
            facts = map(wording.of_outcomes, (old, new))
            summary = wording.changed(f"the outcomes “{old.name}”", *facts)
        made = finished(design, after, summary, f"outcomes-{key}", subject=name)
        return _with_odds(made, after, new, values)

    rows = [_band_row(*each) for each in _band_rows(shown).items()]
    in_sight = len(shown.bands) + 1
    more = [Group("More outcomes", rows[in_sight:], folded=True)] if rows[in_sight:] else []
    sample = _sample_roll(design, shown)
    trying = [
        Text("sample", "Sample roll", sample, limit=limits.FORMULA),
        Number("target", "Target", 0, limits.NUMBER, _sample_target(design, sample), False),
    ]
    runs = f"Each runs up to the next. Clear a name to drop it. There can be {limits.BANDS}."
    removal = Link(f"remove-outcomes-{shown.key}", "Delete these outcomes", "Past rolls stand.")
    return Edit(
        old.name if old else "Add outcomes",
        apply,
        [
            questions.name(shown.name if old else "Outcomes" if not design.outcomes else ""),
            Choice("by", "They go by", _READ_BY, shown.by, radio=True),
            Group("From lowest to highest", [*rows[:in_sight], *more], hint=runs),
            Group("Try them", trying, layout="row", hint="With a new character’s numbers."),
        ],
        button="Save" if old else "Add them",
        hint="" if old else f"Names for a roll’s results. A game can have {limits.OUTCOMES} sets.",
        anchor=f"outcomes-{shown.key}" if old else "rolls",
        removal=removal if old else None,
        names=questions.usable_names(design),
        takes_names=("sample",),
    )


def remove_outcomes(design: Design, outcomes: Outcomes) -> Edit:
    def apply(values: Values) -> Redesign:
        fields = (each for field in design.fields.values() for each in (field, *field.live_columns))
        if users := [each.name for each in fields if each.outcomes == outcomes.key]:
            raise Refusal(
                f"They read the rolls of {changes.some(users)}. Choose others there first."
            )
        after = design.but(outcomes=changes.without(design.outcomes, outcomes.key))
        summary = f"Deleted the outcomes “{outcomes.name}”: {', '.join(wording.ranges(outcomes))}"
        return finished(design, after, summary, "rolls")

    anchor = f"outcomes-{outcomes.key}"
    return Edit(f"Delete {outcomes.name}", apply, button="Delete them", anchor=anchor)


def mechanics_form(design: Design) -> Edit:
    old = design.mechanics

    def apply(values: Values) -> Redesign:
        spelt = {each: design.spelt(values.text(each)) for each in _SHARED_ROLLS}
        new = Mechanics.model_validate({**values.values, **spelt})
        summary = wording.changed("how rolls work", *map(wording.of_mechanics, (old, new)))
        return finished(design, design.but(mechanics=new), summary, "mechanics")

    def roll(name: str, label: str, hint: str) -> Text:
        return Text(
            name, f"{label} (optional)", getattr(old, name), limit=limits.FORMULA, hint=hint
        )

    def choice(name: str, label: str, **options: str) -> Choice:
        return Choice(name, label, [Option(*each) for each in options.items()], getattr(old, name))

    def with_bonus(asked: Choice) -> Group:
        name = f"{asked.name}_bonus"
        return Group("", [asked, Number(name, "Bonus", 1, 99, getattr(old, name))], layout="row")

    bonus = choice("bonus", "A bonus of +1 is", total="One more on the total", dice="One more die")
    advantage = choice(
        "advantage",
        "Advantage is",
        die="One more die, less the worst",
        bonus="A bonus",
        none="Not used",
    )
    helping = choice(
        "help",
        "An ally’s help gives",
        bonus="A bonus",
        advantage="Advantage",
        none="Nothing: not used",
    )
    return Edit(
        "Bonuses, help and turn order",
        apply,
        [
            replace(bonus, radio=True, hint="On a roll under a target, it raises the target."),
            with_bonus(advantage),
            with_bonus(helping),
            roll(
                "plain_roll", "The plain roll", "For a test of nothing on the sheet, such as 1d20."
            ),
            roll("initiative", "The roll for turn order", "With none, you set the order yourself."),
            roll("empty_pool", "A pool of 0 dice rolls", "Such as 2d6kl1. With none, it totals 0."),
        ],
        anchor="mechanics",
        names=questions.usable_names(design),
        takes_names=("plain_roll", "initiative"),
    )
