"""The reply box: what it offers, and what it holds when it is shown again."""

from __future__ import annotations

from dataclasses import dataclass

from django.http import QueryDict

from games.core import Place
from games.refusal import Refusal
from pbp.characters.models import Character
from pbp.play.cards import Buttons, Desk
from pbp.play.forms import MoveForm
from pbp.threads.models import Thread


@dataclass
class Composer:
    voices: list[Character]
    attachable: Buttons | None
    speaker: str = ""
    name: str = ""
    body: str = ""
    nonce: str = ""
    attached: MoveForm | None = None
    refusal: Refusal | None = None


def voices(desk: Desk) -> list[Character]:
    """The viewer's own characters first."""
    viewer = desk.viewer
    playable = [
        character
        for character in desk.scene.cast.characters.values()
        if character.status == Character.Status.ACTIVE and viewer.may_edit(character)
    ]
    return sorted(playable, key=lambda who: (not viewer.owns(who), not who.npc, who.name))


def blank(desk: Desk) -> Composer:
    in_character = desk.scene.thread.kind == Thread.Kind.SCENE
    composer = Composer(voices(desk), desk.buttons(Place.POST) if in_character else None)
    if in_character and composer.voices and not desk.viewer.gm:
        composer.speaker = str(composer.voices[0].number)
    return composer


def refilled(desk: Desk, sent: QueryDict, refusal: Refusal | None = None) -> Composer:
    """As it was sent, with the move that was attached, or the one that was just chosen."""
    composer = blank(desk)
    composer.refusal = refusal
    for name in ("speaker", "name", "body", "nonce"):
        setattr(composer, name, sent.get(name, getattr(composer, name)))
    choosing = "attach" in sent
    move = desk.scene.find(desk.viewer, str(sent.get("attach" if choosing else "move", "")))
    if move:
        composer.attached = MoveForm(move, None if choosing else sent, refusal, prefix="attached")
    return composer
