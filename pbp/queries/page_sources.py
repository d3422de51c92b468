"""A version's source, as one viewer may have it to edit."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.db.models import F, Max

from pbp import markup
from pbp.access import Viewer
from pbp.characters.models import Character
from pbp.markup.secret_spans import Span, spans
from pbp.markup.veiling import Veiled
from pbp.notebook import ownership
from pbp.notebook.models import PageVersion
from pbp.notebook.ownership import Secret
from pbp.queries.sizes import in_order_of_id


class Source:
    """With no version, that of a page which has yet to be written."""

    def __init__(self, viewer: Viewer, version: PageVersion | None) -> None:
        version = version or PageVersion()
        self.names = {name: markup.Person(**person) for name, person in version.names.items()}
        self.secrets = [Secret.stored(secret) for secret in version.secrets]
        self.audiences = ownership.audiences(spans(version.source), self.secrets)
        unseen = {index for index, who in enumerate(self.audiences) if not viewer.sees(who)}
        self.veiled = Veiled(version.source, unseen)
        self.text = self.veiled.text

    @cached_property
    def seen(self) -> list[tuple[Span, Secret]]:
        """The secrets in `text`."""
        hidden = set(self.veiled.hidden)
        secrets = (each for index, each in enumerate(self.secrets) if index not in hidden)
        return list(zip(spans(self.text), secrets, strict=False))


def withheld(character: Character) -> dict[int, list[int]]:
    """The secrets to a character that its player cannot read, by their newest version's id."""
    if character.seat is None:
        return {}
    newest = PageVersion.objects.filter(
        page__campaign=character.campaign_id, number=F("page__version")
    )
    found: dict[int, list[int]] = {}
    for pk, secrets in newest.order_by("pk").values_list("pk", "secrets").iterator():
        for index, secret in enumerate(Secret.stored(each) for each in secrets):
            reads = character.seat.number in (*secret.seats, secret.writer)
            if character.number in secret.characters and not reads:
                found.setdefault(pk, []).append(index)
    return found


def written_by(user_id: int) -> Iterator[dict[str, Any]]:
    """The last version that an account saved of each page, without what was hidden from it."""
    own = PageVersion.objects.filter(seat__user=user_id)
    last = PageVersion.objects.filter(pk__in=own.values("page").annotate(n=Max("pk")).values("n"))
    for version in in_order_of_id(last).select_related("page", "seat__campaign").iterator(10):
        campaign = version.seat.campaign
        yield {
            "key": version.page.key,
            "kind": version.page.kind,
            "name": version.name,
            "folder": version.folder,
            "saved": version.created,
            "source": Source(Viewer(campaign, version.seat), version).text,
            "campaign_slug": campaign.slug,
        }
