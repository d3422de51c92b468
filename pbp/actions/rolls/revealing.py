"""Revealing a secret roll."""

from games.refusal import Refusal
from games.results import Role
from pbp import ledger
from pbp.access import Viewer, is_revealable, may_reveal_roll
from pbp.actions.dice import log
from pbp.actions.posts import posting
from pbp.actions.rolls.random_tables import entry_to_reveal, rolled_a_table
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.queries import rolls
from pbp.queries.scene import main_thread
from pbp.rolls.models import Entry


def _with_its_chain(viewer: Viewer, entry: Entry) -> list[Entry]:
    """A follow-up's result gives its parent away, so a chain is revealed from its start."""
    while entry.parent is not None:
        entry = Entry.objects.get(campaign=viewer.campaign, n=entry.parent)
    return [each for each in log.chain_from(entry) if is_revealable(viewer, each)]


def _in_words(entry: Entry) -> list[str]:
    return [
        f"Entry {entry.n}{' (void)' if entry.voided else ''}: "
        + ", ".join(filter(None, [each.label, each.roll.notation]))
        + f": {each.roll.working}."
        for each in rolls.rolls_in(entry)
    ]


@ledger.records(Verb.REVEAL_ROLL)
def reveal_roll(act: Act, entry: Entry) -> None:
    if not entry.audience:
        raise Refusal("That roll is not secret.")
    if not may_reveal_roll(act.viewer, entry):
        raise Refusal("Only its roller or a GM can reveal a secret roll.")
    chain = _with_its_chain(act.viewer, entry)
    log.unseal(act, [each.n for each in chain])
    thread = entry.post.thread if entry.post else None
    if thread is None or thread.audience or act.viewer.barred(thread):
        thread = main_thread(act.campaign)
    role = Role.NEWS if rolled_a_table(entry.post) else Role.STEP  # an entry needs its die
    told = [posting.line(words, role=role) for each in chain for words in _in_words(each)]
    parts = [*entry_to_reveal(entry.post), posting.line("A secret roll is revealed."), *told]
    post = posting.add(act, thread, lines=parts)
    act.done(f"Revealed entry {entry.n} of the roll log", post.key)
