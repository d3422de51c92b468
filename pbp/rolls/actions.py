"""Revealing a secret roll. Voiding one is in `pbp.play.actions`, since it makes refunds."""

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.access import Viewer
from pbp.ledger import Act
from pbp.play.scene import main_thread
from pbp.rolls import drawing, log
from pbp.rolls.models import Entry
from pbp.threads import posting


def _open_to(viewer: Viewer, entry: Entry) -> bool:
    """What is sealed from the GMs, such as a hand of cards, is the game's to reveal."""
    return viewer.sees(entry.audience) and audience.GMS in entry.audience


def may_reveal(viewer: Viewer, entry: Entry) -> bool:
    own = viewer.plays and viewer.seat is not None and viewer.seat.roller == entry.roller
    return (viewer.gm or own) and not viewer.borrowed and _open_to(viewer, entry)


def _with_its_chain(viewer: Viewer, entry: Entry) -> list[Entry]:
    """A follow-up's result gives its parent away, so a chain is revealed from its start."""
    while entry.parent is not None:
        entry = Entry.objects.get(campaign=viewer.campaign, n=entry.parent)
    return [each for each in log.chain_from(entry) if _open_to(viewer, each)]


def _told(entry: Entry) -> list[str]:
    return [
        f"Entry {entry.n}{' (void)' * entry.voided}: "
        + ", ".join(filter(None, [each.label, each.roll.notation]))
        + f": {each.roll.working}."
        for each in drawing.rolls_in(entry)
    ]


@ledger.action
def reveal_roll(act: Act, entry: Entry) -> None:
    if not entry.audience:
        raise Refusal("That roll is not secret.")
    if not may_reveal(act.viewer, entry):
        raise Refusal("Only its roller or a GM can reveal a secret roll.")
    chain = _with_its_chain(act.viewer, entry)
    log.unseal(act, [each.n for each in chain])
    thread = entry.post.thread if entry.post else None
    if thread is None or thread.audience or act.viewer.barred(thread):
        thread = main_thread(act.campaign)
    told = [sentence for each in chain for sentence in _told(each)]
    post = posting.announce(act, thread, "A secret roll is revealed.", *told)
    act.done(f"Revealed entry {entry.n} of the roll log", post.key)
