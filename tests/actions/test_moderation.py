"""Threads, reports, seats, pausing, view-as and recruiting."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.refusal import Refusal
from pbp import audience, sweep
from pbp.actions.campaigns import configuring as campaigns
from pbp.actions.characters import sheets as characters
from pbp.actions.posts import moving as threads
from pbp.actions.posts import removing, reports
from pbp.actions.seats import invitations
from pbp.actions.seats import membership as seats
from pbp.actions.seats.membership import change_role
from pbp.actions.threads.starting import start_thread
from pbp.campaigns.models import Change, Invite
from pbp.ledger import Submission
from pbp.moderation.models import JoinRequest, Report
from pbp.play.models import Wait
from pbp.rolls.models import Entry
from tests.table import Person


def press(person, path, do, **more):
    """The page that follows, with any refusal on it."""
    return person.send(path, {"do": do, **more}, follow=True).content.decode()


def seat_page(person):
    return f"gm/members/{person.seat.number}/"


def private_thread(table, *people):
    who = audience.of(person.seat.number for person in people)
    return table.thread(start_thread(table.gm.by, "Aside", "scene", who=who).result)


def awaited():
    return sorted(Wait.objects.values_list("who", flat=True))


def test_a_thread_is_renamed_pinned_locked_and_made_talk(table):
    form = table.gm.form("arrange", "gm/threads/1/")
    form.send(title="  The  Barrow ", kind="talk", pinned="on", locked="on")
    thread = table.thread()
    assert (thread.title, thread.kind, thread.pinned) == ("The Barrow", "talk", True)
    with pytest.raises(Refusal, match="locked"):
        table.player1.write("Let me in.")
    assert "pinned it, locked it" in table.gm.read("gm/log/")


def test_a_thread_with_an_open_test_is_not_archived(table):
    table.gm.move("call", who=1)
    response = table.gm.form("arrange", "gm/threads/1/").send(archived="on")
    assert b"A test is open" in response.content
    assert not table.thread().archived


def test_a_moved_post_leaves_both_threads_numbered_without_a_hole(table):
    table.player1.write("One")
    table.player1.write("Before", thread=2)
    stray = table.player1.write("Stray [gm]psst[/gm]")
    table.player1.write("[gm]A whisper[/gm]")
    whisper = table.player1.write("[gm]Another[/gm]")
    table.player1.write("After", thread=2)
    table.player1.write("Two")
    for post in (stray, whisper):
        table.gm.form("move", f"gm/posts/{post.key}/move/").send(to="2")
    assert [post.seq for post in table.posts(1)] == [1, 1, 2]
    assert [post.seq for post in table.posts(2)] == [1, 2, 2, 3]
    assert (table.thread(1).length, table.thread(2).length) == (2, 3)
    page = table.player2.read("t/2/")
    assert page.index("Before") < page.index("Stray") < page.index("After<")
    assert "psst" not in page
    assert table.player2.get(f"t/1/poll/?after={stray.key}").status_code == 200


def test_a_post_never_moves_to_more_readers(table):
    aside = private_thread(table, table.player1)
    post = table.player1.write("Between us. [roll]1d6[/roll]", thread=aside.number)
    for wider in (table.thread(1), private_thread(table, table.player1, table.player2)):
        with pytest.raises(Refusal, match="cannot read it now"):
            threads.move_post(table.gm.by, post, wider)
    threads.move_post(table.gm.by, post, private_thread(table))
    assert table.player2.get(f"p/{post.key}/").status_code == 404


def test_a_move_in_the_game_stays_in_its_thread(table):
    table.gm.move("call", who=1)
    with pytest.raises(Refusal, match="stays where it was played"):
        threads.move_post(table.gm.by, table.posts()[-1], table.thread(2))


def test_a_report_keeps_the_words_and_the_gm_hides_the_post_from_the_queue(table):
    post = table.player1.write("Something cruel")
    form = table.player2.form("report", f"p/{post.key}/report/")
    for _ in range(2):
        form.send(body="<b>Too far</b>")
    report = Report.objects.get()
    queue = table.cogm.read("gm/queue/")
    assert "Something cruel" in queue
    assert "&lt;b&gt;Too far" in queue
    path = f"gm/reports/{report.key}/"
    assert "Give a reason" in press(table.gm, path, "hide", reason=" ")
    press(table.gm, path, "hide", reason="Unkind")
    assert "Nothing is waiting" in press(table.gm, path, "close")
    assert "Something cruel" not in table.player2.read()
    assert "The post was hidden" in table.player2.read("/notices/")


@pytest.mark.parametrize(("author", "ticked"), [("cogm", {}), ("player1", {"for_host": "on"})])
def test_a_report_that_concerns_a_gm_leaves_no_trace_for_any_gm(table, author, ticked):
    post = getattr(table, author).write("Something cruel")
    before = (table.campaign.events.count(), table.gm.viewer.revision)
    table.player2.form("report", f"p/{post.key}/report/").send(body="Too far", **ticked)
    report = Report.objects.get(for_host=True)
    assert (table.campaign.events.count(), table.gm.viewer.revision) == before
    assert "Too far" not in table.gm.read("gm/queue/")
    assert table.gm.send(f"gm/reports/{report.key}/", {"do": "close"}).status_code == 404


def test_a_gm_cannot_wait_out_a_report_by_deleting_the_post(table):
    post = table.gm.write("Rude.")
    for reason in ("Once", "Again"):
        reports.send(table.player1.by, post, reason)
        Report.objects.update(open=False, outcome="It is gone.")
    removing.delete_post(table.gm.by, post)
    removing.restore_post(table.gm.by, post)
    assert Report.objects.get(open=True, for_host=True).reason == "Again"


def test_a_whisper_cannot_be_reported_by_someone_who_cannot_see_it(table):
    post = table.player1.write("[gm]psst[/gm]")
    assert table.player2.send(f"p/{post.key}/report/", {"body": "?"}).status_code == 404


def test_the_pause_signal_names_nobody_and_stops_deadlines_until_it_is_lifted(table):
    table.gm.move("call", who=1)
    table.player1.move("roll")
    table.player2.send("pause/", {"once": "abc"})
    event = table.campaign.events.latest("id")
    assert (event.verb, event.seat, event.once, event.by_gm) == ("pause_scene", None, "", False)
    assert event.posts.get().seat is None
    assert set(Change.objects.filter(event=event).values_list("kind", flat=True)) == {"campaign"}
    assert "Someone has asked to pause" in table.player1.read()
    sweep.once(timezone.now() + timedelta(days=9))
    (test,) = table.open_tests()
    assert table.player1.send("gm/status/", {"do": "active"}).status_code == 404
    press(table.gm, "gm/status/", "active")
    assert not table.campaign.signalled
    assert table.open_tests()[0].deadline > test.deadline
    sweep.once(timezone.now() + timedelta(days=9))
    assert not table.open_tests()


def test_ending_opens_what_the_game_sealed_and_nothing_else(table):
    for _ in range(3):
        table.player1.write("[roll secret]1d6[/roll]")
    by_game, by_host, secret = Entry.objects.filter(kind="roll").order_by("n")
    Entry.objects.filter(pk=by_game.pk).update(audience=audience.NOBODY)
    Entry.objects.filter(pk=by_host.pk).update(audience=audience.NOBODY, withheld=True)
    table.gm.move("call", who=1)
    assert "Only the GM can end" in press(table.cogm, "gm/status/", "ended")
    press(table.gm, "gm/status/", "ended")
    audiences = Entry.objects.filter(kind="roll").order_by("n").values_list("audience", flat=True)
    assert list(audiences) == [audience.EVERYONE, audience.NOBODY, secret.audience]
    press(table.gm, seat_page(table.reader), "remove")
    press(table.gm, seat_page(table.player2), "mute")
    change_role(table.gm.by, table.player2.seat, "reader")
    seats.hand_over(table.gm.by, table.cogm.seat)
    assert awaited() == []
    with pytest.raises(Refusal, match="ended"):
        table.player1.write("One more thing")
    press(table.cogm, "gm/status/", "active")
    assert awaited() == ["Brisa"]


def test_a_muted_player_reads_but_cannot_post_and_the_gm_is_asked_to_step_in(table):
    table.gm.move("call", who=1)
    press(table.gm, seat_page(table.player1), "mute")
    assert "The GM has muted you" in table.player1.read()
    assert awaited() == ["The GM"]
    with pytest.raises(Refusal, match="muted"):
        table.player1.move("roll")
    press(table.gm, seat_page(table.player1), "unmute")
    assert awaited() == ["Brisa"]


@pytest.mark.parametrize("how", ["remove", "ban", "leave"])
def test_access_ends_at_once_and_the_gm_takes_over_the_character(table, how):
    player, brisa = table.player1, table.player1.character
    characters.give_orders(player.by, brisa, ["modest"])
    table.gm.move("call", who=1)
    open_form = player.form()
    player.send("leave/") if how == "leave" else press(table.gm, seat_page(player), how)
    assert player.get("t/1/").status_code == 404
    assert open_form.send(body="Still here").status_code == 404
    brisa.refresh_from_db()
    assert (brisa.seat, brisa.orders, awaited()) == (None, [], ["The GM"])
    assert invitations.live().exists() == (how == "leave")


def test_a_ban_holds_against_a_new_invitation_until_it_is_lifted(table):
    press(table.gm, seat_page(table.player1), "ban")
    with pytest.raises(Refusal, match="banned"):
        table.seat("player1")
    press(table.gm, seat_page(table.player1), "lift")
    assert table.seat("player1").get().status_code == 200


def test_a_co_gm_cannot_remove_the_gm_or_take_the_campaign(table):
    assert "A co-GM cannot" in press(table.cogm, seat_page(table.gm), "ban")
    assert "Only the GM" in press(table.cogm, seat_page(table.player1), "hand-over")
    assert table.gm.seat.active


def test_the_gm_leaves_only_after_handing_over(table):
    assert b"needs its GM" in table.gm.send("leave/").content
    press(table.gm, seat_page(table.player1), "hand-over")
    assert (table.gm.seat.role, table.player1.seat.role) == ("cogm", "gm")
    seats.leave(table.gm.by)
    assert table.player1.get("gm/").status_code == 200


def test_a_handed_character_brings_its_move_but_not_its_old_secrets(table):
    table.gm.write("[private=Brisa]The key is under the mat[/private]")
    table.gm.move("call", who=1)
    table.gm.form("hand", "gm/characters/1/").send(to=table.player2.seat.number)
    assert Wait.objects.get().seat == table.player2.seat
    page = table.player2.read()
    assert "Brisa is now played by player2" in page
    assert "under the mat" not in page


def test_a_character_awaits_approval_only_where_the_campaign_asks(table):
    assert table.player1.character.status == "active"
    table.gm.form(None, "gm/settings/").send(approves_characters="on")
    number = characters.make_character(
        table.player1.by, "Wren", table.campaign.rulebook.pregens[0].sheet
    ).result
    with pytest.raises(Refusal, match="not in play"):
        table.player1.write("Hello", character=int(number))
    assert "Wren" in table.gm.read("gm/queue/")
    press(table.gm, f"gm/characters/{number}/standing/", "active")
    assert table.player1.write("Hello", character=int(number)).speaker == "Wren"


def test_a_character_is_retired_only_once_no_test_waits_for_them(table):
    table.gm.move("call", who=1)
    assert "A test is waiting for Brisa" in press(table.gm, "gm/characters/1/standing/", "retired")
    table.gm.move("cancel")
    press(table.gm, "gm/characters/1/standing/", "retired")
    assert [who.name for who in table.gm.state().players] == ["Zoë O’Hara"]


def test_a_seat_without_an_account_is_claimed_once_by_its_link(table):
    page = seat_page(table.player1)
    assert "not free to be claimed" in press(table.gm, page, "invite")
    table.player1.user.delete()
    press(table.gm, page, "invite")
    link = Invite.objects.get(seat__isnull=False).url
    table.outsider.send(link)
    assert table.outsider.character.name == "Brisa"
    assert Person(table, "latecomer").send(link).status_code == 404


def test_a_seat_that_was_removed_before_it_was_claimed_comes_with_its_character(table):
    page, seat = seat_page(table.player1), table.player1.seat
    table.player1.user.delete()
    seat.refresh_from_db()
    seats.remove(table.gm.by, seat)
    press(table.gm, page, "invite")
    table.outsider.send(Invite.objects.get(seat=seat).url)
    assert table.outsider.character.name == "Brisa"


def test_viewing_as_a_player_shows_their_secrets_only_and_changes_nothing(table):
    table.gm.write("[private=player1]For one[/private] [private=player2]For two[/private]")
    form = table.gm.form()
    table.gm.send(seat_page(table.player1) + "view/")
    page = table.gm.read()
    assert "For one" in page
    assert "For two" not in page
    refused = form.send(body="As someone else")
    assert (refused.status_code, len(table.posts())) == (409, 1)
    for response in (table.gm.get(), table.gm.get("characters/1/"), table.gm.get("gm/"), refused):
        assert b"Stop viewing" in response.content
    assert "unread" in table.player1.read()
    table.gm.send("gm/view-as/stop/")
    assert "For two" in table.gm.read()


def test_viewing_as_a_player_hides_their_hand(new_table):
    table = new_table("torg")
    deal = next(move for move in table.gm.moves() if move.offer.rolls and "deal" in move.offer.key)
    table.gm.move(deal.offer.key)
    hand = {card.name for card in table.gm.state().shared.hand(1)}
    drew = "Brisa drew"
    assert hand
    assert drew in table.player1.read()
    table.gm.send(seat_page(table.player1) + "view/")
    assert drew not in table.gm.read()
    table.gm.send("gm/view-as/stop/")
    assert drew not in table.gm.read("gm/log/")


def test_only_recruiting_campaigns_are_listed_with_their_pace(table):
    assert b"Barrow" not in Client().get("/recruiting/").content
    assert table.outsider.get("/recruiting/barrow/").status_code == 404
    table.gm.form(None, "gm/settings/").send(recruiting="on", pace="84")
    page = Client().get("/recruiting/").content.decode()
    assert all(words in page for words in ("Barrow", "Twice a week", "2 players"))
    assert b"/recruiting/" in Client().get("/").content
    assert "/recruiting/" in table.outsider.read("/")


@pytest.mark.parametrize(("answer", "status"), [("accept", 200), ("decline", 404)])
def test_a_request_to_join_gives_no_access_until_the_gm_accepts(table, answer, status):
    campaigns.configure(table.gm.by, {"recruiting": True})
    form = table.outsider.form("join", "/recruiting/barrow/")
    form.send(body="I post daily.")
    assert table.outsider.get().status_code == 404
    assert "I post daily." in table.gm.read("gm/queue/")
    press(table.gm, f"gm/requests/{JoinRequest.objects.get().key}/", answer)
    form.send(body="Please?")
    assert table.outsider.get().status_code == status
    assert "Nothing is waiting" in table.gm.read("gm/queue/")


def test_someone_banned_cannot_ask_to_join(table):
    campaigns.configure(Submission(table.campaign), {"recruiting": True})
    seats.remove(table.gm.by, table.player1.seat, ban=True)
    assert b"banned" in table.player1.send("/recruiting/barrow/", {"body": "Sorry"}).content
    assert not JoinRequest.objects.exists()


def test_a_muted_player_who_is_made_a_co_gm_is_no_longer_muted(table):
    seats.mute(table.gm.by, table.player1.seat, True)
    table.gm.form("role", seat_page(table.player1)).send(role="cogm")
    assert (table.player1.seat.role, table.player1.seat.muted) == ("cogm", False)


def test_the_log_links_to_the_post_that_an_event_made_or_concerned(table):
    post = table.player1.write("Something cruel")
    table.gm.send(f"p/{post.key}/hide/", {"reason": "Unkind"})
    table.gm.move("trophy", about=1)
    log = table.gm.read("gm/log/")
    assert re.findall(r'p/(\w+)/">See the post', log) == [table.posts()[-1].key, post.key]
