from html import escape

from pbp import audience
from pbp.imports.models import Import
from pbp.threads.models import Thread
from tests.imports import bringing
from tests.other_sites import samples
from tests.web.roles import GMS, SEATS

WHO = [
    (GMS, "imports send-import decide-import import remove-import"),
    (SEATS, "my-imported-names"),
]
MARKERS = [
    (word, GMS) for word in ("zoldhidden", "zoldwhole", "zoldchannel", "zoldname", "zwaiting")
]


def furnish(furnished):
    furnished.usual["imported"] = bringing.bring(furnished.table, bringing.forum(1)).key


def mark(marked):
    """One import is finished, and another waits at its preview."""

    def page(thread):
        post = samples.Post(1, marked.mark("oldauthor"), escape(marked.mark("narration")))
        post.speaker = marked.mark("oldspeaker")
        return samples.gamers_plane_page(post, thread=thread, title=marked.mark("oldtitle"))

    table = marked.table
    imported = bringing.bring(table, page(1))
    Import.objects.update(sites=marked.mark("oldsite"), left_out={marked.mark("leftout"): 1})
    Thread.objects.filter(pk=bringing.thread_of(imported).pk).update(audience=audience.EVERYONE)
    bringing.offer(table, imported, imported.names.get().author, marked.player.seat.number)
    bringing.preview(table, page(2))


def plant(table):
    """player2 claims the posts that hold secrets, which must not show them any."""
    hidden = samples.phpbb_hidden
    page = samples.phpbb_page(
        samples.Post(1, "Ada", f"An open door. {hidden('zoldhidden')}"),
        samples.Post(2, "Ada", hidden("zoldwhole")),
    )
    message = samples.discord_message(1, "zoldname", "Said in private")
    files = {"page.html": page, "chat.json": samples.discord_export(message, name="zoldchannel")}
    imported = bringing.bring(table, samples.zipped(files), ending="zip")
    bringing.offer(table, imported, "Ada", table.player2.seat.number)
    bringing.answer(table.player2, "mine")
    bringing.preview(table, samples.phpbb_page(samples.Post(1, "Ada", "zwaiting"), topic=13))


def addresses(table):
    yield table.url("gm/import/?step=ready")
    for imported in Import.objects.filter(campaign__slug=table.slug):
        yield from (table.url(f"gm/import/{imported.key}/{more}") for more in ("", "remove/"))
        for number in imported.threads.values_list("thread__number", flat=True):
            yield table.url(f"t/{number}/")
            yield table.url(f"story/?format=html&threads={number}&secrets=on")
