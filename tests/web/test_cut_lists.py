"""Lists of what people typed are cut by size, and lose nothing."""

import re

import pytest

from pbp.campaigns.models import Campaign, Change, Event
from pbp.characters.models import Character
from pbp.queries import gm_log, sheet_history
from pbp.queries.drafts import MOST_STRAY
from pbp.web.characters import views as characters
from pbp.web.characters.glances import MOST_GLANCES
from pbp.writing.models import Draft
from tests.web.test_cut_pages import link

pytestmark = pytest.mark.usefixtures("unchecked_queries")


def walk(person, path, words="The rest"):
    pages = [person.read(path)]
    while rest := link(pages[-1], words):
        pages.append(person.read(path + rest))
    assert len(pages) > 1
    assert all(len(page.encode()) < 2_000_000 for page in pages)
    return "".join(pages)


def marks(page):
    return [int(number) for number in re.findall(r"MARK(\d+)", page)]


def test_every_draft_is_shown_once(table):
    for n in range(120):
        Draft.objects.create(seat=table.gm.seat, place=f"t/{n}/x/", body=f"MARK{n}" + '"' * 3000)
    assert sorted(marks(walk(table.gm, "drafts/"))) == list(range(120))
    last = marks(table.gm.read("drafts/?portion=99"))
    assert marks(table.gm.read("drafts/?portion=x")) + last == list(range(119, -1, -1))
    discarded = table.gm.form("draft-1", "drafts/?portion=2").send()
    assert marks(table.gm.client.get(discarded.url).text) == last[1:]


def test_a_long_draft_is_listed_by_its_beginning_and_opens_whole(table):
    for n in range(5):
        body = f"MARK{n}" + "é" * 99_000 + f"THE END{n}"
        Draft.objects.create(seat=table.gm.seat, place=f"t/{n}/x/", body=body)
    page = table.gm.read("drafts/")
    assert marks(page) == [4, 3, 2, 1, 0] and "THE END" not in page
    whole = "drafts/" + link(page, "Read all 99,013 characters")
    assert body in table.gm.read(whole) and marks(table.gm.read(whole)) == [4]
    assert "MARK" not in table.player1.read(whole)
    assert table.gm.form("draft-1", whole).send().url == table.url("drafts/")
    assert marks(table.gm.read(whole)) == [3, 2, 1, 0]


def test_too_much_text_left_in_moves_stays_on_the_drafts_page(table):
    left = Draft.objects.create(seat=table.gm.seat, place="t/1/move/", body="x" * MOST_STRAY)
    Draft.objects.create(seat=table.gm.seat, place="t/1/reply/", body="MARK1")
    assert left.body in table.gm.read()
    Draft.objects.filter(pk=left.pk).update(body=left.body + "x")
    page = table.gm.read()
    assert (left.body in page, marks(page)) == (False, [1])
    listed = table.gm.read(link(page, "your drafts"))
    assert left.body in table.gm.read("drafts/" + link(listed, "Read all"))


def test_the_gms_log_and_a_sheets_history_go_on_where_they_were_cut(table, monkeypatch):
    def differences(game, before, after, whole=True):
        return [f"MARK{after}" + "<" * 100_000]

    assert characters.differences is gm_log.differences is sheet_history.differences
    for module in (gm_log, characters):
        monkeypatch.setattr(module, "differences", differences)
    made = Event.objects.filter(campaign=table.campaign).exclude(summary="").latest("id")
    for n in range(8):
        made.pk, made.key, made.nonce = None, f"event{n}", f"nonce{n}"
        made.save()
        changed = {"kind": "character", "target": "1", "field": "sheet", "before": 0, "after": n}
        Change.objects.create(campaign=table.campaign, event=made, **changed)
    assert marks(walk(table.gm, "gm/log/", "Older")) == list(range(8))[::-1]
    assert marks(walk(table.gm, "characters/1/history/")) == list(range(8))[::-1]


def test_a_characters_old_secrets_are_all_listed(table):
    table.gm.write("".join(f"[private=Brisa]MARK{n}[/private] a " for n in range(700)))
    Character.objects.filter(name="Brisa").update(seat=table.player2.seat)
    assert marks(walk(table.gm, "characters/1/secrets/")) == list(range(700))


def test_pitches_that_a_release_took_do_not_swell_the_list_of_games(table):
    pitch = f"[url=https://a.test/{'a' * 3000}]" + "a\n\n" * 200
    for n in range(5):
        Campaign.objects.create(
            slug=f"game{n}", name=f"MARK{n}", game="dare", pitch=pitch, recruiting=True
        )
    assert set(marks(walk(table.outsider, "/recruiting/"))) == set(range(5))


@pytest.mark.parametrize("path", ["gm/", "t/1/side/?side=gm"])
def test_the_panels_show_so_many_of_a_party_and_lead_to_the_rest(table, path):
    who = Character.objects.get(campaign=table.campaign, name="Brisa")

    def page_with(number):
        who.pk, who.number, who.name = None, number, f"MARK{number}"
        who.save()
        return table.gm.read(path) if number >= MOST_GLANCES else ""

    *_, full, over = map(page_with, range(3, MOST_GLANCES + 2))
    assert link(full, "The rest of the party") is None
    assert f"characters/{MOST_GLANCES}/" in over
    assert f"characters/{MOST_GLANCES + 1}/" not in over
    assert MOST_GLANCES + 1 in marks(table.gm.read(link(over, "The rest of the party")))
