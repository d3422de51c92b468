"""An account's rates, under a clock that stands still."""

import time
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from games.refusal import Refusal
from pbp.actions.accounts.erasing import erase
from pbp.actions.campaigns import configuring
from pbp.actions.posts import editing, images, pictures, reports
from pbp.actions.seats import invitations, joining, membership
from pbp.actions.threads.starting import start_thread
from pbp.campaigns.models import Campaign, Seat
from pbp.ledger import Submission
from pbp.limits import rates
from pbp.limits.models import Window
from pbp.moderation.models import Report
from pbp.writing.models import Draft
from tests.table import PASSWORD
from tests.web.routes import png

YEAR = timedelta(days=365)


@pytest.fixture(autouse=True)
def clock(table, monkeypatch, settings, tmp_path):
    """Call it to move the time."""
    settings.MEDIA_ROOT, now = tmp_path, [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: now[0])
    monkeypatch.setattr(time, "time", lambda: now[0].timestamp())
    return lambda step: now.insert(0, now[0] + step)


def leave(person, rate, left):
    """Use up all of a rate but so many."""
    times = [time.time()] * (rate.most - left)
    Window.objects.update_or_create(user=person.user, rate=rate.key, defaults={"times": times})


def edit(person, post, text):
    post.refresh_from_db()
    prose = editing.read_edit(person.viewer, post, text)
    editing.edit_post(person.by, post, prose, len(post.edits))


def autosave(person, place, body):
    sent = {"place": place, "body": body, "base": 0, "writer": "page", "count": 1, "key": "k"}
    return person.send("draft/", sent)


def test_posts_moves_edits_and_uploads_share_one_count_across_campaigns(
    table, new_table, clock, monkeypatch
):
    here, there = table.gm, new_table(slug="keep").gm
    leave(here, rates.POSTS, 6)
    post = here.write("One")
    edit(here, post, "Two")
    there.move("call")
    images.upload(there.by, png(), portrait_of=there.campaign.characters.get(number=1))
    images.upload_campaign_picture(here.by, png())
    assert autosave(here, "t/1/reply/", "Not counted").status_code == 200
    images.upload(there.by, png())

    monkeypatch.setattr(pictures, "encode", lambda *_, **__: pytest.fail("it was decoded"))
    file = SimpleUploadedFile("map.png", png())
    assert "60 posts a minute" in here.send("i/new/", {"image": file}).text
    form = here.form(None, f"p/{post.key}/edit/")
    refused = form.send(body="Seven")
    assert "60 posts a minute" in refused.text and form.again(refused)["body"] == "Seven"
    assert autosave(here, "t/2/reply/", "Still saved").status_code == 200
    clock(timedelta(seconds=59))
    with pytest.raises(Refusal, match="60 posts a minute"):
        there.write("Too soon")
    clock(timedelta(seconds=1))
    there.write("In good time")


def test_a_bad_file_counts_but_a_refused_or_repeated_post_does_not(table):
    player = table.player1
    leave(player, rates.POSTS, 2)
    form = player.form()
    assert "Write something" in form.send(body=" ").text
    assert [form.send(body="Once").status_code for _ in range(3)] == [302] * 3
    with pytest.raises(Refusal) as bad:
        images.upload(player.by, b"no picture")
    assert "a minute" not in bad.value.message
    with pytest.raises(Refusal, match="60 posts a minute"):
        player.write("No more")


def test_the_host_can_turn_rates_off(table, settings):
    leave(table.gm, rates.POSTS, 0)
    settings.RATE_LIMITS = False
    assert table.gm.write("Unhindered") and images.upload(table.gm.by, png())


def test_other_changes_have_a_rate_of_their_own_which_cannot_stop_an_erasure(table):
    leave(table.gm, rates.CHANGES, 1)
    start_thread(table.gm.by, "The last", "talk")
    with pytest.raises(Refusal, match="300 changes a minute"):
        invitations.invite(table.gm.by, "reader", 1)
    table.gm.write("Posts are counted apart")
    erase(table.gm.user)
    assert table.cogm.seat.role == "gm"


def test_asking_to_join_and_joining_again_and_again_are_limited(table):
    configuring.configure(table.gm.by, {"recruiting": True})
    stranger, site = table.outsider, Submission(table.campaign)
    invite = table.campaign.invites.order_by("number").last()
    leave(stranger, rates.JOINING, 2)
    joining.ask_to_join(site, stranger.user, "May I?")
    invitations.accept(site, invite, stranger.user)
    membership.leave(stranger.by)
    assert "a day" in stranger.send(invite.url).text
    with pytest.raises(Refusal, match="100 requests to join"):
        joining.ask_to_join(site, stranger.user, "Again?")


def test_reports_to_the_host_are_limited_in_number_and_length(table):
    post, player = table.gm.write("Rude"), table.player1
    for letter in "abcd":
        reports.send(player.by, post, letter * 2000)
    with pytest.raises(Refusal, match="10,000 characters"):
        reports.send(player.by, post, "e" * 2000)
    leave(player, rates.REPORTS, 1)
    reports.send(player.by, post, "The last")
    with pytest.raises(Refusal, match="100 reports a day"):
        reports.send(player.by, post, "One more")
    assert Report.objects.get().reason.endswith("d\n\nThe last")


def start(person, name):
    return person.send("/new/", {"name": name, "game": "dare", "pace": 24, "pitch": "My pitch"})


def test_giving_up_a_campaign_does_not_allow_another_that_day(table, clock):
    stranger = table.outsider
    leave(stranger, rates.CAMPAIGNS, 1)
    assert [start(stranger, "Last").url for _ in range(2)] == ["/c/last/"] * 2
    Seat.objects.filter(user=stranger.user).update(status=Seat.Status.GONE)
    Campaign.objects.filter(slug="last").delete()
    clock(timedelta(hours=23))
    refused = start(stranger, "Over").text
    assert "20 new campaigns a day" in refused and "My pitch" in refused
    clock(timedelta(hours=1))
    assert start(stranger, "Over").url == "/c/over/"


def test_what_was_done_a_year_ahead_locks_nobody_out(table, clock, settings):
    settings.ACCOUNT_RATE_LIMITS = {"login_failed": "2/5m/key"}

    def sign_in(password):
        return Client().post("/accounts/login/", {"login": "player1", "password": password})

    clock(YEAR)
    leave(table.gm, rates.POSTS, 1)
    leave(table.gm, rates.CAMPAIGNS, 1)
    table.gm.write("From the future")
    start(table.gm, "Twin")
    Campaign.objects.filter(slug="twin").update(created=timezone.now())
    for _ in range(2):
        sign_in("wrong")
    assert "Too many" in sign_in(PASSWORD).text
    clock(-YEAR)
    del table.gm.client
    assert table.gm.write("Back again")
    assert start(table.gm, "Twin").url == "/c/twin-2/"
    assert sign_in(PASSWORD).status_code == 302


def test_an_account_keeps_200_drafts_in_all_and_only_so_many_empty_ones(
    table, new_table, monkeypatch
):
    here, there = table.player1, new_table(slug="keep").player1
    seat = here.seat
    Draft.objects.bulk_create(Draft(seat=seat, place=f"t/{n}/x", body="x") for n in range(199))
    assert autosave(there, "t/1/reply/", "The 200th").status_code == 200
    assert "200 drafts" in autosave(there, "t/2/reply/", "The 201st").text
    monkeypatch.setattr("pbp.actions.posts.drafts.MOST_EMPTY", 2)
    for number in range(6):
        autosave(there, f"t/{number}/empty", "")
    assert (Draft.objects.filter(body="").count(), Draft.objects.count()) == (3, 203)


@pytest.mark.parametrize(
    ("rate", "passed", "words", "seconds"),
    [
        (rates.POSTS, 18.5, "42 seconds", 42),
        (rates.WHEN_FULL, 630, "50 minutes", 3000),
        (rates.CAMPAIGNS, 5000, "23 hours", 23 * 3600),
    ],
)
def test_a_refusal_says_how_long_to_wait(table, clock, rate, passed, words, seconds):
    leave(table.player1, rate, 0)
    clock(timedelta(seconds=passed))
    with pytest.raises(Refusal, match=f"Wait {words}, then"):
        rates.spend(table.player1.user.pk, rate)
    clock(timedelta(seconds=seconds))
    rates.spend(table.player1.user.pk, rate)
