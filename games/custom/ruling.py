"""What the GM makes of a result: a twist, a condition, a mark on a track, or nothing more."""

from __future__ import annotations

from collections.abc import Iterator

from games.core import Dice, Offer, Onlooker, Preview, Secret
from games.custom import boxes, limits, picks, telling
from games.custom.design import Design, Kind
from games.custom.sheet import with_condition, without_condition
from games.custom.state import Custom
from games.custom.trial import Ruling, Trial
from games.fields import Choice, Field, Flag, Group, Later, Layout, Number, Option, Text, Values
from games.refusal import Refusal
from games.results import Role

HIDDEN = Flag("hidden", "Hide the target from the players")


def _told(table: Custom, who: int) -> Secret | None:
    """Of a condition, which on an NPC is part of a sheet that no player reads."""
    return Secret() if table.characters[who].npc else None


def _fields(design: Design, has: tuple[str, ...] = ()) -> list[Field | Group]:
    return [*_twist_fields(design, has), *_track_fields(design, folded=True)]


def _twist_fields(design: Design, has: tuple[str, ...] = ()) -> list[Field | Group]:
    asked: list[Field | Group] = [Text("twist", "A twist, in a line", limit=300)]
    if conditions := design.live_conditions:
        options = [
            Option(each.key, each.name, "They already have it." if each.key in has else "")
            for each in conditions
        ]
        asked.append(Choice("condition", "A condition", [Option("", "None"), *options]))
    return asked


def _track_fields(design: Design, *, folded: bool) -> list[Group]:
    tracks = [Option(f.key, f.name) for f in design.fields.values() if f.kind is Kind.TRACK]
    track = Choice("track", "Track", [Option("", "None"), *tracks])
    most = limits.BOXES
    count = Number("boxes", "Boxes", low=-most, high=most, initial=1, required=False)
    hint = "It costs them that many boxes. A negative number gives them back."
    row = Group("", [track, count], layout="row")
    return [Group("Damage or a cost", [row], folded=folded, hint=hint)] if tracks else []


def _apply(table: Custom, who: int, values: Values) -> tuple[Custom, Ruling]:
    design, name = table.settings, table.name(who)
    ruling = Ruling(twist=values.text("twist"))
    if ruling.twist:
        table = table.say(f"A twist for {name}: {telling.stopped(ruling.twist)}", about=[who])
    if key := values.text("condition"):
        condition = next(each for each in design.live_conditions if each.key == key)
        if key in table.sheet(who).conditions:
            raise Refusal(f"{name} already has the condition {condition.name}.", "condition")
        table = table.with_sheet(who, with_condition(table.sheet(who), key))
        line = f"{name} gains a condition: {condition.name}."
        table = table.say(line, _told(table, who), about=[who])
        ruling = ruling.but(condition=key, condition_name=condition.name)
    if key := values.text("track"):
        track, count = design.fields[key], values.number("boxes")
        if not count:
            raise Refusal(f"Say how many boxes of {track.name}, or choose no track.", "boxes")
        table, marked = boxes.move(table, who, track, count)
        if not marked.boxes:
            raise Refusal(f"{name}’s {track.name} can go no further that way.", "track")
        ruling = ruling.but(marked=marked)
    elif values.number("boxes") not in (0, 1):
        raise Refusal("Choose the track that those boxes are on.", "track")
    return table, ruling


def _judged(test: Trial, values: Values) -> Trial:
    target, hidden = values.maybe_number("target"), values.flag("hidden")
    if hidden and target is None:
        raise Refusal("Give the target that is to be hidden.", "target")
    if target is None or test.throw is None:
        return test
    return test.but(throw=test.throw.but(target=target, hidden=hidden))


def offer(table: Custom, test: Trial, named: str) -> Offer:
    """One form, which also asks for the target if the roll had none."""
    name = table.name(test.who)

    def layout() -> Layout:
        asked = _fields(table.settings, table.sheet(test.who).conditions)
        if not test.lacks_target:
            return asked
        target = picks.target_field("If it is empty, the total stands as it is.")
        return [target, HIDDEN, *asked]

    def preview(values: Values) -> Preview:
        judged = _judged(test, values)
        return Preview([f"{telling.outcome(judged, Onlooker(gm=True))}."] if judged.band else [])

    def run(values: Values, dice: Dice) -> Custom:
        judged = _judged(test, values)
        after = table.say(
            f"The GM rules on {name}’s{named} roll.", about=[test.who], role=Role.STEP
        )
        if judged != test:
            after = telling.say_verdict(after, judged)
            if values.flag("hidden"):
                line = f"The hidden target is {values.number('target')}."
                after = after.say(line, Secret(), role=Role.STEP)
        after, ruling = _apply(after, test.who, values)
        return after.with_procedure(judged.but(ruling=ruling, done=True))

    return Offer(
        "rule",
        "Rule on it",
        run,
        fields=Later(layout),
        preview=preview if test.lacks_target else None,
        waiting=f"rule on {name}’s{named} roll",
        primary=True,
        prose="What comes of it?",
    )


def take_back(table: Custom, test: Trial) -> Custom:
    ruling, name = test.ruling, table.name(test.who)
    if ruling is None:
        return table
    if ruling.twist:
        line = f"The twist for {name} is taken back: {telling.stopped(ruling.twist)}"
        table = table.say(line, about=[test.who])
    if ruling.marked:
        table = boxes.take_back(table, test.who, ruling.marked)
    sheet = table.sheet(test.who)
    if ruling.condition not in sheet.conditions:
        return table
    if _given_again(table, test):
        line = f"{name} keeps a condition that a later ruling gave again: {ruling.condition_name}."
    else:
        line = f"{name} loses a condition: {ruling.condition_name}."
        table = table.with_sheet(test.who, without_condition(sheet, ruling.condition))
    return table.say(line, _told(table, test.who), about=[test.who])


def _given_again(table: Custom, test: Trial) -> bool:
    """Whether its condition was cleared, and the one on the sheet is a later ruling's."""
    later = (p for p in table.procedures.values() if isinstance(p, Trial) and p.id > test.id)
    given = (each.ruling.condition for each in later if each.ruling and each.who == test.who)
    return test.ruling is not None and test.ruling.condition in given


def unprompted(table: Custom) -> Iterator[Offer]:
    """For damage, and for any other result that waited for no ruling."""
    design = table.settings

    def layout() -> Layout:
        options = [Option(str(each.id), each.name) for each in table.players]
        options += [Option(str(who), name) for who, name, _ in table.npc_list]
        hint = "Of an NPC, the players are told only a twist." if table.has_npcs else ""
        who = Choice("who", "For", options, hint=hint)
        return [who, *_track_fields(design, folded=False), *_twist_fields(design)]

    def run(values: Values, dice: Dice) -> Custom:
        after, ruling = _apply(table, values.number("who"), values)
        if ruling == Ruling():
            raise Refusal("Give a twist, a condition or a cost, or else just write.", "twist")
        return after

    if table.players or table.has_npcs:
        tracked = any(each.kind is Kind.TRACK for each in design.fields.values())
        yield Offer(
            "twist",
            "Deal damage or a twist" if tracked else "Add a twist",
            run,
            fields=Later(layout),
            prose="What happens?",
            rare=True,
        )
