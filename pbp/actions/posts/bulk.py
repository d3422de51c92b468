"""Adding posts by the hundred, to lengthen a demo scene."""

from __future__ import annotations

from pbp import audience, ledger
from pbp.actions.dice.cup import Cup
from pbp.actions.posts import posting
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.markup import Parsed
from pbp.threads.models import Part, Post, Thread


@ledger.records(Verb.ADD_MANY)
def add_many(
    act: Act, thread: Thread, texts: list[Parsed], cast: list[Character], roller: Character
) -> None:
    """Many posts in one action, which notify nobody. Their dice go through the log as ever."""
    posts = []
    for seq, text in enumerate(texts, thread.length + 1):
        who = roller if text.rolls else cast[seq % len(cast)]
        posts.append(
            Post(
                thread=thread,
                seq=seq,
                seat=who.seat,
                character=who,
                speaker=who.name,
                event=act.event,
                source=text.source,
                created=act.now,
            )
        )
    parts = []
    for post, text in zip(Post.objects.bulk_create(posts), texts, strict=True):
        for part in posting.prose_parts(text, act.seat):
            part.post = post
            parts.append(part)
        cup = Cup(act, lambda secret: audience.EVERYONE)
        for tag in text.rolls:
            cup.roll(tag.notation, label=tag.label)
        cup.pour(post)
    Part.objects.bulk_create(parts)
    act.set(thread, length=thread.length + len(posts), active_at=act.now)
    act.noticed_by()
