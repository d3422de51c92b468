"""What an account stores, and could remove to make room."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Max, QuerySet
from django.db.models.functions import Length

from pbp import access, links
from pbp.access.notebook import page_parts
from pbp.accounts.models import User
from pbp.campaigns.models import Seat
from pbp.characters.models import Character
from pbp.imports.models import ImportedPicture
from pbp.limits import quota
from pbp.maps.models import Map
from pbp.private_notes.models import PrivateNote
from pbp.scheduling.models import ScheduledPost
from pbp.threads.models import Post
from pbp.writing.models import Draft, Image, Placement, SheetDraft


def by_kind(user_id: int) -> dict[str, int]:
    totals = {f"of_{kind}": quota.stored(kind) for kind in quota.KINDS}
    sizes = User.objects.annotate(**totals).values_list(*totals).get(pk=user_id)
    return dict(zip(quota.KINDS.values(), sizes, strict=True))


def seats_with_drafts(user_id: int, most: int) -> list[tuple[Seat, int]]:
    """Each with how many it holds, the fullest first. Seats that were left are among them."""
    counts: Counter[int] = Counter()
    scheduled = ScheduledPost.objects.filter(
        seat__status=Seat.Status.ACTIVE, seat__role__in=Seat.GM_ROLES
    )
    for drafts in (Draft.objects.exclude(body=""), SheetDraft.objects.all(), scheduled):
        rows = drafts.filter(seat__user=user_id).values_list("seat").annotate(Count("pk"))
        counts.update(dict(rows))
    fullest = dict(counts.most_common(most))
    seats = Seat.objects.select_related("campaign").in_bulk(fullest)
    return [(seats[pk], count) for pk, count in fullest.items()]


def seats_with_private_notes(user_id: int, most: int) -> list[tuple[Seat, int]]:
    """Each with how many characters they hold, the longest first."""
    notes = PrivateNote.objects.filter(user=user_id).exclude(source="")
    rows = notes.annotate(length=Length("source")).order_by("-length", "pk")
    longest = dict(rows.values_list("campaign", "length")[:most])
    seats = Seat.objects.filter(user=user_id, campaign__in=longest).select_related("campaign")
    return sorted(((seat, longest[seat.campaign_id]) for seat in seats), key=lambda each: -each[1])


def pictures(user_id: int) -> QuerySet[Image]:
    return Image.objects.filter(seat__user=user_id).select_related("campaign", "seat")


@dataclass(frozen=True)
class PictureUse:
    words: str
    thread: str = ""  # the title of the thread that the post is in
    url: str = ""  # of the post
    previewed: bool = True


def _readable_post(image: Image, post_id: int) -> Post | None:
    if image.seat is None or not image.seat.active:
        return None
    posts = access.posts(access.Viewer(image.campaign, image.seat)).filter(pk=post_id)
    return posts.select_related("thread").only("key", "thread__title").first()


def _on_pages(images: Sequence[Image]) -> dict[int, tuple[str, str]]:
    """By image: the name and key of a page on which its uploader can see it."""
    found = {}
    for seat in {image.seat for image in images if image.seat.active}:
        parts = page_parts(access.Viewer(seat.campaign, seat), removed=True)
        rows = parts.filter(placements__image__in=images).order_by("pk")
        for image, name, key in rows.values_list("placements__image", "page__name", "page__key"):
            found[image] = (name, key)
    return found


def uses(user_id: int, images: Sequence[Image]) -> dict[Image, PictureUse]:
    """Only the uses that their uploader knows of: another's secret post may show one too."""
    shown = Placement.objects.filter(
        image__in=images, part__current=True, part__post__seat__user=user_id
    )
    latest = dict(shown.values_list("image").annotate(Max("part__post")))
    faces = Character.objects.filter(
        campaign__in={each.campaign_id for each in images},
        portrait__in=[each.key for each in images],
    )
    portraits = set(faces.values_list("campaign", "portrait"))

    own = ScheduledPost.objects.filter(seat__user=user_id).values_list("source", flat=True)
    waiting = {each.key for text in own.iterator(10) for each in images if each.key in text}
    originals = set(Map.objects.filter(image__in=images).values_list("image", flat=True))
    on_pages = _on_pages(images)
    imported = set(ImportedPicture.objects.filter(image__in=images).values_list("image", flat=True))

    def use(image: Image) -> PictureUse:
        if image.pk in originals:  # which is large, and which a former GM may not see
            return PictureUse("A map, which players lose with it", previewed=False)
        if image.campaign.picture == image.key:
            return PictureUse("The campaign’s picture")
        if (image.campaign_id, image.key) in portraits:
            return PictureUse("A portrait")
        if image.key in waiting:
            return PictureUse("In a scheduled post")
        if image.pk in on_pages:
            name, key = on_pages[image.pk]
            return PictureUse("On a page", name, links.to("page", image.campaign.slug, key))
        if image.pk in imported:
            return PictureUse("In an imported post")
        if image.pk not in latest:
            return PictureUse("In no post of yours")
        if post := _readable_post(image, latest[image.pk]):
            url = links.to("post", image.campaign.slug, post.key)
            return PictureUse("In a post of yours", post.thread.title, url)
        return PictureUse("In a post of yours")

    return {image: use(image) for image in images}
