"""Moving a track for a test, with a receipt by which a void moves it back."""

from __future__ import annotations

from games.core import Secret
from games.custom.design import Field, Kind
from games.custom.sheet import keeping, spending, unspent
from games.custom.state import Custom
from games.custom.trial import Boxes
from games.results import Role


def _told(table: Custom, who: int, *, secret: bool) -> Secret | None:
    if table.characters[who].npc:
        return Secret()
    return Secret(frozenset([who])) if secret else None


def _moved(table: Custom, who: int, track: Field, boxes: int) -> tuple[Custom, int]:
    """As far as the track allows, and how far that was."""
    design, before = table.settings, table.sheet(who)
    after = spending(design, before, track.key, boxes)
    moved = unspent(design, before, track.key) - unspent(design, after, track.key)
    return (table.with_sheet(who, after) if moved else table), moved


def _words(track: Field, boxes: int, *, spent: bool = False) -> str:
    if track.counts == "up":
        verb = "marks" if boxes > 0 else "clears"
    else:
        verb = ("spends" if spent else "loses") if boxes > 0 else "regains"
    return f"{verb} {abs(boxes)} {track.name}"


def move(
    table: Custom, who: int, track: Field, boxes: int, *, spent: bool = False, sealed: bool = False
) -> tuple[Custom, Boxes]:
    table, moved = _moved(table, who, track, boxes)
    secret = sealed or track.key in table.settings.secret_keys
    if moved:
        table = table.say(
            f"{table.name(who)} {_words(track, moved, spent=spent)}.",
            _told(table, who, secret=secret),
            about=[who],
            role=Role.STEP if spent else Role.NEWS,
        )
    return table, Boxes(track=track.key, boxes=moved, session=table.session, secret=secret)


def take_back(table: Custom, who: int, receipt: Boxes) -> Custom:
    """Unless a close has refilled the track since."""
    design, sheet = table.settings, table.sheet(who)
    track = next((each for each in design.every_field() if each.key == receipt.track), None)
    if track is None or track.kind is not Kind.TRACK:
        return table
    if track.refills and table.session > receipt.session:
        line = f"{table.name(who)}’s {track.name} stays as it is: a close has refilled it since."
        secret = receipt.secret or track.key in design.secret_keys
        told = _told(table, who, secret=secret)
        return table.say(line, told, about=[who]) if track.key in design.fields else table
    if track.key in design.fields:
        return move(table, who, track, -receipt.boxes, sealed=receipt.secret)[0]
    if track.key not in sheet.tracks:
        return table
    # The track was removed, and may yet be brought back.
    step = receipt.boxes if track.counts == "down" else -receipt.boxes
    return table.with_sheet(who, keeping(sheet, track, max(0, abs(sheet.tracks[track.key]) + step)))
