"""The session's close, which puts each track that refills back to its start."""

from __future__ import annotations

from collections.abc import Iterator

from games.core import Line, Offer, Preview, Secret
from games.custom.design import Design, Field, Kind
from games.custom.sheet import Sheet, numbers, start_of
from games.custom.state import Custom
from games.words import count, listed

_NPCS_NAMED = 10


def offer(table: Custom) -> Offer:
    def preview(values: object) -> Preview:
        lines = [_for_gm(line) for line in refilled(table).lines[len(table.lines) :]]
        return Preview(lines or ["No track needs refilling."] * bool(_refilling(table.settings)))

    return Offer(
        "close", "Close the session", lambda values, dice: refilled(table), preview=preview
    )


def _for_gm(line: Line) -> str:
    if line.secret is None:
        return line.text
    return (
        f"{line.text} Only {'its player and ' if line.secret.characters else ''}the GMs are told."
    )


def _refilling(design: Design) -> list[Field]:
    return [f for f in design.fields.values() if f.kind is Kind.TRACK and f.refills]


def refilled(table: Custom) -> Custom:
    design, npcs = table.settings, []
    keys = {track.key for track in _refilling(design)}
    for who in (*table.players, *table.npcs) if keys else ():
        if keys.isdisjoint(who.sheet.tracks):
            continue
        sheet = who.sheet.but(tracks={k: n for k, n in who.sheet.tracks.items() if k not in keys})
        table, changes = table.with_sheet(who.id, sheet), list(_changes(design, who.sheet, sheet))
        if who.npc:
            npcs += [who] * bool(changes)
            continue
        for secret in (None, Secret(frozenset([who.id]))):
            if told := [words for words, hidden in changes if hidden == bool(secret)]:
                table = table.say(f"{who.name}: {'; '.join(told)}.", secret, about=[who.id])
    if npcs:
        names = (
            listed(w.name for w in npcs) if len(npcs) <= _NPCS_NAMED else count(len(npcs), "NPC")
        )
        table = table.say(f"Tracks refill for {names}.", Secret(), about=[w.id for w in npcs])
    return table


def _changes(design: Design, before: Sheet, after: Sheet) -> Iterator[tuple[str, bool]]:
    """Each in words, and whether it is hidden."""
    was, now = numbers(design, before), numbers(design, after)
    for track in _refilling(design):
        old, new = was.values[track.key], start_of(track, now.most[track.key])
        if old != new:
            how = f"refills from {old} to {new}" if track.counts == "down" else f"clears from {old}"
            yield f"{track.name} {how}", track.key in design.secret_keys
