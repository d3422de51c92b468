"""Getting taxed Nature back, and the recovery that a session's prologue earns."""

from collections.abc import Iterator

from games.core import Dice, Offer, Place
from games.fields import Choice, Number, Option, Values
from games.references import Who
from games.refusal import Refusal
from games.torchbearer.afflictions import relieve
from games.torchbearer.conditions import HARDSHIPS, Condition
from games.torchbearer.deeds import recorded
from games.torchbearer.sheet import Rating, Sheet
from games.torchbearer.skills import NATURE
from games.torchbearer.state import Character, Phase, Table, living

REGAIN = "regain-nature"
_EASED_BY_A_PROLOGUE = HARDSHIPS[: HARDSHIPS.index(Condition.INJURED)]


def offers(table: Table) -> Iterator[Offer]:
    for who in living(table):
        if who.sheet.taxed:
            yield _restore(table, who)
            if table.party.phase is Phase.TOWN:
                yield _regain(table, who)
        if _may_conserve(table, who.sheet):
            yield _conserve(table, who)
        if _prologue_due(table, table.session) and _rewards(who.sheet):
            yield _prologue(table, who)


def _nature_reads(table: Table, character: int, *_: object) -> list[str]:
    return [f"{character}.rating.{NATURE}", f"{character}.taxed"]


@recorded("untax", _nature_reads)
def _untax(table: Table, character: Who, amount: int) -> Table:
    sheet = table.sheet(character)
    if amount > sheet.taxed:
        return table
    sheet = sheet.but(taxed=sheet.taxed - amount)
    line = f"{table.name(character)}’s Nature is back to {sheet.nature}"
    line += f" of {sheet.rating(NATURE).value}." if sheet.taxed else "."
    return table.with_sheet(character, sheet).say(line, about=[character])


def _restore(table: Table, who: Character) -> Offer:
    return Offer(
        "restore-nature",
        "Restore Nature",
        lambda values, _: _untax(table, who.id, values.number("points")),
        about=who.id,
        fields=[Number("points", "Points", low=1, high=who.sheet.taxed, initial=1)],
        place=Place.CHARACTER,
    )


def _cannot_regain(who: Character) -> str:
    if REGAIN in who.sheet.rested:
        return f"{who.name} has regained a point in this town."
    held = [each for each in who.sheet.conditions if each in HARDSHIPS]
    return f"{who.name} must first recover from being {held[0]}." if held else ""


def _regain_reads(table: Table, character: int) -> list[str]:
    own = [f"{character}.conditions", f"{character}.rested"]
    return ["phase", *own, *_nature_reads(table, character)]


@recorded(REGAIN, _regain_reads)
def _regained(table: Table, character: Who) -> Table:
    who = table.characters[character]
    if table.party.phase is not Phase.TOWN or _cannot_regain(who) or not who.sheet.taxed:
        return table
    return _untax(table.with_sheet(character, who.sheet.having_rested(REGAIN)), character, 1)


def _regain(table: Table, who: Character) -> Offer:
    return Offer(
        REGAIN,
        "Regain Nature",
        lambda *_: _regained(table, who.id),
        by=who.id,
        about=who.id,
        hint="One point, once in each visit to town.",
        blocked=_cannot_regain(who),
        place=Place.STATUS,
    )


def _may_conserve(table: Table, sheet: Sheet) -> bool:
    """With a tax of 1, it would only lower the maximum."""
    return table.party.phase is not Phase.ADVENTURE and sheet.taxed > 1


@recorded("conserve", lambda table, who: ["phase", *_nature_reads(table, who)])
def _conserved(table: Table, character: Who) -> Table:
    sheet = table.sheet(character)
    if not _may_conserve(table, sheet):
        return table
    lower = Rating(value=sheet.rating(NATURE).value - 1)
    line = f"{table.name(character)} conserves Nature: it is {lower.value}, and so is its maximum."
    sheet = sheet.with_rating(NATURE, lower).but(taxed=0)
    return table.with_sheet(character, sheet).say(line, about=[character])


def _conserve(table: Table, who: Character) -> Offer:
    now, most = who.sheet.nature, who.sheet.rating(NATURE).value
    return Offer(
        "conserve-nature",
        "Conserve Nature",
        lambda *_: _conserved(table, who.id),
        by=who.id,
        about=who.id,
        hint=f"Nature {now} of {most} becomes {most - 1} of {most - 1} for good, with no marks.",
        prose="What do you give up?",
        place=Place.STATUS,
    )


def _prologue_due(table: Table, session: int) -> bool:
    return session > 1 and all(who.sheet.prologue < session for who in table.company)


def _rewards(sheet: Sheet) -> list[Option]:
    first = [each for each in _EASED_BY_A_PROLOGUE if sheet.has(each)][:1]
    nature = [Option(NATURE, "Regain 1 Nature")] if sheet.taxed else []
    return [*(Option(each, f"Recover from being {each}") for each in first), *nature]


def _prologue_reads(table: Table, character: int, *_: object) -> list[str]:
    told = [f"{who.id}.prologue" for who in table.company]
    return [*told, f"{character}.conditions", *_nature_reads(table, character)]


@recorded("prologue", _prologue_reads)
def _told(table: Table, character: Who, session: int, reward: str) -> Table:
    sheet = table.sheet(character)
    if not _prologue_due(table, session) or all(o.value != reward for o in _rewards(sheet)):
        return table
    table = table.with_sheet(character, sheet.but(prologue=session))
    table = table.say(f"{table.name(character)} tells the prologue.", about=[character])
    return _untax(table, character, 1) if reward == NATURE else relieve(table, character, reward)


def _prologue(table: Table, who: Character) -> Offer:
    rewards = _rewards(who.sheet)

    def run(values: Values, _: Dice) -> Table:
        if not values.narrated:
            raise Refusal("A prologue takes a few words: write what happened last session.")
        return _told(table, who.id, table.session, values.text("reward"))

    return Offer(
        "prologue",
        "Tell the prologue",
        run,
        by=who.id,
        about=who.id,
        fields=[Choice("reward", "For telling it", rewards, radio=True)],
        hint="One of the party tells it, once a session.",
        prose="What happened last session?",
        place=Place.STATUS,
    )
