"""The GM's call for a roll, from one character or several."""

from __future__ import annotations

from dataclasses import replace

from games.core import Dice, Offer, Preview, Secret
from games.custom import (
    checking,
    limits,
    picks,
    roll_patterns,
    rolling,
    rolls,
    sheet_rolls,
    telling,
    working,
)
from games.custom.design import NO_OUTCOMES, Design
from games.custom.open_test import TYPED, OpenTest
from games.custom.ruling import HIDDEN
from games.custom.sheet_rolls import PLAIN, SheetRoll
from games.custom.state import Custom
from games.custom.trial import Picks, Terms
from games.custom.working import Worked
from games.fields import Choice, Choices, Field, Flag, Group, Later, Layout, Option, Text, Values
from games.refusal import Refusal
from games.results import Role
from games.words import listed

MOST_CALLED = 60
_MOST_PREVIEWED = 6
_MOST_ROW_ROLLS = 500  # in the list of what can be called
_NEWEST_NPCS = 200  # whose rows are looked through for it


def offer(table: Custom) -> Offer:
    return Offer(
        "call",
        "Call for a roll",
        lambda values, dice: _call(table, values, dice),
        fields=Later(lambda: _fields(table)),
        preview=lambda values: _preview(table, values),
        rolls=table.has_npcs,
        prose="Set the scene",
    )


def _roll_names(table: Custom) -> list[str]:
    design = table.settings
    in_rows: dict[str, SheetRoll] = {}
    if sheet_rolls.lists_with_rolls(design):
        npcs = [who for who, _, _ in table.npc_list[::-1][:_NEWEST_NPCS]]
        for who in (*(each.id for each in table.players), *npcs):
            if len(in_rows) < _MOST_ROW_ROLLS:
                in_rows |= sheet_rolls.in_rows(design, table.sheet(who))
    return [*sheet_rolls.of_design(design), *sorted(list(in_rows)[:_MOST_ROW_ROLLS])]


def _typed_fields(design: Design) -> list[Field]:
    hint = "It may use the sheet’s numbers, with their names in braces."
    asked: list[Field] = [
        Text("notation", "Dice", limit=limits.FORMULA, hint=hint),
        Text("name", "What it is called", limit=limits.NAME),
    ]
    if design.outcomes:
        options = [Option(each.key, each.name) for each in design.outcomes]
        asked.append(Choice("outcomes", "Read by", [*options, Option(NO_OUTCOMES, "Just a total")]))
    return asked


def _fields(table: Custom) -> Layout:
    design = table.settings
    heroes = [Option(str(each.id), each.name) for each in table.players]
    npcs = [Option(str(who), name, behind="NPCs") for who, name, _ in table.npc_list]
    only = [heroes[0].value] if len(heroes) == 1 and not npcs else []
    asked: list[Field | Group] = [Choices("who", "Who rolls", [*heroes, *npcs], initial=only)]
    names = _roll_names(table)
    what: list[Field] = []
    if names:
        options = [Option(name, name) for name in names]
        what.append(sheet_rolls.choice(design, options))
    else:
        asked += _typed_fields(design)
    more: list[Field | Group] = [Group("", picks.odds_fields(design.mechanics), layout="row")]
    title, aiming = "Modifiers and more", ""
    if any(each.by == "margin" for each in design.outcomes):
        own = any(rolls.has_target(each.text) for each in sheet_rolls.of_design(design).values())
        what.append(picks.target_field())
        aiming = "Leave the target empty to use the roll’s own." if own else ""
        more.insert(0, HIDDEN)
        title = "Hidden target, modifiers and more"
    more.append(Flag("held", "Wait for my ruling even if it goes well"))
    asked += [Group("", what, layout="row", hint=aiming)] if what else []
    asked += [Text("stakes", "Stakes", limit=300), Group(title, more, folded=True)]
    if names:
        hint = "These are rolled in place of the roll above."
        asked.append(Group("Type other dice", _typed_fields(design), folded=True, hint=hint))
    return asked


def _typed(design: Design, values: Values) -> SheetRoll | None:
    text = values.text("notation")
    if not text:
        if values.text("name") or "skill" not in values:
            raise Refusal(f"Type the dice to roll, such as {roll_patterns.EXAMPLE}.", "notation")
        return None
    try:
        checking.check_roll(design, text)
    except Refusal as refusal:
        raise Refusal(refusal.message, "notation") from refusal
    name = values.text("name") or roll_patterns.read(text).label[: limits.NAME] or TYPED
    return SheetRoll(name=name, text=text, outcomes=values.text("outcomes"))


def terms_for(design: Design, roll: SheetRoll, target: int | None, *, npc: bool = False) -> Terms:
    terms = Terms(
        roll=roll,
        outcomes=design.outcomes_of(roll.outcomes),
        mechanics=design.mechanics,
        # What an NPC carries is on its sheet, which no player reads.
        unnamed=not design.secret_keys.isdisjoint(roll.keys) or (npc and bool(roll.rows)),
        target=target,
    )
    if target is not None and not terms.by_margin:
        name = "A plain roll" if roll.name == PLAIN else f"“{roll.name}”"
        raise Refusal(f"{name} is read by its total, so leave the target empty.", "target")
    return terms


def _read(table: Custom, values: Values) -> list[tuple[OpenTest, Worked]]:
    """A test for each character called, which has been found fit to roll."""
    design, called = table.settings, tuple(map(int, values.many("who")))
    if not called:
        raise Refusal("Choose who rolls.", "who")
    if len(called) > MOST_CALLED:
        raise Refusal(f"One call can be for {MOST_CALLED} characters at most.", "who")
    typed, skill, target = (
        _typed(design, values),
        values.text("skill"),
        values.maybe_number("target"),
    )
    if values.flag("hidden") and target is None and not (typed and rolls.has_target(typed.text)):
        raise Refusal("Give the target that is to be hidden.", "target")
    common = typed or sheet_rolls.of_design(design).get(skill)
    found = []
    for number, who in enumerate((table.characters[each] for each in called), table.next_id):
        roll = common or sheet_rolls.in_rows(design, who.sheet).get(skill)
        if roll is None:
            raise Refusal(f"{who.name} has no roll called “{skill}”.", "skill")
        terms = terms_for(design, roll, target, npc=who.npc).but(
            stakes=values.text("stakes"),
            hidden=values.flag("hidden"),
            modifier=values.number("modifier"),
            edge=picks.read_edge(values),
            held=values.flag("held"),
        )
        test = OpenTest(id=number, who=who.id, npc=who.npc, terms=terms, called=called)
        try:
            found.append((test, working.work_out(table, test, Picks())))
        except Refusal as refusal:
            raise Refusal(f"{who.name}: {refusal.message}", "who") from refusal
    return found


def _preview(table: Custom, values: Values) -> Preview:
    if not values.many("who"):
        return Preview()
    found = _read(table, values)
    shown = found[:_MOST_PREVIEWED]
    lines = [f"{table.name(test.who)} rolls {working.in_full(worked)}" for test, worked in shown]
    lines += [f"And {len(found) - len(shown)} more."] if found != shown else []
    if any(test.terms.by_margin and worked.filled.target is None for test, worked in found):
        lines.append("With no target there are no odds, and you judge the total afterwards.")
    if any(test.npc for test, _ in found):
        lines.append("An NPC’s dice are rolled with this post.")
    if len(found) == 1:
        return Preview(lines, working.odds(found[0][0], found[0][1].filled))
    odds = [
        (f"{table.name(test.who)}: {words}", chance)
        for test, worked in shown
        for words, chance in working.odds(test, worked.filled, quick=True)[:-1]  # all but the worst
    ]
    return Preview(lines, odds)


def _announce(table: Custom, tests: list[OpenTest]) -> Custom:
    design, terms = table.settings, tests[0].terms
    about = [test.who for test in tests]
    # If it is a secret for one of them, naming it for another would give it away.
    secret = next((test for test in tests if test.is_unnamed(design)), None)
    aim = (
        "hidden target"
        if terms.hidden
        else ""
        if terms.target is None
        else f"target {terms.target}"
    )
    what = filter(None, [(secret or tests[0]).label(design), aim, *telling.modifiers(terms)])
    line = f"The GM calls on {listed(map(table.name, about))}: {', '.join(what)}."
    line += f" At stake: {telling.stopped(terms.stakes)}" if terms.stakes else ""
    table = table.say(line, about=about, role=Role.STEP)
    if terms.hidden and terms.target is not None:
        table = table.say(f"The hidden target is {terms.target}.", Secret(), role=Role.STEP)
    return table


def _call(table: Custom, values: Values, dice: Dice) -> Custom:
    found = _read(table, values)
    for test, _ in found:
        table = table.with_procedure(test)
    table = _announce(table, [test for test, _ in found])
    npcs = [(test, worked) for test, worked in found if test.npc]
    sealed = any(worked.sealed for _, worked in npcs)  # one entry has one audience
    for test, worked in npcs:
        table = rolling.roll(table, test, replace(worked, sealed=sealed), dice)
    return table
