"""No page makes a query for each scene, thread, deadline, character, member or campaign."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from pbp import sweep
from pbp.actions.campaigns import configuring, parties
from pbp.actions.characters import npcs, sheets
from pbp.actions.posts import reports
from pbp.actions.turns import asking
from pbp.demo.player import Player
from tests.actions import busy

PAGES = """/ /notices/ /recruiting/ /library/ . t/1/ t/1/?side=gm gm/ gm/close/ gm/members/
    gm/parties/ gm/threads/1/ gm/members/3/ t/new/ gm/queue/
    gm/log/ gm/settings/ gm/rules/ characters/ characters/1/ characters/1/history/
    characters/retire/ search/?q=lantern rolls/ rolls.json rolls.csv drafts/ story/ t/1/onward/"""


def grow(table, step):
    """One more of everything, each in a thread of its own."""
    gm, player = table.gm, table.player1
    newcomer = table.seat(f"newcomer{step}")
    sheets.make_character(newcomer.by, f"Hero {step}", table.campaign.rulebook.pregens[0].sheet)
    npcs.add_npcs(gm.by, f"Rat {step}", table.campaign.rulebook.quick_npc(2))
    for private in (False, True):
        [thread] = busy.open_scenes(gm, 1, private=private)
        post = player.write("A lantern. [roll]2d6[/roll]", thread.number)
        reports.send(gm.by, post, "Too dark")
        asking.ask(gm.by, gm.write("Which way?", thread.number), [player.seat.number], 24)
    parties.regroup(gm.by, [newcomer.character.number], [], None, f"Scouts {step}")
    configuring.configure(gm.by, {"recruiting": True})
    other = configuring.start(gm.user, name=f"Other {step}", game="torg")
    Player(other.slug, gm.user).write("It begins.")
    sweep.once(timezone.now())


def counts(table):
    numbers = table.campaign.threads.values_list("number", flat=True)
    found = {}
    for person in (table.gm, table.player1):
        person.get()
        readable = [n for n in numbers if person.viewer.sees(table.thread(n).audience)]
        story = "story/?mechanics=on&" + "&".join(f"threads={n}" for n in readable)
        for path in (*PAGES.split(), f"{story}&format=html", f"{story}&format=epub&secrets=on"):
            with CaptureQueriesContext(connection) as queries:
                response = person.get(path.strip("."))
                response.getvalue()
            assert response.status_code in (
                (200, 302) if person is table.gm else (200, 302, 403, 404)
            ), path
            found[person.name, path.replace(story, "story")] = len(queries)
    return found


def test_pages_make_as_many_queries_for_a_larger_campaign(torg_table, unchecked_queries, settings):
    settings.RATE_LIMITS = False
    grow(torg_table, 0)
    small = counts(torg_table)
    grow(torg_table, 1)
    assert counts(torg_table) == small
