"""Writing a post, with any dice that it rolls."""

from games.refusal import Refusal
from pbp import access, ledger, markup
from pbp.actions.dice.cup import Cup
from pbp.actions.posts import posting
from pbp.actions.posts.posting import Voice
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.threads.models import Thread


def voice_for(act: Act, character: int | None, name: str = "") -> Voice:
    """A player speaks as their own characters; a GM as any, or under a one-off name."""
    if name:
        if not act.viewer.gm:
            raise Refusal("Only a GM can post under a one-off name.", "name")
        return Voice(name)
    if character is None:
        return posting.AS_THEMSELF
    found = access.characters(act.viewer).filter(number=character).first()
    if found is None or not act.viewer.may_edit(found):
        raise Refusal("That character is not yours to play.", "speaker")
    if found.status != Character.Status.ACTIVE:
        raise Refusal(f"{found.name} is not in play.", "speaker")
    proxy = found.seat_id not in (None, act.seat.pk)
    return Voice(found.squad or found.name, found, proxy=proxy)


@ledger.records(Verb.WRITE_POST)
def write_post(
    act: Act, thread: Thread, prose: markup.Parsed, character: int | None = None, name: str = ""
) -> None:
    posting.check_may_post(act, thread)
    if not prose.parts:
        raise Refusal("Write something first.", "body")
    voice = voice_for(act, character, name)
    who = posting.audience_of(prose.rolls[0].seats if prose.rolls else None, act.seat)
    cup = Cup(act, lambda secret: who, thread.audience)
    with cup.no_late_refusal():
        for tag in prose.rolls:
            cup.roll(tag.notation, label=tag.label)
        post = posting.add(act, thread, prose=prose, voice=voice)
        cup.pour(post)
    act.done("", post.key)
