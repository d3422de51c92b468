"""The reply box: what it offers, and what it holds when it is shown again."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from django.http import QueryDict

from games.refusal import Refusal
from games.words import name_order
from pbp import access
from pbp.actions.posts.drafts import key_of
from pbp.characters.models import Character
from pbp.queries import drafts, languages, quotes
from pbp.queries.character_rows import Row
from pbp.threads.models import Thread
from pbp.web.play.display import SceneDisplay
from pbp.web.threads import poll_form
from pbp.web.threads.forms import AskForm
from pbp.web.threads.later_form import LaterForm
from pbp.web.threads.tabs import Tabs, asked_for
from pbp.writing.models import Draft


@dataclass
class Composer:
    voices: list[tuple[int, str]]
    tabs: Tabs
    confidants: list[str]  # names to offer for a secret
    speaker: str = ""
    name: str = ""
    body: str = ""
    nonce: str = ""
    attached: bool = False  # the form itself names the move, so that any way of sending makes it
    picked: bool = False  # news leaves its tab chosen
    asking: AskForm | None = None
    post_poll: dict[str, Any] | None = None  # its fields as typed, once they are asked for
    later: LaterForm | None = None
    languages: list[str] = field(default_factory=list)  # those that the viewer may speak
    refusal: Refusal | None = None
    notice: str = ""
    draft: str = "0"  # the version of the draft that the text grew from
    draft_key: str = ""
    as_saved: bool = True
    strays: list[Draft] = field(default_factory=list)  # text left in the forms of moves


def _confidants(display: SceneDisplay) -> list[str]:
    """The other players in the thread, by their characters' names where a tag can hold those."""
    cast, names = display.scene.cast, []
    for seat in cast.seats.values():
        reads = access.Viewer(display.viewer.campaign, seat).sees(display.scene.thread.audience)
        if reads and seat.active and seat.plays and not seat.gm and seat != display.viewer.seat:
            theirs = [
                character.name
                for character in cast.played
                if character.seat_id == seat.pk
                and character.status == Character.Status.ACTIVE
                and set(character.name).isdisjoint("[],;")
            ]
            names += theirs or [seat.name]
    return sorted(names)


def voices(display: SceneDisplay) -> list[tuple[int, str]]:
    """Numbers and names: the viewer's own characters first, and of them those who are here.

    A squad speaks through its first member.
    """
    viewer, cast, party = display.viewer, display.scene.cast, display.scene.thread.party_id
    own = {who.number for who in cast.played if viewer.owns(who)}
    rows = cast.characters.rows
    playable = rows.values() if viewer.gm else [rows[number] for number in sorted(own)]
    active, speakers = Character.Status.ACTIVE.value, dict[str | int, Row]()
    for who in playable:
        if who.status == active and not who.cut:
            speakers.setdefault(who.squad or who.number, who)

    def rank(who: Row) -> int:
        if who.number in own:
            return 0 if who.party_id == party else 1
        return 2 if who.npc else 3

    ordered = sorted(speakers.values(), key=lambda who: (rank(who), name_order(who.name)))
    return [(who.number, who.squad or who.name) for who in ordered]


def _blank(display: SceneDisplay, tabs: Tabs, sent: QueryDict | None = None) -> Composer:
    in_character = display.scene.thread.kind == Thread.Kind.SCENE
    composer = Composer(voices(display), tabs, _confidants(display))
    if in_character and composer.voices and not display.viewer.gm:
        composer.speaker = str(composer.voices[0][0])
    composer.languages = languages.spoken_by(display.viewer, display.scene.cast.played)
    if display.viewer.gm:
        composer.later = LaterForm.in_box(sent)
        composer.asking = AskForm(
            sent, display.viewer.campaign, display.scene.cast, display.scene.thread
        )
    return composer


def opened(display: SceneDisplay, asked: QueryDict | None = None) -> Composer:
    """With the viewer's draft, and the tab or the quote that the address asks for."""
    asked, thread = asked or QueryDict(), display.scene.thread
    composer = _blank(display, asked_for(display, asked))
    for draft in drafts.drafts_in_thread(display.viewer, thread.number):
        if draft.place == drafts.reply_box(thread.number):
            composer.body, composer.draft = draft.body, str(draft.version)
            composer.draft_key = key_of(draft)
        else:
            composer.strays.append(draft)
    quote = asked.get("quote", "")
    if quote.isalnum() and (post := access.posts(display.viewer, thread).filter(key=quote).first()):
        text = quotes.quoted(post)
        if text not in composer.body:
            composer.body = f"{composer.body}\n\n{text}".lstrip("\n")
    return composer


def refilled(display: SceneDisplay, sent: QueryDict, refusal: Refusal | None = None) -> Composer:
    """As it was sent, with the move that was attached, or the one that was just chosen."""
    named = next((name for name in ("attach", "move", "tab") if name in sent), "")
    tabs = Tabs(display, str(sent.get(named, "")))
    if named != "attach" and tabs.choice == sent.get("tab", tabs.choice):
        tabs.refill(sent, refusal)
    composer = _blank(display, tabs, sent)
    composer.refusal, composer.as_saved, composer.attached = refusal, False, named != "tab"
    composer.post_poll = poll_form.in_box(sent, display.viewer.campaign)
    for name in ("speaker", "name", "body", "nonce", "draft", "draft_key"):
        setattr(composer, name, sent.get(name, getattr(composer, name)))
    return composer
