"""What a step did to the sheets, kept so that a void can give back that and no more."""

from games.core import Frozen
from games.references import Who
from games.torchbearer import death, deeds, inventory, stowing
from games.torchbearer.conditions import Condition
from games.torchbearer.inventory import Item
from games.torchbearer.sheet import Charge, Rating, Sheet
from games.torchbearer.skills import NATURE
from games.torchbearer.state import Table


class Change(Frozen):
    """Each number is how far it went up."""

    character: Who
    fate: int
    persona: int
    checks: int
    taxed: int
    gained: tuple[Condition, ...]
    lost: tuple[Condition, ...]
    tried: tuple[Condition, ...]
    used_for: tuple[str, ...]
    used_against: tuple[str, ...]
    used_up: tuple[str, ...] = ()  # by name alone, as earlier releases kept them
    ratings: dict[str, tuple[Rating, Rating]]
    cast: tuple[str, ...] = ()
    taken: tuple[tuple[int, Item], ...] = ()  # each with its place in the inventory
    charged: tuple[Charge, ...] = ()


class Receipt(Frozen):
    session: int = 0
    stint: int = 0
    changes: tuple[Change, ...] = ()
    deeds: tuple[str, ...] = ()  # their keys among the party's


def receipt(before: Table, after: Table) -> Receipt:
    changes = tuple(
        _change(number, before.sheet(number), after.sheet(number))
        for number in after.changed_since(before)
        if after.sheet(number) is not before.sheet(number)
    )
    done = tuple(key for key in deeds.in_order(after) if key not in before.party.deeds)
    return Receipt(session=before.session, stint=before.party.stint, changes=changes, deeds=done)


def _change(character: int, old: Sheet, new: Sheet) -> Change:
    traits = list(zip(old.traits, new.traits, strict=True))
    return Change(
        character=character,
        fate=new.fate - old.fate,
        persona=new.persona - old.persona,
        checks=new.checks - old.checks,
        taxed=new.taxed - old.taxed,
        gained=tuple(each for each in new.conditions if not old.has(each)),
        lost=tuple(each for each in old.conditions if not new.has(each)),
        tried=tuple(each for each in new.tried if each not in old.tried),
        used_for=tuple(was.name for was, now in traits if now.used_for > was.used_for),
        used_against=tuple(was.name for was, now in traits if now.used_against > was.used_against),
        taken=inventory.missing(old.items, new.items),
        charged=new.bill[len(old.bill) :],
        cast=tuple(name for name in old.prepared if name not in new.prepared),
        ratings={
            name: (old.rating(name), rating)
            for name, rating in new.ratings.items()
            if rating != old.rating(name)
        },
    )


def refund(table: Table, *receipts: Receipt | None) -> Table:
    """Newest first. Deeds that the party still remembers are struck, and the rest subtracted."""
    given = [paid for paid in receipts if paid]
    recent = [paid for paid in given if paid.deeds and set(paid.deeds) <= table.party.deeds.keys()]
    struck = deeds.strike(table, [key for paid in recent for key in paid.deeds])
    table = death.ask_again(table, stowing.restocked(struck, table))
    for paid in given:
        table = _give_back(table if paid in recent else _subtract(table, paid), paid)
    return table


def _subtract(table: Table, paid: Receipt) -> Table:
    same_phase = paid.stint == table.party.stint
    for change in paid.changes:
        for name, (before, after) in change.ratings.items():
            table = _unmark(table, change.character, name, before, after)
        sheet = _repaid(table.sheet(change.character), change, same_phase=same_phase)
        table = table.with_sheet(change.character, sheet)
    return table


def _give_back(table: Table, paid: Receipt) -> Table:
    """What adds up the same in any order, and so is no deed."""
    for change in paid.changes:
        table = _returned(table, change)
        sheet = table.sheet(change.character)
        if paid.stint == table.party.stint:  # a later bill is for another visit
            sheet = _uncharged(sheet, change)
        sheet = sheet.spending(change.fate, change.persona)
        # A use counts in its own session: once that has closed, there is nothing to give back.
        if paid.session >= table.session:  # later, if a close was undone
            sheet = _unused(sheet, change)
        table = table.with_sheet(change.character, sheet)
    return table


def _returned(table: Table, change: Change) -> Table:
    who = change.character
    for name in change.used_up:
        table = stowing.restocked(table.with_sheet(who, table.sheet(who).stocked(name, 1)), table)
    for place, item in change.taken:
        table = stowing.give_back(table, who, item, place)
    return table


def _uncharged(sheet: Sheet, change: Change) -> Sheet:
    """The GM may have corrected a line's cost since, or struck it off."""
    bill = list(sheet.bill)
    for line in change.charged:
        alike = [place for place, each in enumerate(bill) if each.what == line.what]
        if alike:
            del bill[max(alike, key=lambda place: (bill[place] == line, place))]
    return sheet.but(bill=tuple(bill))


def _repaid(sheet: Sheet, change: Change, *, same_phase: bool) -> Sheet:
    # A check spent in a camp that has ended would have been lost with it.
    checks = change.checks if same_phase else max(0, change.checks)
    sheet = sheet.with_prepared((*sheet.prepared, *change.cast))
    return sheet.with_conditions({*sheet.conditions, *change.lost} - {*change.gained}).but(
        checks=max(0, sheet.checks - checks),
        taxed=max(0, min(sheet.taxed - change.taxed, sheet.rating(NATURE).value - 1)),
        tried=tuple(each for each in sheet.tried if not (same_phase and each in change.tried)),
    )


def _unused(sheet: Sheet, change: Change) -> Sheet:
    traits = tuple(
        trait.but(
            used_for=max(0, trait.used_for - (trait.name in change.used_for)),
            used_against=max(0, trait.used_against - (trait.name in change.used_against)),
        )
        for trait in sheet.traits
    )
    return sheet.but(traits=traits)


def _unmark(table: Table, character: int, name: str, before: Rating, after: Rating) -> Table:
    sheet = table.sheet(character)
    now = sheet.rating(name)
    if now == after:
        return table.with_sheet(character, sheet.with_rating(name, before))
    if not before.value == after.value == now.value:
        return table.say(
            f"{table.name(character)}’s {name} has changed since, and stays as it is.",
            about=[character],
        )
    unmarked = now.but(
        passes=max(0, now.passes - after.passes + before.passes),
        fails=max(0, now.fails - after.fails + before.fails),
        attempts=max(0, now.attempts - after.attempts + before.attempts),
    )
    return table.with_sheet(character, sheet.with_rating(name, unmarked))
