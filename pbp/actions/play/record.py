"""Saving the result of a move: game state, its post, its dice, and who is now awaited."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import timedelta

from games import core, moves
from pbp import audience, markup
from pbp.actions.dice import log, sharing
from pbp.actions.dice.cup import Cup
from pbp.actions.posts import posting
from pbp.actions.posts.posting import Voice
from pbp.actions.waits import asks, steps
from pbp.campaigns.models import Campaign
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.play.models import Procedure
from pbp.queries import open_tests
from pbp.queries.cast import Cast
from pbp.queries.scene import Scene
from pbp.queries.sheet_history import differs_openly
from pbp.state import stored
from pbp.threads.models import Post, Thread


def scene_for(act: Act, thread: Thread, also: Sequence[int] = ()) -> Scene:
    return Scene(act.campaign, thread, cast=Cast(act.campaign, act.now), also=also)


def save_sheet(act: Act, character: Character, sheet: core.Stored) -> None:
    game, before = act.campaign.rulebook, character.sheet
    if act.set(character, sheet=stored(sheet)):
        character.version += 1
        character.save(update_fields=["version"])
        hidden = game.has_hidden_fields and not differs_openly(game, before, character.sheet)
        act.noticed_by(insiders(character) if hidden or character.npc else audience.EVERYONE)


def insiders(character: Character) -> str:
    """Those who see a character's hidden fields."""
    seat = None if character.npc else character.seat
    return audience.of([seat.number] if seat and seat.plays else [])


def record(
    act: Act,
    scene: Scene,
    table: core.AnyTable,
    *,
    prose: markup.Parsed | None = None,
    voice: Voice = posting.AS_THEMSELF,
    cup: Cup | None = None,
    procedure: int | None = None,
) -> Post | None:
    """Save `table`, which the rules made from `scene.table`. Do not use the scene afterwards."""
    post = _save(act, scene, table, prose=prose, voice=voice, cup=cup, procedure=procedure)
    threads = Thread.objects.in_bulk(
        {row.thread_id for row in scene.rows.values()} - {scene.thread.pk}
    )
    here = ((table, row, threads.get(row.thread_id, scene.thread)) for row in scene.rows.values())
    steps.update(act, scene.cast, here)
    return post


def _save(
    act: Act,
    scene: Scene,
    table: core.AnyTable,
    *,
    prose: markup.Parsed | None = None,
    voice: Voice = posting.AS_THEMSELF,
    cup: Cup | None = None,
    procedure: int | None = None,
) -> Post | None:
    opened = sorted(set(table.procedures) - set(scene.rows))
    marks = list(_marks(scene, table))
    _save_state(act, scene, table)
    for number in table.procedures:
        _save_procedure(act, scene, table, number)

    lines = [
        posting.line(
            each.text, scene.cast.audience_of(each.secret), about=each.about, role=each.role
        )
        for each in table.lines
    ]
    # Dice show under a post, so whoever sees them must see some part of it.
    lines += [posting.line("", who) for who in (cup.meant_for if cup else ())]
    post = None
    if lines or (prose and prose.parts):
        procedure = procedure or min(opened, default=None)
        post = posting.add(
            act,
            scene.thread,
            prose=prose,
            lines=lines,
            voice=voice,
            procedure=procedure,
            marks=marks,
        )
        if cup:
            cup.pour(post)
    log.void(act, table.voided)
    sharing.open_in_play(act, table.unsealed)
    return post


def _marks(scene: Scene, table: core.AnyTable) -> Iterator[list[int]]:
    """For `Post.marks`. Only what everyone is told counts, so that no secret moves a line."""
    everyone = core.Onlooker()
    for number, procedure in table.procedures.items():
        old, row = scene.table.procedures.get(number), scene.rows.get(number)
        if procedure == old or (row and row.thread_id != scene.thread.pk):
            continue
        before = dict(enumerate(old.results(scene.table, everyone) if old else ()))
        for place, result in enumerate(procedure.results(table, everyone)):
            was = before.get(place)
            if result != was:
                ends = result.decided and (was is None or was.mood != result.mood)
                yield [number, place, int(ends), max(result.entries, default=0)]


def _save_state(act: Act, scene: Scene, table: core.AnyTable) -> None:
    before = scene.table
    for target, column, old, new in (
        (act.campaign, "rules", before.settings, table.settings),
        (act.campaign, "shared", before.shared, table.shared),
        (scene.thread.party, "state", before.party, table.party),
    ):
        if new != old:
            act.set(target, **{column: stored(new)})
            act.noticed_by()
    for number in _changed_sheets(before, table):
        save_sheet(act, scene.cast.characters[number], table.sheet(number))


def _changed_sheets(before: core.AnyTable, after: core.AnyTable) -> list[int]:
    if after.characters is before.characters:
        return []
    return [n for n in after.changed_since(before) if after.sheet(n) != before.sheet(n)]


def _reaches_other_scenes(before: core.AnyTable, after: core.AnyTable) -> bool:
    """A scene's procedures are its own. All else on its table is on others' too."""
    common = [(each.settings, each.shared, each.party) for each in (before, after)]
    return common[0] != common[1] or bool(_changed_sheets(before, after))


def _differs(before: core.AnyTable, after: core.AnyTable) -> bool:
    told = after.lines or after.voided or after.unsealed
    return (
        bool(told) or after.procedures != before.procedures or _reaches_other_scenes(before, after)
    )


def _save_procedure(act: Act, scene: Scene, table: core.AnyTable, number: int) -> None:
    procedure, campaign = table.procedures[number], act.campaign
    if procedure == scene.table.procedures.get(number):
        return
    if number not in scene.rows:
        scene.rows[number] = Procedure.objects.create(
            campaign=campaign, number=number, thread=scene.thread, kind=procedure.kind
        )
        campaign.procedure_count, campaign.begun = max(campaign.procedure_count, number), True
        campaign.save(update_fields=["procedure_count", "begun"])
    row = scene.rows[number]
    act.set(row, state=stored(procedure))
    stage = "" if procedure.done else procedure.stage()[:200]
    if row.version == 0 or stage != row.stage:
        row.stage, row.overdue = stage, False
        row.deadline = None if procedure.done else act.now + timedelta(hours=campaign.pace)
    row.kind, row.open, row.version = procedure.kind, not procedure.done, row.version + 1
    row.save()
    act.noticed_by(scene.thread.audience)


def refresh(act: Act) -> None:
    """After a change from outside the rules, let open tests go on and see who is awaited."""
    if act.campaign.status == Campaign.Status.ENDED:
        return  # nobody is, until it reopens
    asks.tidy(act)
    if act.campaign.game_missing:  # the sweep does the rest when it is back
        Campaign.objects.filter(pk=act.campaign.pk).update(stalled=True)
    else:
        _settle(act)


def refresh_elsewhere(act: Act, scene: Scene, table: core.AnyTable | None = None) -> None:
    """Settle the open tests of other scenes, if `table` changed sheets, cards or time."""
    cast = scene.cast
    # Away dates begin and end with no action, and the sweep may not have noted one yet.
    unnoted = any(seat.away != cast.is_away(seat) for seat in cast.seats.values() if seat.active)
    if table is None or unnoted or _reaches_other_scenes(scene.table, table):
        _settle(act, cast, settled=scene.thread)


def _settle(act: Act, cast: Cast | None = None, settled: Thread | None = None) -> None:
    """Its queries follow what goes on, however many tests stay as they are."""
    busy = open_tests.by_table(act.campaign, but=settled)
    if not busy:
        return
    cast = cast or Cast(act.campaign, act.now)
    waiting: list[steps.Step] = []
    again = False
    for rows in busy:
        scene = Scene(act.campaign, rows[0].thread, cast=cast)
        scene.rows = {row.number: row for row in rows}
        before, table = scene.table, moves.settle(scene.table)
        moved = (r for r in rows if table.procedures[r.number] != before.procedures[r.number])
        scene.thread = next(moved, rows[0]).thread  # where what happened is told
        if _differs(before, table):
            _save(act, scene, table)
        again |= _reaches_other_scenes(before, table)
        waiting += [(table, row, row.thread) for row in scene.rows.values()]
    if again and (settled or len(busy) > 1):
        # The tables before it are out of date. Their waits are left for the next round.
        steps.update(act, cast, [step for step in waiting if not step[1].open])
        _settle(act, cast)
    else:
        steps.update(act, cast, waiting)
