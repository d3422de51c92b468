"""A character's bill in town: its lines, and the moves that add and correct them."""

from collections.abc import Iterable, Iterator

from games.core import Dice, Offer, Place
from games.fields import Choice, Choices, Field, Group, Later, Layout, Number, Option, Text, Values
from games.refusal import Refusal
from games.torchbearer.attempt import Terms
from games.torchbearer.sheet import Charge, Sheet
from games.torchbearer.state import Character, Phase, Table, living, named
from games.words import listed

MOST = 20  # the highest Ob that a test can have


def obstacle(sheet: Sheet) -> int:
    return max(1, min(MOST, sheet.lifestyle))


def bills(table: Table) -> list[tuple[str, int, str]]:
    payers = living(table) if table.party.phase is Phase.TOWN else []
    return [(who.name, obstacle(who.sheet), itemised(who.sheet)) for who in payers]


def itemised(sheet: Sheet) -> str:
    return ", ".join(line.described for line in sheet.bill)


def with_bill(table: Table, who: int, bill: Iterable[Charge]) -> Table:
    return table.with_sheet(who, table.sheet(who).but(bill=tuple(bill)))


def _within_limit(table: Table, who: int) -> Table:
    if (total := table.sheet(who).lifestyle) > MOST:
        reason = f"A lifestyle can be {MOST} at most, and {table.name(who)}’s would be {total}."
        raise Refusal(reason, "cost")
    return table


def charge(table: Table, payers: list[int], what: str, cost: int) -> Table:
    for who in payers:
        table = with_bill(table, who, [*table.sheet(who).bill, Charge(what=what, cost=cost)])
    whose = listed(f"{table.name(who)}’s" for who in payers)
    rise = "lifestyles rise" if len(payers) > 1 else "lifestyle rises"
    return table.say(f"{whose} {rise} by {cost}: {what}.", about=payers)


def call_fields(table: Table, terms: Terms) -> list[Field]:
    if table.party.phase is not Phase.TOWN:
        return []
    cost, hint = terms.lifestyle or None, "Charged to the roller when the dice fall."
    return [Number("lifestyle", "Adds to lifestyle", 0, MOST, cost, required=False, hint=hint)]


def charge_for_test(table: Table, who: int, terms: Terms) -> Table:
    cost = min(terms.lifestyle, MOST - table.sheet(who).lifestyle)
    if cost < 1 or table.party.phase is not Phase.TOWN:
        return table
    return charge(table, [who], f"{terms.skill} test", cost)


def offers(table: Table) -> Iterator[Offer]:
    if table.party.phase is not Phase.TOWN or not living(table):
        return
    yield from (_add(table, who) for who in (None, *living(table)))
    if any(who.sheet.bill for who in living(table)):
        yield _correct(table)


def _add(table: Table, who: Character | None) -> Offer:
    def fields() -> Layout:
        line: list[Field] = [
            Text("what", "What for", required=True, limit=60),
            Number("cost", "Cost", 1, MOST, 1),
        ]
        payers = [] if who else [Choices("who", "Who pays", named(living(table)))]
        return [*payers, Group("", line, layout="row")]

    def run(values: Values, _: Dice) -> Table:
        payers = [who.id] if who else [int(each) for each in values.many("who")]
        if not payers:
            raise Refusal("Tick who pays.", "who")
        after = charge(table, payers, values.text("what"), values.number("cost"))
        for payer in payers:
            _within_limit(after, payer)
        return after

    return Offer(
        "lifestyle",
        "Add to lifestyle",
        run,
        by=who.id if who else None,
        fields=Later(fields),
        hint="Leaving town is a Resources test, at an Ob of the total.",
        place=Place.STATUS,
    )


def _correct(table: Table) -> Offer:
    # A line is named by all that it says, so that a stale form corrects no other.
    lines = {
        f"{who.id}:{line.cost}:{line.what}": (who, place, line)
        for who in living(table)
        for place, line in enumerate(who.sheet.bill)
    }

    def fields() -> Layout:
        options = [
            Option(key, f"{who.name}: {line.described}") for key, (who, _, line) in lines.items()
        ]
        return [
            Choice("line", "Line", [Option("", "Choose…"), *options]),
            Number("cost", "Cost", 0, MOST, 0, hint="0 strikes it off."),
        ]

    def run(values: Values, _: Dice) -> Table:
        if not values.text("line"):
            raise Refusal("Choose the line to correct.", "line")
        (who, place, line), cost = lines[values.text("line")], values.number("cost")
        bill = list(who.sheet.bill)
        bill[place : place + 1] = [line.but(cost=cost)] if cost else []
        after = with_bill(table, who.id, bill)
        if cost > line.cost:
            _within_limit(after, who.id)
        change = f"now costs {cost}" if cost else "is struck off"
        return after.say(
            f"The GM corrects {who.name}’s bill: {line.what} {change}.", about=[who.id]
        )

    return Offer("correct-bill", "Correct a bill", run, fields=Later(fields), place=Place.STATUS)
