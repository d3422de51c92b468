"""The GM's forms for a task's steps and runners, and the reading of them."""

from collections.abc import Sequence

from games.fields import Choice, Flag, Group, Number, Option, Text, Values
from games.refusal import Refusal
from games.torg.drama.initiative import LETTERS
from games.torg.skills import ATTRIBUTES, SKILLS
from games.torg.table import Torg, is_hero, people
from games.torg.task.record import Side, Step

NOBODY = "nobody"
MOST_ROUNDS = 99


def skills(table: Torg) -> tuple[str, ...]:
    custom = (known.name for who in table.characters.values() for known in who.sheet.skills)
    return tuple(dict.fromkeys((*SKILLS, *ATTRIBUTES, *custom)))


def step_row(
    known: Sequence[str], side: Side, place: int, step: Step | None = None, *, needed: bool = False
) -> Group:
    letter, name = LETTERS[place], _name(side, place)
    labels = ("Skill", "Difficulty") if side == "heroes" else ("Their skill", "Their difficulty")
    return Group(
        "",
        [
            Text(
                f"{name}_skill",
                f"{labels[0]} for {letter}",
                initial=step.skill if step else "",
                required=needed,
                suggestions=known,
            ),
            Number(
                f"{name}_difficulty",
                f"{labels[1]} of {letter}",
                initial=step.difficulty if step else None,
                required=needed,
            ),
        ],
        layout="row",
    )


def _name(side: Side, place: int) -> str:
    return ("" if side == "heroes" else "their_") + LETTERS[place].lower()


def answered(values: Values, side: Side, place: int) -> str:
    """The name of a field of that step which was filled in, if any."""
    name = _name(side, place)
    if values.text(f"{name}_skill"):
        return f"{name}_skill"
    return "" if values.maybe_number(f"{name}_difficulty") is None else f"{name}_difficulty"


def read_step(table: Torg, values: Values, side: Side, place: int, like: Step | None) -> Step:
    """What is left blank is as in `like`."""
    name = _name(side, place)
    skill, difficulty = values.text(f"{name}_skill"), values.maybe_number(f"{name}_difficulty")
    if like and skill in ("", like.skill):
        return like if difficulty is None else like.but(difficulty=difficulty)
    found = (who.sheet.attribute_for(skill) for who in table.characters.values())
    attribute = next(filter(None, found), None)
    if attribute is None:
        raise Refusal(
            f"“{skill}” is not a usual skill, and is on nobody’s sheet. "
            "Choose one from the list, or an attribute.",
            f"{name}_skill",
        )
    if difficulty is None and like:
        difficulty = like.difficulty
    return Step(skill=skill, attribute=attribute, difficulty=difficulty or 0)


def runner_field(table: Torg, side: Side, *, now: int | None = None, optional: bool) -> Choice:
    heroes = side == "heroes"
    able = [
        who
        for who in (*table.players, *table.npcs)
        if is_hero(table, who.id) == heroes and not who.sheet.damage.dead
    ]
    if now is not None and all(who.id != now for who in able):
        able.append(table.characters[now])
    anyone = [Option("", "Any hero")] if heroes else []
    nobody = [Option(NOBODY, "Nobody")] if optional else []
    options = [*anyone, *people(able), *nobody] if heroes else [*nobody, *people(able)]
    label = "For the heroes" if heroes else "Against them"
    return Choice(side, label, options=options, initial=None if now is None else str(now))


def hidden_field(*, initial: bool = False) -> Flag:
    return Flag("hidden", "Hide the difficulties", initial=initial)


def limit_field(initial: int | None = None) -> Number:
    return Number(
        "limit", "Limit in rounds", low=1, high=MOST_ROUNDS, initial=initial, required=False
    )
