"""The GM's last call, kept so that it can be made again.

Each is kept under its test's number, so that undoing one call never clashes with a later one.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from games import fields
from games.core import Dice, Offer, Preview
from games.fields import Choice, Choices, Field, Flag, Group, Later, Layout, Number, Text, Values
from games.torchbearer import calls
from games.torchbearer.state import Table, cannot_act

KEPT = 5  # beside those whose tests are still open
_STINT = "_stint"  # kept with the answers, as a call is not offered in a later phase

Answers = dict[str, list[str]]
Call = Callable[[Table, Values, Dice], Table]


def _is_private(table: Table) -> bool:
    """A change to the party's state would tell those who are left out that something happened."""
    return any(who.aside for who in table.company)


def _answers(values: Values) -> Answers:
    answers = {}
    for name, value in values.values.items():
        if isinstance(value, tuple):
            answers[name] = list(value)
        elif value is not None and value is not False and value != "":
            answers[name] = ["on" if value is True else str(value)]
    if "hidden" not in answers:
        answers.pop("guessing", None)
    return {name: answer for name, answer in answers.items() if answer}


def remember(table: Table, test: int, values: Values) -> Table:
    if _is_private(table):
        return table
    earlier = table.party.calls
    recent = sorted(earlier, key=int)[1 - KEPT :]
    kept = {key: earlier[key] for key in earlier if key in recent or int(key) in table.procedures}
    answers = _answers(values) | {_STINT: [str(table.party.stint)]}
    return table.with_party(table.party.but(calls=kept | {str(test): answers}))


def _prefilled(item: Field | Group, answers: Answers) -> Field | Group:
    if isinstance(item, Group):
        inside = [_prefilled(each, answers) for each in item.fields]
        # What was answered is shown, since sending the form repeats it.
        answered = any(field.name in answers for field in fields.flatten(inside))
        return replace(item, fields=inside, folded=item.folded and not answered)
    answer = answers.get(item.name, [])
    if isinstance(item, Number):
        return replace(item, initial=int(answer[0]) if answer else None)
    if isinstance(item, Text):
        return replace(item, initial="".join(answer))
    if isinstance(item, Flag):
        unasked = item.name == "guessing" and "hidden" not in answers
        return item if unasked else replace(item, initial=bool(answer))
    assert isinstance(item, Choice | Choices)
    still = [option.value for option in item.options if option.value in answer]
    if isinstance(item, Choices):
        return replace(item, initial=still)
    return replace(item, initial="".join(still))


def _named(answers: Answers, *names: str) -> list[int]:
    return list(dict.fromkeys(int(each) for name in names for each in answers.get(name, ())))


def _label(table: Table, answers: Answers) -> str:
    rollers = [table.name(each) for each in _named(answers, "who", "also")]
    words = answers["skill"][0] + (f" by {rollers[0]}" if len(rollers) == 1 else "")
    words += f" by {len(rollers)} at once" if len(rollers) > 1 else ""
    for opponent in _named(answers, "against"):
        return f"{words}, versus {table.name(opponent)}"
    return f"{words}, {'hidden ' if 'hidden' in answers else ''}Ob {answers['ob'][0]}"


def offers(table: Table, call: Call) -> Iterator[Offer]:
    if not table.party.calls or _is_private(table):
        return
    answers = table.party.calls[max(table.party.calls, key=int)]
    if answers.get(_STINT) != [str(table.party.stint)]:
        return
    cast = [table.characters.get(each) for each in _named(answers, "who", "also", "against")]
    if all(who and not cannot_act(who) for who in cast):
        label = _label(table, answers)
        stakes = [f"At stake: {each}" for each in answers.get("stakes", ())]
        yield Offer(
            "again",
            f"Call the same again: {label}",
            lambda _, dice: call(table, fields.read(calls.fields(table), answers), dice),
            # A form is stamped with its preview, so a stale page never repeats another call.
            preview=lambda _: Preview([f"{label}.", *stakes]),
            rolls=True,
            prose="Set the scene",
        )

    def layout() -> Layout:
        return [_prefilled(item, answers) for item in calls.fields(table)]

    yield Offer(
        "call-again",
        "Call again, with changes",
        lambda values, dice: call(table, values, dice),
        fields=Later(layout),
        rolls=table.has_npcs,
        prose="Set the scene",
        rare=True,
    )
