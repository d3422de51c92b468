"""Adding a post to a thread, split into parts that each have one audience."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

from games.refusal import Refusal
from games.results import Role
from pbp import audience, links, markup
from pbp.access import Viewer
from pbp.actions.posts import appearing
from pbp.actions.posts.placements import place
from pbp.actions.waits import asks
from pbp.campaigns.models import Seat
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.markup import stored
from pbp.naming import spans_of
from pbp.notices.models import Fresh
from pbp.queries.languages import speakable
from pbp.queries.people import nameable
from pbp.threads.models import EXCERPT, Part, Post, Thread


@dataclass(frozen=True)
class Voice:
    """Who speaks. With no name, the author as themself."""

    name: str = ""
    character: Character | None = None
    proxy: bool = False


AS_THEMSELF = Voice()


def read_prose(
    viewer: Viewer, text: str, pinned: Mapping[str, markup.Person] | None = None
) -> markup.Parsed:
    """Parse before taking the lock: a long post can take a while."""
    people = nameable(viewer) if "[" in text or "@" in text else []
    return markup.parse(
        text,
        people,
        pinned=pinned or {},
        images=links.image_prefix(viewer.campaign.slug),
        notebook=links.named(viewer.campaign.slug),
        languages=lambda: speakable(viewer),
    )


def audience_of(seats: frozenset[int] | None, author: Seat | None) -> str:
    """A typed secret is for those it names, its author and the GMs."""
    if seats is None:
        return audience.EVERYONE
    return audience.of({*seats, author.number} if author else seats)


def prose_parts(prose: markup.Parsed, author: Seat | None) -> list[Part]:
    return [
        Part(
            audience=audience_of(part.seats, author),
            html=part.html,
            text=part.text,
            excerpt=part.excerpt[:EXCERPT],
            secret=part.secret,
            spoken=part.spoken,
            within=sorted(part.within),
            characters=sorted(part.characters),
            mentions=sorted(part.mentions),
        )
        for part in prose.parts
    ]


def line(
    text: str, who: str = audience.EVERYONE, *, about: Iterable[int] = (), role: Role = Role.NEWS
) -> Part:
    """A sentence of mechanics. `about` holds the numbers of the characters whom it names."""
    html, first = stored.line(text, secret=bool(who)), text.partition("\n")[0]
    return Part(
        kind=Part.Kind.LINE,
        role=role.value,
        audience=who,
        html=html,
        text=text,
        excerpt=first[:EXCERPT],
        characters=sorted(about),
        named=spans_of(text),
    )


def check_may_post(act: Act, thread: Thread) -> None:
    if not act.viewer.sees(thread.audience):
        raise Refusal("You are no longer in this thread.")
    if reason := act.viewer.barred(thread):
        raise Refusal(reason)


def add(
    act: Act,
    thread: Thread,
    *,
    prose: markup.Parsed | None = None,
    lines: Sequence[Part] = (),
    voice: Voice = AS_THEMSELF,
    procedure: int | None = None,
    spared: str = audience.NOBODY,
    marks: Sequence[list[int]] = (),
    from_nobody: bool = False,
) -> Post:
    parts = [*(prose_parts(prose, act.seat) if prose else ()), *lines]
    who = audience.any_of(part.audience for part in parts)
    # One action may post through two copies of a thread's row.
    thread.length = Thread.objects.values_list("length", flat=True).get(pk=thread.pk)
    if who == audience.EVERYONE:
        thread.length, thread.active_at = thread.length + 1, act.now
        thread.save(update_fields=["length", "active_at"])
    post = Post.objects.create(
        thread=thread,
        seq=thread.length,
        audience=who,
        spared=spared,
        seat=None if from_nobody else act.viewer.seat,
        character=voice.character,
        speaker=voice.name,
        proxy=voice.proxy,
        procedure=procedure,
        marks=list(marks),
        event=act.event,
        source=prose.source if prose else "",
        names={name: asdict(person) for name, person in prose.names.items()} if prose else {},
        created=act.now,
    )
    for part in parts:
        part.post = post
    place(act.campaign, Part.objects.bulk_create(parts))
    if prose and prose.parts:
        answer_asks(post, prose, parts[: len(prose.parts)])
    appearing.record(act, post, lines)
    Fresh.objects.create(post=post)
    act.noticed_by(audience.both(thread.audience, who))
    return post


def answer_asks(post: Post, prose: markup.Parsed, parts: Sequence[Part]) -> None:
    """`parts` are those that the prose became."""
    pairs = zip(prose.parts, parts, strict=True)
    asks.answer(
        post,
        heard_by=audience.any_of(part.audience for part in parts),
        in_character_to=audience.any_of(
            part.audience for typed, part in pairs if typed.in_character
        ),
    )


def announce(act: Act, thread: Thread, *sentences: str, role: Role = Role.NEWS) -> Post:
    """Tell the table of something mechanical."""
    return add(act, thread, lines=[line(sentence, role=role) for sentence in sentences])
