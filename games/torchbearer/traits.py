"""Traits, for and against yourself."""

from games.fields import Option, Values
from games.refusal import Refusal
from games.results import Role
from games.torchbearer import checks
from games.torchbearer.attempt import Use
from games.torchbearer.bout import Side
from games.torchbearer.conditions import Condition
from games.torchbearer.sheet import Trait
from games.torchbearer.state import Phase, Table
from games.words import count

_AGAINST = {
    Use.AGAINST: "−1D",
    Use.OPPONENT: "+2D to the opponent",
    Use.TIE: "the tie goes to the opponent",
}


def checks_earned(table: Table, use: Use) -> int:
    return 2 if table.settings.by_the_book and use is not Use.AGAINST else 1


def forbidden(side: Side, trait: Trait, use: Use) -> str:
    if trait.name in side.attempt.barred:
        return f"The GM has disallowed {trait.name} on this test."
    if side.attempt.trait:
        return "Only one trait can be used on a test."
    if use is not Use.FOR:
        if side.table.party.phase is not Phase.ADVENTURE or side.attempt.terms.bill:
            return "A trait cannot be used against yourself in camp or town."
        used = f"{trait.name} has already been used against {side.name} this session."
        return used if trait.used_against else ""
    if side.who.sheet.has(Condition.ANGRY):
        return f"{side.name} is Angry, so no trait can help."
    times = "once" if trait.level == 1 else "twice"
    return f"{trait.name} has already helped {times} this session." if trait.spent else ""


def option(side: Side, trait: Trait, use: Use) -> Option:
    if use is Use.FOR:
        label = f"{trait.name}: {'+1s on a pass or tie' if trait.level == 3 else '+1D'}"
    else:
        earned = count(checks_earned(side.table, use), "check")
        label = f"{trait.name} against yourself: {_AGAINST[use]}, earns {earned}"
    return Option(f"{use}:{trait.name}", label, forbidden(side, trait, use))


def chosen(values: Values) -> tuple[str, Use | None]:
    use, _, name = values.text("trait").partition(":")
    return name, Use(use) if use else None


def require_narration(values: Values) -> None:
    name, use = chosen(values)
    if use and not values.narrated:
        raise Refusal(f"Using a trait takes narration: write how {name} comes into it.", "trait")


def spend(table: Table, character: int, name: str, use: Use) -> Table:
    sheet, who = table.sheet(character), table.name(character)
    trait = sheet.trait(name)
    if use is Use.FOR:
        if trait.level < 3:
            sheet = sheet.with_trait(trait.but(used_for=trait.used_for + 1))
        return table.with_sheet(character, sheet).say(
            f"{who} uses the trait {name}.", about=[character], role=Role.STEP
        )
    earned = checks_earned(table, use)
    table = table.with_sheet(character, sheet.with_trait(trait.but(used_against=1)))
    return checks.change(table, character, earned).say(
        f"{name} works against {who} ({_AGAINST[use]}), which earns {count(earned, 'check')}.",
        about=[character],
        role=Role.STEP,
    )
