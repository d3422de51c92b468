"""Making a move, applying a deadline's default, voiding a roll and closing a session."""

from __future__ import annotations

from dataclasses import replace

from games import core, fields, moves
from games.refusal import Refusal
from games.results import Role
from games.words import listed
from pbp import ledger, markup
from pbp.actions.dice import log
from pbp.actions.dice.cup import Cup
from pbp.actions.play import room
from pbp.actions.play.record import record, refresh, refresh_elsewhere, scene_for
from pbp.actions.posts import posting
from pbp.actions.posts.posting import Voice
from pbp.actions.waits import steps
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.play.models import Procedure
from pbp.queries import staleness
from pbp.queries.results import IS_VOID
from pbp.queries.rolls import FEW_ROLLS, rolls_in
from pbp.queries.scene import Move, Scene, main_thread, main_threads
from pbp.rolls import witness
from pbp.rolls.models import Entry, Log
from pbp.threads.models import Thread

NEAR = 150  # how many procedures after a voided roll's own are offered to the game
GONE = "That move is no longer open: the game has moved on. Nothing was rolled or spent."
EARLIER_DICE_STAND = "The roll that it added to still stands."
CHANGED = (
    "This changed while you were writing. Nothing was rolled or spent. "
    "Look at it as it stands now, then send again."
)


def _told_to_gm(table: core.AnyTable) -> str:
    return " ".join(line.text for line in table.lines if line.secret is None or line.secret.gm)


def _check_fresh(act: Act, move: Move, answers: fields.Answers, stamp: str | None) -> None:
    # Release 0.1 stamped a roll with the two versions alone, and a call, which rolled nothing, not
    # at all. A call has no test, sheet or odds to go stale.
    released = move.stamp.rpartition(".")[0] if move.row or move.actor or move.offer.preview else ""
    if stamp not in (None, move.stamp, released if move.offer.rolls else None):
        since = staleness.since(act.viewer, move, stamp or "")
        raise Refusal(f"{CHANGED} What changed: {' '.join(since)}" if since else CHANGED)
    check_choices(move, answers)


def check_choices(move: Move, answers: fields.Answers) -> None:
    # A number follows the game unasked, as a setting does. Whom or what a move is for must not.
    picked = [
        field.label
        for field in fields.outdated(move.offer.fields, answers)
        if not isinstance(field, fields.Number | fields.Text)
    ]
    if picked and move.offer.place != core.Place.SETTINGS:
        raise Refusal(f"{CHANGED} Now filled in differently: {'; '.join(picked)}.")


def check_no_roll_tags(prose: markup.Parsed | None) -> None:
    if prose and prose.rolls:
        raise Refusal(
            "A move brings its own dice. Send [roll] tags in a post of their own.", "body"
        )


@ledger.records(Verb.MAKE_MOVE)
def make_move(
    act: Act,
    thread: Thread,
    token: str,
    answers: fields.Answers,
    prose: markup.Parsed | None = None,
    stamp: str | None = None,
    *,
    narrated: bool = False,
) -> None:
    """`narrated` says that its prose is in a post of its own."""
    posting.check_may_post(act, thread)
    check_no_roll_tags(prose)
    narrated = narrated or bool(prose and prose.parts)
    scene = scene_for(act, thread)
    move = scene.find(act.viewer, token)
    if move is None:
        test = token.partition(".")[0]
        known = test.isascii() and test.isdigit() and len(test) < 10
        last = staleness.last_word_on(act.viewer, thread, int(test)) if known else []
        raise Refusal(" ".join([GONE, *last]))
    if not move.offer.blocked:
        _check_fresh(act, move, answers, stamp)
        room.check_move(scene, move, answers, narrated=narrated)
    cup = Cup(act, scene.cast.audience_of, thread.audience)
    with cup.no_late_refusal():
        table = moves.play(move.offer, answers, cup, narrated=narrated)
        voice = Voice(move.actor.name, move.actor, move.proxy) if move.actor else Voice()
        number = move.row.number if move.row else None
        post = record(act, scene, table, prose=prose, voice=voice, cup=cup, procedure=number)
        refresh_elsewhere(act, scene, table)
    label = f"{voice.name}: {move.offer.label}" if voice.name else move.offer.label
    summary = _told_to_gm(table) or ("A secret move" if move.offer.private else label)
    act.done(summary, post.key if post else "")


@ledger.records(Verb.LAPSE)
def lapse(act: Act, row: Procedure) -> None:
    """Apply a step's default, or if it has none, ask the GM to step in."""
    due = row.open and not row.overdue and row.deadline is not None and row.deadline <= act.now
    if not due or not act.campaign.running:
        raise Refusal("Nothing is due.")
    Procedure.objects.filter(pk=row.pk).update(overdue=True)
    scene = scene_for(act, row.thread)
    table, procedure = scene.table, scene.table.procedures[row.number]
    # Nobody loses a choice that a lock, or a seat still to be claimed, kept them from making.
    held = row.thread.locked or scene.cast.awaits_unclaimed(procedure.offers(table))
    if not held and (default := procedure.default(table)):
        table = table.say(f"The deadline passed: {default}.", role=Role.STEP)
        table = moves.settle(procedure.lapse(table))
        record(act, scene, table, procedure=row.number)
    else:
        steps.update(act, scene.cast, [(table, scene.rows[row.number], row.thread)])
    refresh_elsewhere(act, scene, table)
    act.noticed_by(row.thread.audience)
    act.done(_told_to_gm(table) or f"The deadline passed for {procedure.title(table)}")


def _scene_reaching(act: Act, thread: Thread, rolled_in: list[int]) -> Scene:
    """With the finished procedures that a void may change, such as the blow that a roll led to."""
    also: set[int] = set()
    if rolled_in:
        later = thread.procedures.filter(number__gte=min(rolled_in)).order_by("number")
        also = {*rolled_in, *later.values_list("number", flat=True)[:NEAR]}
    while True:
        scene = scene_for(act, thread, also=sorted(also))
        linked = {number for each in scene.table.procedures.values() for number in each.linked()}
        if linked <= also:
            return scene
        also |= linked


def _named_in_public(entry: Entry, thread: Thread) -> str:
    rolls = [] if entry.audience or thread.audience else rolls_in(entry)
    labels = [each.label for each in rolls if each.label]
    if labels and len(rolls) > FEW_ROLLS:
        return f"Entry {entry.n} of the roll log ({labels[0]}, and {len(rolls) - 1} more rolls)"
    if labels:
        return f"{listed(labels)} (entry {entry.n} of the roll log)"
    return f"Entry {entry.n} of the roll log"


@ledger.records(Verb.VOID, gm=True)
def void(act: Act, entry: Entry, reason: str) -> None:
    """Set a roll and its follow-ups aside, refunding what they spent."""
    if entry.kind != "roll" or entry.voided:
        raise Refusal("Only a roll that still stands can be voided.")
    chain = [each for each in log.chain_from(entry) if not each.voided]
    thread = entry.post.thread if entry.post else main_thread(act.campaign)
    numbers = [each.post.procedure for each in chain if each.post and each.post.procedure]
    scene = _scene_reaching(act, thread, numbers)
    notice = f"{_named_in_public(entry, thread)}{IS_VOID}{reason}"
    table = scene.table.say(notice)
    for each in reversed(chain):
        table = scene.game.void(table, each.n)
    if entry.parent is not None and not entry.audience and entry.parent not in table.voided:
        table = table.say(EARLIER_DICE_STAND)
    table = moves.settle(table.voiding(entry.n))
    moved = [
        each for each in table.procedures.values() if each != scene.table.procedures.get(each.id)
    ]
    if thread.archived and not all(each.done for each in moved):
        raise Refusal("This would reopen a test. Take its thread out of the archive first.")
    room.check(act.campaign, room.growth(scene.table, table))
    record(act, scene, table, procedure=min(numbers, default=None))
    refresh_elsewhere(act, scene, table)
    if thread.audience:
        posting.announce(act, main_thread(act.campaign), notice)
    act.done(notice)


def closing(scene: Scene) -> core.Offer:
    """The close reaches every character in play, whichever party they are in."""
    everyone = {
        number: replace(
            who, present=scene.cast.characters[number].status == Character.Status.ACTIVE
        )
        for number, who in scene.table.characters.items()
    }
    return scene.game.closing(replace(scene.table, characters=everyone))


@ledger.records(Verb.CLOSE_SESSION, gm=True)
def close_session(
    act: Act, session: int, answers: fields.Answers, prose: markup.Parsed | None = None
) -> None:
    if session != act.campaign.session:
        raise Refusal(f"Session {session} is already closed.")
    if prose and prose.rolls:
        raise Refusal("Send [roll] tags in a post of their own.", "body")
    scene = scene_for(act, main_thread(act.campaign))
    offer = closing(scene)
    if offer.blocked:
        raise Refusal(offer.blocked)
    cup = Cup(act, scene.cast.audience_of)
    with cup.no_late_refusal():
        table = offer.run(fields.read(offer.fields, answers), cup)
        closed = core.Line(f"Session {session} is closed.", role=Role.STEP)
        begins = core.Line(f"Session {session + 1} begins.", role=Role.CLOSING)
        table = replace(table, lines=(closed, *table.lines, begins))
        post = record(act, scene, table, prose=prose, cup=cup)
    # Added afterwards, so that it covers any dice of the closing itself.
    newest = witness.sentence(Log.objects.get(campaign=act.campaign))
    if post:
        hash_line = posting.line(newest, role=Role.STEP)
        hash_line.post = post
        hash_line.save()
    peopled = set(act.campaign.characters.filter(npc=False).values_list("party", flat=True))
    for thread in main_threads(act.campaign):
        if thread.party_id in peopled and thread != scene.thread:
            lines = [posting.line(each.text, role=each.role) for each in (closed, begins)]
            posting.add(act, thread, lines=[*lines, posting.line(newest, role=Role.STEP)])
    act.set(act.campaign, session=session + 1)
    refresh(act)
    act.done(_told_to_gm(table), post.key if post else "")
