"""Since you were here, bookmarks and recaps."""

from datetime import timedelta

from django.utils import timezone

from pbp.actions.memory import recapping, saving
from pbp.campaigns.models import Seat
from pbp.memory.models import Backlog
from pbp.threads.models import Post
from tests.web.roles import GMS, OWNER, READERS, SEATS

WHO = [(SEATS, "since dismiss-since bookmarks"), (READERS, "recaps")]
MARKERS = [("zrecapgm", GMS), ("zrecapbrisa", OWNER), ("zsaidtome", OWNER)]


def _come_back(table, person):
    """As after an absence that began before the first post, with that and the last bookmarked."""
    seat, posts = person.seat, Post.objects.filter(thread__campaign=table.campaign).order_by("id")
    now = timezone.now()
    Backlog.objects.create(seat=seat, first=posts[0], since=now - timedelta(days=21), found=now)
    Seat.objects.filter(pk=seat.pk).update(briefing="first", briefed_to=posts.last().pk)
    saving.save(person.viewer, posts.filter(state="live", audience="").last())


def mark(marked):
    table = marked.table
    recapping.add(marked.gm.by, 1, marked.mark("recap"))
    table.player2.write(f"[gm]{marked.mark('said')}[/gm] Aloud.")
    for person in (marked.gm, marked.player):
        _come_back(table, person)


def plant(table):
    gm = table.gm
    recapping.add(gm.by, 1, "[gm]zrecapgm[/gm] [private=Brisa]zrecapbrisa[/private] We went down.")
    gm.write("@player2 and @reader [private=Brisa]zsaidtome, @player2[/private] listen.")
    for person in (table.player1, table.player2, table.reader):
        _come_back(table, person)


def addresses(table):
    story = "story/?format=html&threads=1&recaps=on"
    return map(table.url, ("since/?all=1", "recaps/?session=1", story, f"{story}&secrets=on"))
