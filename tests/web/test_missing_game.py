"""A campaign whose game has been uninstalled can be read and posted in, and loses nothing."""

from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import transaction
from django.utils import timezone

from games.refusal import Refusal
from games.registry import GAMES
from pbp import state, sweep
from pbp.accounts.models import User
from pbp.actions.accounts import erasing
from pbp.actions.campaigns import pausing
from pbp.actions.characters import npcs, standing
from pbp.actions.post_polls import adding
from pbp.actions.turns import asking
from pbp.campaigns.models import Campaign, Party
from pbp.characters.models import Character
from pbp.notices.models import Notice
from pbp.play.models import Procedure, Wait
from pbp.polls.models import PostPoll
from pbp.threads.models import Part
from pbp.transfer import archive, exporting, importing
from pbp.web import missing_game
from tests.web import routes

pytestmark = pytest.mark.usefixtures("unchecked_queries")
ADVICE = "the package pbp-dare"


@contextmanager
def without(key="dare"):
    with patch.dict(GAMES):
        del GAMES[key]
        yield


def game_state():
    return [
        list(model.objects.order_by("pk").values(*columns))
        for model, columns in (
            (Campaign, ("rules", "shared", "session")),
            (Party, ("state",)),
            (Character, ("sheet", "version")),
            (Procedure, ("state", "open", "deadline", "overdue")),
        )
    ]


def swept(days=0):
    assert sweep.once(timezone.now() + timedelta(days=days)) == []


@pytest.mark.one_database
def test_every_page_answers_and_no_form_changes_the_game(table, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    site = routes.Furnished(table)
    table.player1.move("roll")
    before, wrong = game_state(), {}
    with without():
        for role in ("gm", "player1"):
            client = getattr(table, role).client
            for name, route in routes.patterns():
                if role not in routes.WHO[name]:
                    continue
                page = client.get(site.address(name, route))
                text = page.getvalue()
                if page.status_code not in (200, 204, 302, 400, 405):  # a draft's needs a place
                    wrong[role, name] = page.status_code
                if name in missing_game.ROUTES and ADVICE.encode() not in text:
                    wrong[role, name] = "no advice"
        for name, route in routes.patterns():
            if route.startswith("c/") and name != "view-as":
                with transaction.atomic():
                    sent = table.gm.client.post(site.address(name, route))
                    if sent.status_code >= 500 or game_state() != before:
                        wrong["sent", name] = sent.status_code
                    transaction.set_rollback(True)
        for path in ("t/1/side/?side=gm", "t/1/side/?side=1", "t/1/side/?side=3", "characters/3/"):
            table.gm.read(path)
        for kind in ("html", "epub"):
            assert table.gm.get(f"story/?threads=1&mechanics=on&format={kind}").getvalue()
    assert wrong == {}
    assert missing_game.ROUTES.issubset(routes.WHO)


def test_it_says_what_to_install_and_still_tells_the_story(table, loaded_dice):
    loaded_dice(5)
    table.gm.write("The wall is slick with moss.")
    table.gm.move("call")
    table.player1.move("roll")
    Part.objects.filter(text="Dared and done.").update(role="verdict")
    User.objects.filter(pk=table.gm.user.pk).update(is_staff=True, is_superuser=True)
    with without():
        assert "Dare (not installed)" in table.player1.read("/")
        assert all(ADVICE in table.player1.read(path) for path in ("", "characters/1/"))
        assert all(ADVICE in table.gm.read(f"/admin/{p}") for p in ("", "campaigns/campaign/"))
        assert "slick with moss" in table.player2.read("search/?q=moss").replace("<mark>", "")
        page = table.player2.read()
        assert ADVICE in page and "slick with moss" in page and 'data-face="5"' in page
        # A verdict is usually folded under the result that retells it.
        assert "Dared and done." in table.player2.read("story/?threads=1&mechanics=on&format=html")


@pytest.mark.one_database
def test_a_stored_sheet_is_shown_only_to_whoever_plays_it(table):
    npcs.add_npcs(table.gm.by, "Rat", table.campaign.rulebook.quick_npc(2))
    Character.objects.update(sheet={"hand": [{"card": "<zhiddencard>"}]})
    shown = "card: &lt;zhiddencard&gt;"
    with without():
        for path in ("characters/1/", "t/1/side/?side=1"):
            assert shown in table.player1.read(path)
            for other in (table.player2, table.reader, table.gm):
                assert "zhiddencard" not in other.read(path)
        assert shown in table.gm.read("characters/3/")
        table.gm.send(f"gm/members/{table.player1.seat.number}/view/")
        assert "zhiddencard" not in table.gm.read("characters/1/")


@pytest.mark.one_database
def test_people_can_post_and_a_move_is_refused_with_its_text_kept(table):
    table.gm.move("call")
    stale, before = table.player1.tab("roll"), game_state()
    with without():
        refused = stale.send(body="Up she goes, hand over hand.").content.decode()
        assert "Up she goes, hand over hand." in refused and "nothing was changed" in refused
        assert table.rolls() == []
        table.player1.form().send(body="While we wait: [roll]1d6[/roll]")
        assert "While we wait" in table.player2.read() and len(table.rolls()) == 1
        with pytest.raises(Refusal, match="not installed"):
            state.stored(table.campaign.rulebook.sheet_type())
    assert game_state() == before


def test_no_deadline_passes_meanwhile_and_each_starts_afresh(table):
    table.gm.move("call")
    table.player1.move("roll")  # the boast has a default, which would end the test
    question = table.gm.write("Which way?")
    asking.ask(table.gm.by, question, [table.player2.seat.number], 24)
    adding.add_poll(table.gm.by, question, "Left?", ("Yes", "No"))
    before, waits = game_state(), Wait.objects.count()
    with without():
        swept(days=30)
        assert not Notice.objects.filter(wait__isnull=False).exists()
        assert "to boast" not in table.player1.read("/")
    assert game_state() == before

    swept(days=31)
    due = [*Procedure.objects.filter(open=True), *PostPoll.objects.all(), *Wait.objects.all()]
    assert len(due) == waits + 2
    assert all(each.deadline > timezone.now() + timedelta(days=31) for each in due)
    assert Notice.objects.filter(seat=table.player1.seat, wait__procedure__isnull=False).exists()
    assert "Dare is installed again" in table.gm.read("gm/log/")
    table.player1.move("boast")
    assert table.open_tests() == []


def test_nobody_is_told_to_make_a_move_that_cannot_be_made(table):
    table.gm.move("call")
    swept()
    pages = ("", "/", "/notices/")
    assert [path for path in pages if "to roll" not in table.player1.read(path)] == []
    with without():
        assert [path for path in pages if "to roll" in table.player1.read(path)] == []
        question = table.gm.write("Which way?")
        asking.ask(table.gm.by, question, [table.player2.seat.number], 24)
        assert "Your move" in table.player2.read("")


def test_seats_can_change_meanwhile_and_the_game_catches_up(table):
    table.gm.move("call")
    with without():
        standing.hand_character(table.gm.by, table.player1.character, table.cogm.seat)
        erasing.erase(table.player2.user)
        pausing.set_status(table.gm.by, "ended")
        pausing.set_status(table.gm.by, "active")
    swept()
    assert [wait.seat for wait in Wait.objects.all()] == [table.cogm.seat]
    table.cogm.move("roll")


def test_a_campaign_that_is_older_than_its_package_learns_its_name(table):
    Campaign.objects.update(game_package="")
    with without():
        assert "the package that adds the game “dare”" in table.gm.read("")
    swept()
    assert table.campaign.game_package == "pbp-dare"


@pytest.mark.one_database
def test_its_export_is_whole_and_names_the_package_to_a_site_that_lacks_it(table, tmp_path):
    table.gm.move("call")
    path = tmp_path / "barrow.zip"
    with without():
        with archive.creating(path, archive.EXPORT) as out:
            exporting.write(table.campaign, out)
        with archive.opening(path, archive.EXPORT) as source, pytest.raises(Refusal, match=ADVICE):
            importing.read(source)
    table.campaign.delete()
    with archive.opening(path, archive.EXPORT) as source:
        table._campaign = importing.read(source)
    assert table.campaign.characters.get(number=1).sheet["nerve"] == 3
    assert len(table.open_tests()) == 1
