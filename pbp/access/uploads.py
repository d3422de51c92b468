"""Who may fetch an uploaded file."""

from __future__ import annotations

from pbp.access.faces import faces
from pbp.access.maps import is_original, shows_character
from pbp.access.notebook import parts_ever
from pbp.access.running import recruiting
from pbp.access.scheduling import scheduled_posts
from pbp.access.seats import Viewer, viewer
from pbp.access.story import posts, threads, versions
from pbp.characters.models import Character
from pbp.writing.models import Image


def may_fetch_image(viewer: Viewer, image: Image) -> bool:
    """Its uploader may, and anyone who can see a portrait, or any text, that shows it."""
    if is_original(image):
        return viewer.gm  # it has no covers, so not even whoever uploaded it as a GM
    if viewer.seat and viewer.seat.pk == image.seat_id and not viewer.borrowed:
        return True
    in_notes = f"/pdf/{image.key}/" if image.pdf_name else f'/i/{image.key}/"'
    if threads(viewer).filter(notes_html__contains=in_notes).exists():
        return True  # a scene's pinned notes show it, or link to it
    if scheduled_posts(viewer).filter(source__contains=f"/{image.key}/").exists():
        return True
    for character in Character.objects.filter(campaign=viewer.campaign, portrait=image.key):
        if viewer.gm or not character.npc or posts(viewer).filter(character=character)[:1]:
            return True
        if shows_character(viewer, character):
            return True
    if faces(viewer).filter(portrait=image.key).exists():
        return True
    if versions(viewer).filter(placements__image=image).exists():
        return True
    return parts_ever(viewer).filter(placements__image=image).exists()


def campaign_picture(user_id: int | None, slug: str, key: str) -> Image | None:
    """For those who may read the campaign, and for anyone while it is recruiting."""
    if viewer(user_id, slug) is None and not recruiting().filter(slug=slug).exists():
        return None
    return Image.objects.filter(campaign__slug=slug, campaign__picture=key, key=key).first()
