"""Storing a page's next version. These are steps, for actions that hold the campaign's lock."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import asdict

from pbp import audience
from pbp.actions.page_text.revising import Revision
from pbp.ledger import Act
from pbp.limits.counting import ROW
from pbp.notebook.models import Page, PagePart, PagePlacement, PageVersion
from pbp.threads.models import EXCERPT
from pbp.writing.models import Image
from pbp.writing.sizes import upload_keys


def newest(page: Page) -> PageVersion | None:
    """Whoever may see it. It is never to be shown."""
    return page.versions.filter(number=page.version).first() if page.pk else None


def store_parts(act: Act, version: PageVersion, parts: Sequence[PagePart]) -> None:
    """Every part of every version is saved here, with the rows that hang on it."""
    version.page.parts.filter(current=True).update(current=False)
    for part in parts:
        part.pk, part.page, part.version, part.current = None, version.page, version, True
    PagePart.objects.bulk_create(parts)
    shown = [(part, key) for part in parts for key in upload_keys(part.html)]
    found = Image.objects.filter(campaign=act.campaign, key__in={key for _, key in shown})
    images = {image.key: image for image in found}
    PagePlacement.objects.bulk_create(
        PagePlacement(image=images[key], part=part) for part, key in shown if key in images
    )


def _details(page: Page) -> dict[str, object]:
    return {
        "name": page.name,
        "folder": page.folder,
        "page_audience": page.audience,
        "players_edit": page.players_edit,
    }


def _add(act: Act, page: Page, version: PageVersion, parts: Sequence[PagePart], who: str) -> None:
    page.version += 1
    page.save()
    for name, value in _details(page).items():
        setattr(version, name, value)
    # A character's notes pass to its next player, history and all.
    version.audience = who if page.kind == Page.Kind.NOTES else audience.both(who, page.audience)
    version.page, version.number = page, page.version
    version.seat, version.created = act.seat, act.now
    version.save()
    store_parts(act, version, parts)
    act.noticed_by(audience.both(who, page.watchers))


def _current_parts(page: Page) -> list[PagePart]:
    return list(page.parts.filter(current=True).order_by("id")) if page.pk else []


def save_text(act: Act, page: Page, revision: Revision) -> bool:
    """Saves the page too, as it stands in memory. Says whether anything had changed."""
    text, last, old = revision.whole, newest(page), _current_parts(page)
    version = PageVersion(
        source=text.prose.source,
        names={name: asdict(person) for name, person in text.prose.names.items()},
        secrets=[asdict(secret) for secret in text.secrets],
        size=ROW + revision.size,
    )
    parts = [
        PagePart(
            audience=text.audience_of(part),
            html=part.html,
            text=part.text,
            excerpt=part.excerpt[:EXCERPT],
            secret=part.secret,
            mentions=sorted(part.mentions),
        )
        for part in text.prose.parts
    ]
    if last is None:
        news = page.kind != Page.Kind.NOTES  # to a player, notes that are all secret are no notes
    else:
        news = any(getattr(last, name) != value for name, value in _details(page).items())
        if not news and (last.source, last.secrets) == (version.source, version.secrets):
            return False
    who = audience.any_of([audience.seeing_a_change(old, parts), audience.of([act.seat.number])])
    _add(act, page, version, parts, audience.EVERYONE if news else who)
    return True


def _again(last: PageVersion) -> PageVersion:
    return PageVersion(source=last.source, names=last.names, secrets=last.secrets, size=ROW)


def set_audience(act: Act, page: Page, who: str) -> bool:
    """New readers' history begins here: what was cut before is never theirs to read."""
    last = newest(page)
    if last is None or page.kind == Page.Kind.NOTES or who == page.audience:
        return False
    act.noticed_by(page.audience)
    page.audience = who
    _add(act, page, _again(last), _current_parts(page), audience.EVERYONE)
    return True


def widen_secrets(act: Act, page: Page, secrets: list[dict[str, object]], whom: list[str]) -> None:
    """The same text, with these records of its secrets, and these audiences for them."""
    if last := newest(page):
        old, version = _current_parts(page), _again(last)
        new, version.secrets = [copy(part) for part in old], secrets
        for part in new:
            part.audience = part.audience if part.secret is None else whom[part.secret]
        who = audience.any_of([audience.seeing_a_change(old, new), audience.GMS])
        _add(act, page, version, new, who)
