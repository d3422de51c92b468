"""What each kind of field is asked, and the field that the answers make."""

from __future__ import annotations

from games.custom import formulas, limits
from games.custom.design import COLUMN_KINDS, NO_OUTCOMES, NUMERIC, Design, Field, Kind
from games.custom.designer import wording
from games.fields import Choice, Flag, Group, Number, Option, Text, Values
from games.fields import Field as Question

Questions = list[Question | Group]

TAKES_NAMES = ("formula", "roll")
THIS = "this"  # in braces, each of the numbers that are being added
DERIVED = "derived"  # and the number that is worked out from that one
_ROLL_HINT = "Dice, with the sheet’s numbers in braces: 1d20+{Agility}, or {Prowl}d6kh1."
_FORMULA_HINT = (
    f"Such as {formulas.EXAMPLE}. It may have + - * /, brackets, min(a, b) and max(a, b). "
    "Division rounds down."
)
_OPEN_COLUMN_ROWS = 3


def name(initial: str = "", hint: str = "") -> Text:
    return Text("name", "Name", initial=initial, required=True, limit=limits.NAME, hint=hint)


def hint(initial: str) -> Text:
    says = "A line of help for whoever fills in the sheet."
    return Text("hint", "Hint (optional)", initial=initial, limit=limits.HINT, hint=says)


def hidden(field: Field) -> Flag:
    says = (
        "Untick it, and they see what every character already has in it."
        if field.hidden
        else "The character’s own player and the GMs still see it. What the story has said stays."
    )
    return Flag("hidden", "Hide it from the other players", initial=field.hidden, hint=says)


def initial(field: Field) -> Number:
    most, says = limits.NUMBER, "On a new sheet."
    return Number("initial", "Starts at", -most, most, field.initial, hint=says)


def roll(field: Field, label: str, says: str = _ROLL_HINT, *, required: bool = False) -> Text:
    return Text("roll", label, field.roll, required, limits.FORMULA, hint=says)


def outcomes(design: Design, field: Field) -> Questions:
    if not design.outcomes:
        return []
    first, *others = design.outcomes
    options = [
        Option("", f"As most rolls: {first.name}"),
        *(Option(each.key, each.name) for each in (first, *others) if others),
        Option(NO_OUTCOMES, "None: only a total, as for damage"),
    ]
    known = any(option.value == field.outcomes for option in options)
    return [Choice("outcomes", "The roll’s outcomes", options, field.outcomes if known else "")]


def derived_from_each(number: Field) -> Group:
    asked = [
        Text(
            "derived_formula",
            "Its formula",
            limit=limits.FORMULA,
            hint="Such as ({this} - 10) / 2. With none, no derived number is made.",
        ),
        Text("derived_name", "It is called", "{this} mod", limit=limits.NAME),
        Text(
            "derived_roll",
            "Its roll (optional)",
            formulas.renamed(number.roll, THIS, DERIVED),
            limit=limits.FORMULA,
            hint="{derived} stands for it, here and in the roll above.",
        ),
    ]
    return Group("Derive a number from each, such as a modifier", asked, folded=True)


def _formula(field: Field, label: str, says: str) -> Text:
    return Text("formula", label, field.formula, True, limits.FORMULA, hint=says)


def _track(field: Field) -> Questions:
    directions = [
        Option("down", "Full, and is used up, like hit points"),
        Option("up", "Empty, and fills, like stress"),
    ]
    spending = [
        Number("boost", "Bonus", 0, 99, field.boost),
        Number("cost", "Boxes", 1, 99, field.cost),
    ]
    boxes = f"A number up to {limits.BOXES}, or a formula such as 10 + {{Level}} * 2."
    turning = "Switch it, and what each character has used stays used." if field.key else ""
    return [
        _formula(field, "How many boxes", boxes),
        Choice("counts", "It starts", directions, field.counts, radio=True, hint=turning),
        Flag("refills", "It goes back to that when the session closes", field.refills),
        Group(
            "Spend it on a roll",
            spending,
            layout="row",
            folded=not field.boost,
            hint="A player may buy this bonus with this many boxes. With 0, they cannot.",
        ),
    ]


def _columns() -> Group:
    kinds = [Option(kind, wording.COLUMNS[kind].capitalize()) for kind in COLUMN_KINDS]
    rows = [
        Group(
            "",
            [
                Text(f"column{n}", f"Column {n}", "Name" if n == 1 else "", limit=limits.NAME),
                Choice(f"holds{n}", f"Column {n} holds", kinds, Kind.TEXT),
            ],
            layout="row",
        )
        for n in range(1, limits.COLUMNS + 1)
    ]
    more = Group("More columns", rows[_OPEN_COLUMN_ROWS:], folded=True)
    says = f"Up to {limits.COLUMNS}. A sheet can have {limits.ROWS} rows in each list."
    return Group("Columns", [*rows[:_OPEN_COLUMN_ROWS], more], hint=says)


def asked(design: Design, field: Field, *, column: bool = False) -> Questions:
    """All but its place. A field with no key is a new one."""
    tapped = [roll(field, "Tapping it rolls (optional)"), *outcomes(design, field)]
    seldom = Group("Make it rollable", tapped, folded=not field.roll)
    own: Questions = []
    if field.kind is Kind.NUMBER:
        own = [initial(field), *tapped]
    elif field.kind is Kind.DERIVED:
        own = [_formula(field, "Formula", _FORMULA_HINT), seldom]
    elif field.kind is Kind.TRACK:
        own = [*_track(field), seldom]
    elif field.kind is Kind.ROLL and column:
        says = "The same for every row, with the row’s own numbers. If empty, players type each."
        own = [roll(field, "It rolls (optional)", says), *outcomes(design, field)]
    elif field.kind is Kind.ROLL:
        own = [roll(field, "It rolls", required=True), *outcomes(design, field)]
    elif field.kind is Kind.ROWS:
        own = [] if field.key else [_columns()]
    elif field.key and not column:
        kinds = [
            Option(Kind.TEXT, f"One line, of up to {limits.TEXT} characters"),
            Option(Kind.FORMATTED, f"Formatted text, of up to {limits.FORMATTED:,}"),
        ]
        own = [Choice("kind", "It holds", kinds, field.kind, radio=True)]
    follows = "Formulas and rolls that use it follow a new name."
    says = follows if field.key and field.kind in NUMERIC else ""
    return [name(field.name, says), *own, hidden(field), hint(field.hint)]


def answered(field: Field, values: Values) -> Field:
    """With all but its name. Each question is named for the attribute that it sets."""
    given = {k: v for k, v in values.values.items() if k in Field.model_fields and k != "name"}
    field = Field.model_validate(dict(field) | given)
    if "column1" not in values:
        return field
    numbers = range(1, limits.COLUMNS + 1)
    typed = ((values.text(f"column{n}"), Kind(values.text(f"holds{n}"))) for n in numbers)
    return field.but(columns=tuple(Field(key="", kind=k, name=name) for name, k in typed if name))


def usable_names(design: Design, rows: Field | None = None) -> list[str]:
    own = [each for each in rows.live_columns if each.kind is Kind.NUMBER] if rows else []
    numeric = [each for each in design.fields.values() if each.kind in NUMERIC]
    return list(dict.fromkeys(each.name for each in (*own, *numeric)))
