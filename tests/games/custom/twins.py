"""A table's twin differs from it in every secret that a watcher lacks, and must look the same.

Two things may follow a secret in the open, and are blurred here: a roll's outcome, and the order.
"""

import re
from itertools import takewhile, zip_longest

from games import fields
from games.core import Onlooker
from games.custom.design import Kind
from games.custom.sheet import numbers, with_track
from games.custom.starting_points import STARTS
from games.custom.trial import Trial
from games.refusal import Refusal
from tests.games.harness import whole

BANDS = {b.name for start in STARTS.values() for o in start.design.outcomes for b in o.bands}
OUTCOME = re.compile(whole(BANDS | {"passes", "fails"}) + r"|<Mood\.(?!OPEN)[^>]*>")
ORDER = re.compile("The order: |Into the turn order: ")


def twin(table, watcher):
    for who in table.characters.values():
        if who.id != watcher:
            table = table.with_sheet(who.id, _other_sheet(table.settings, who))
    for each in table.procedures.values():
        other = _other_test if isinstance(each, Trial) else _other_order
        table = table.with_procedure(other(table, each, watcher))
    return table


def _other_sheet(design, who):
    sheet, was = who.sheet, numbers(design, who.sheet)

    def other(key, value):
        if not (who.npc or key in design.secret_keys):
            return value
        return value + 1 if isinstance(value, int) else value and f"{value}+1"

    plain = (key for key, field in design.fields.items() if field.kind is Kind.NUMBER)
    sheet = sheet.but(
        numbers=sheet.numbers | {key: other(key, was.values[key]) for key in plain},
        texts={key: other(key, text) for key, text in sheet.texts.items()},
        rows={
            key: tuple({column: other(column, cell) for column, cell in r.items()} for r in rows)
            for key, rows in sheet.rows.items()
        },
    )
    for key in was.most:
        if who.npc or key in design.secret_keys:
            sheet = with_track(design, sheet, key, 2 if was.values[key] == 1 else 1)
    return sheet


def _other_test(table, test, watcher):
    terms, throw = test.terms, test.throw
    if terms.hidden and terms.target is not None:
        terms = terms.but(target=terms.target + 3)
    if test.who != watcher and test.is_unnamed(table.settings):
        terms = terms.but(roll=terms.roll.but(name=f"{terms.roll.name}+1"))
    if throw and throw.hidden and throw.target is not None:
        throw = throw.but(target=throw.target + 3)
    if throw and throw.sealed and test.who != watcher:
        throw = throw.but(total=throw.total + 1, aids=(*throw.aids, "a secret"))
    return test.but(terms=terms, throw=throw)


def _other_order(table, turns, watcher):
    entrants = tuple(
        each.but(total=each.total + 1) if each.secret and watcher not in each.members else each
        for each in turns.order.entrants
    )
    return turns.but(order=turns.order.but(entrants=entrants))


def other_answers(answers):
    """The same form, but for a target that it hides."""
    if any(answers.get("hidden", ())) and any(answers.get("target", ())):
        return answers | {"target": [str(int(answers["target"][0]) + 3)]}
    return answers


def check(ours, theirs):
    for pair in zip_longest(ours, theirs):
        if pair[0] != pair[1]:
            one, other = (OUTCOME.sub("?", repr(each)) for each in pair)
            assert one == other, f"a leak:\n{one}\n{other}"


def preview(offer, answers):
    try:
        return offer.preview and offer.preview(fields.read(offer.fields, answers))
    except Refusal as refusal:
        return refusal.message


def shown(game, table, watcher):
    """All that the watcher's pages are drawn from."""
    onlooker = Onlooker(characters=frozenset([watcher]))
    seen = [game.status(table, onlooker), game.moment(table)]
    offers = list(game.scene_offers(table))
    for each in table.procedures.values():
        seen += [each.title(table), each.card(table, onlooker), each.results(table, onlooker)]
        offers += each.offers(table)
    for offer in offers:
        seen.append(offer.waiting)
        if offer.by == watcher:
            seen += [offer.label, offer.hint, offer.blocked, offer.fields]
            seen.append(preview(offer, fields.prefilled(offer.fields)))
    return seen


def sheets(game, table, watcher):
    others = [who for who in table.heroes if who.id != watcher]
    return [(game.open_facts(who.sheet), game.open_sheet_view(table, who.id)) for who in others]


def told(table, dice, watcher):
    """The lines of a move that the watcher reads, and its entry of the roll log if that is open."""

    def reads(secret):
        return secret is None or watcher in secret.characters

    lines = (line.text for line in table.lines if reads(line.secret))
    lines = list(takewhile(lambda text: not ORDER.search(text), lines))
    entry = (dice.rolls, dice.labels, dice.workings) if all(map(reads, dice.secrets)) else None
    return lines, entry if dice.rolls else None
