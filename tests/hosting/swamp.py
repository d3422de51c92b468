"""Run as a process against a furnished site: fills one campaign as a tireless stranger could."""

import os
import sys
from io import BytesIO

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "pbp.settings"
django.setup()

import PIL.Image  # noqa: E402
from django.db import transaction  # noqa: E402

from pbp.accounts.models import User  # noqa: E402
from pbp.actions.posts import images  # noqa: E402
from pbp.demo.player import Player  # noqa: E402
from pbp.moderation.models import Report  # noqa: E402
from pbp.notices.models import Fresh, Notice  # noqa: E402
from pbp.threads.models import Post  # noqa: E402
from pbp.writing.models import Draft  # noqa: E402

MANY, TINY = 60, 3000


def html(size):
    return f"<p>{'Psst, again. ' * (size // 13)}</p>"


def copies(row, count, **changes):
    """`changes` are functions of each copy's number."""
    fields = [field for field in row._meta.concrete_fields if not field.primary_key]
    same = {field.attname: getattr(row, field.attname) for field in fields if not field.generated}
    rows = (type(row)(**same | {k: of(n) for k, of in changes.items()}) for n in range(count))
    return type(row).objects.bulk_create(rows, batch_size=10 if count <= MANY else None)


def whispers(gm, count, size, name):
    first = gm.write("[private=player1]Psst.[/private]")
    posts = copies(first, count, key=lambda n: f"{name}{n}")
    copies(first.parts.get(), count, post_id=lambda n: posts[n].pk, html=lambda n: html(size))
    return posts


def fill(size):
    gm, player = (Player("trait", User.objects.get(username=name)) for name in ("gm", "player1"))
    large = whispers(gm, MANY, size, "large")
    released = whispers(gm, 1, 3_000_000, "released")[0]
    held_open = (
        f"[private=player1][url=https://a.test/{'a' * 1500}]" + "a\n\n" * 1900 + "[/private]"
    )
    Post.objects.filter(pk=released.pk).update(source=held_open)
    whispers(gm, TINY, 13, "tiny")

    edited = gm.write("A first version.")
    edit = {"audience": "", "gm": "", "at": edited.created.isoformat()}
    Post.objects.filter(pk=edited.pk).update(key="edited", edits=[edit] * MANY)
    copies(
        edited.parts.get(), MANY, revision=int, html=lambda n: html(size), current=lambda n: False
    )
    edited.parts.filter(revision=0, current=True).update(revision=MANY)

    split = gm.write("a [private=Brisa]b[/private] " * 2500)
    Post.objects.filter(pk=split.pk).update(key="split")
    noise = BytesIO()
    PIL.Image.effect_noise((700, 700), 100).save(noise, "PNG")
    picture = f"![Noise]({gm.campaign.url}i/{images.upload(gm.by, noise.getvalue()).key}/) "
    gm.write(picture * 100)
    Fresh.objects.all().delete()
    for post in large:
        Notice.objects.create(
            seat=player.seat, kind=Notice.Kind.POST, post=post, created=edit["at"]
        )
        about = {"campaign": gm.campaign, "post": post, "reporter": player.seat}
        Report.objects.create(**about, reason="Too long.", quoted="<" * 100_000)
    Post.objects.filter(key__startswith="large").update(seat=player.seat)
    for n in range(MANY):
        Draft.objects.create(seat=player.seat, place=f"t/1/move/{n}/", body="🎲" * 200_000)


if __name__ == "__main__":
    with transaction.atomic():
        fill(int(sys.argv[1]))
