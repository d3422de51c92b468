"""What the GM gives and takes outside a test, and the campaign's settings."""

from collections.abc import Iterator

from games.core import Dice, Offer, Place
from games.fields import Choice, Flag, Number, Option, Values
from games.refusal import Refusal
from games.torchbearer import checks
from games.torchbearer.afflictions import afflict, relieve
from games.torchbearer.conditions import HARDSHIPS, Condition
from games.torchbearer.state import Character, Table
from games.words import count


def offers(table: Table) -> Iterator[Offer]:
    for who in table.players:
        yield from _conditions(table, who)
        yield _checks(table, who, "award-checks", "Award checks", 1)
        if who.sheet.checks:
            yield _checks(table, who, "remove-checks", "Remove checks", -1)
    yield _settings(table)


def _conditions(table: Table, who: Character) -> Iterator[Offer]:
    held = who.sheet.conditions
    lacking = [Option(each, each) for each in (*HARDSHIPS, Condition.DEAD) if each not in held]
    if not held:
        lacking.append(Option(Condition.FRESH, Condition.FRESH))
    if [option.value for option in lacking] == [Condition.DEAD]:
        lacking.insert(0, Option("", "Choose…"))  # nobody dies by default

    def give(values: Values, _: Dice) -> Table:
        if not values.text("condition"):
            raise Refusal("Choose a condition.", "condition")
        return afflict(table, who.id, values.text("condition"))

    yield Offer(
        "award-condition",
        "Give a condition",
        give,
        about=who.id,
        fields=[Choice("condition", "Condition", lacking)],
        blocked="" if lacking else f"{who.name} has every condition already.",
        place=Place.CHARACTER,
    )
    if not held:
        return
    yield Offer(
        "remove-condition",
        "Remove a condition",
        lambda values, _: relieve(table, who.id, Condition(values.text("condition"))),
        about=who.id,
        fields=[Choice("condition", "Condition", [Option(each, each) for each in held])],
        place=Place.CHARACTER,
    )


def _checks(table: Table, who: Character, key: str, label: str, sign: int) -> Offer:
    most = 10 if sign > 0 else who.sheet.checks

    def run(values: Values, _: Dice) -> Table:
        number = values.number("checks")
        after = checks.change(table, who.id, sign * number)
        change = f"{'gains' if sign > 0 else 'loses'} {count(number, 'check')}"
        return after.say(
            f"{who.name} {change}, and has {after.sheet(who.id).checks}.", about=[who.id]
        )

    return Offer(
        key,
        label,
        run,
        about=who.id,
        fields=[Number("checks", "Checks", low=1, high=most, initial=1)],
        place=Place.CHARACTER,
    )


def _settings(table: Table) -> Offer:
    def run(values: Values, _: Dice) -> Table:
        by_the_book = values.flag("by_the_book")
        earned = "1, 2 or 2 checks, by the book" if by_the_book else "1 check"
        guessing = values.flag("keep_guessing")
        changed = table.settings.but(by_the_book=by_the_book, keep_guessing=guessing)
        after = table.with_settings(changed)
        if guessing != table.settings.keep_guessing:
            told = "when the GM rules on it" if guessing else "as soon as the roll is kept"
            after = after.say(f"The result of a test at a hidden Ob is told {told}.")
            if by_the_book == table.settings.by_the_book:
                return after
        return after.say(f"A trait used against yourself earns {earned}.")

    flag = Flag(
        "by_the_book",
        "Checks by the book",
        initial=table.settings.by_the_book,
        hint="Giving an opponent +2D, or breaking a tie in their favour, earns 2 checks, not 1.",
    )
    guess = Flag(
        "keep_guessing",
        "Keep players guessing",
        initial=table.settings.keep_guessing,
        hint="A test at a hidden Ob waits for you, pass or fail. A call can say otherwise.",
    )
    return Offer(
        "settings", "Save the rules", run, fields=[flag, guess], primary=True, place=Place.SETTINGS
    )
