"""The last step of every edit: checking the design, and seeing what else it would change."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from games.custom import checking, rolls, sheet_rolls
from games.custom.design import NUMERIC, Design, Field, Kind
from games.custom.designer.changes import some
from games.custom.sheet import Sheet, keeping, numbers, spending, unspent
from games.designing import Redesign
from games.refusal import Refusal


def finished(
    before: Design,
    after: Design,
    summary: str,
    anchor: str = "",
    *,
    subject: str = "",
    notes: Sequence[str] = (),
) -> Redesign:
    """`subject` is how a refusal would begin that is about the part being edited."""
    try:
        checking.check(after)
    except Refusal as refusal:
        raise _placed(refusal, after, subject) from None
    key = anchor.partition("-")[2]
    turned = _turned(before, after)
    return Redesign(
        after,
        summary,
        anchor=anchor,
        key=key,
        notes=[*notes, *map(_about_turning, turned), *_shown(before, after)],
        steadied=_steadying(before, after, turned),
        stopped=_stopping(before, after),
    )


def _turned(before: Design, after: Design) -> list[Field]:
    """The tracks that go from starting full to starting empty, or back."""
    was = {field.key: field.counts for field in before.every_field()}
    tracks = (field for field in after.fields.values() if field.kind is Kind.TRACK)
    return [track for track in tracks if was.get(track.key, track.counts) != track.counts]


def _about_turning(track: Field) -> str:
    ways = ["1 box lost", "1 box marked"][:: 1 if track.counts == "up" else -1]
    return (
        f"{track.name} turns round on every sheet. What is used stays used: {ways[0]} becomes "
        f"{ways[1]}, and an unused track is {'empty' if track.counts == 'up' else 'full'}."
    )


def _turn(before: Design, after: Design, sheet: Sheet, track: Field) -> Sheet:
    """Stored the new way round, so that a later change of length treats it as any such track."""
    key = track.key
    if key not in sheet.tracks:
        return sheet
    design = before if key in before.fields else after
    used = numbers(design, sheet).most[key] - unspent(design, sheet, key)
    return spending(after, keeping(sheet, track, None), key, used)


def _steadying(
    before: Design, after: Design, turned: Sequence[Field]
) -> Callable[[Sheet], Sheet] | None:
    """A sheet does not store a number that is at its start, so a new start would change it."""
    now = {field.key: field.initial for section in after.sections for field in section.fields}
    was = {
        field.key: field.initial
        for section in before.sections
        for field in section.fields
        if field.kind is Kind.NUMBER and now[field.key] != field.initial
    }

    def steadied(sheet: Sheet) -> Sheet:
        sheet = sheet.but(numbers=was | sheet.numbers) if sheet.usual is None else sheet
        for track in turned:
            sheet = _turn(before, after, sheet, track)
        return sheet

    return steadied if was or turned else None


def _stopping(before: Design, after: Design) -> Callable[[Sheet], list[str]] | None:
    """The design's own rolls are checked. Those that players typed are on their sheets."""
    kept = {field.key for field in _on_sheet(after)}
    if all(field.key in kept for field in _on_sheet(before) if field.kind in NUMERIC):
        return None

    def stopped(sheet: Sheet) -> list[str]:
        return [
            roll.name
            for roll in sheet_rolls.in_rows(after, sheet).values()
            if rolls.missing(after, roll.text, after.fields[roll.rows])
            and not rolls.missing(before, roll.text, before.fields.get(roll.rows))
        ]

    return stopped if sheet_rolls.lists_with_rolls(after) else None


def _placed(refusal: Refusal, design: Design, subject: str) -> Refusal:
    """Another field's fault is not put beside this one's box of the same name."""
    message = refusal.message
    if subject and message.startswith(f"{subject}: "):
        return Refusal(message.removeprefix(f"{subject}: "), refusal.field)
    others = any(message.startswith(f"{field.name}: ") for field in design.fields.values())
    return Refusal(message) if others else refusal


def _on_sheet(design: Design) -> Iterator[Field]:
    for field in design.fields.values():
        yield field
        yield from field.live_columns


def _shown(before: Design, after: Design) -> list[str]:
    opened = before.secret_keys - after.secret_keys
    fields = [each for each in _on_sheet(after) if each.key in opened]
    within = {column.key for each in fields for column in each.columns}
    names = [each.name for each in fields if each.key not in within]
    said = [f"The other players will see what every character has in {some(names)}."]
    follow = [
        each.name
        for each in after.fields.values()
        if each.key in after.secret_keys - before.secret_keys
        and each.kind is not Kind.ROWS
        and not each.hidden
    ]
    also = [f"What is worked out from a hidden field is hidden too: {some(follow)}."]
    return (said if names else []) + (also if follow else [])


def check_live(live: bool, name: str) -> None:
    """Only when its form is sent, so that the form is shown again with what was typed."""
    if not live:
        raise Refusal(f"{name} has been removed. Bring it back first, from the designer’s page.")
