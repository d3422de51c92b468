"""A GM's post for later: unseen until its time, sent once, and never lost."""

from datetime import UTC, datetime, timedelta

import pytest

from pbp import sweep
from pbp.accounts.models import User
from pbp.actions.accounts import erasing
from pbp.actions.campaigns import pausing
from pbp.actions.characters import languages
from pbp.actions.posts import images
from pbp.actions.scheduling import sending
from pbp.actions.seats import membership
from pbp.queries import own_data
from pbp.scheduling.models import ScheduledPost
from pbp.threads.models import Post, Thread
from pbp.transfer import archive, exporting, importing
from tests.web.pictures import png

NOW = datetime(2031, 3, 1, 12, tzinfo=UTC)
LATER = NOW + timedelta(days=2)
TEXT = "Dawn breaks over the barrow."


@pytest.fixture(autouse=True)
def _stopped_clock(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOW)


def schedule(person, body=TEXT, day="2031-03-02", time="09:00", **more):
    return person.form().send({"later-day": day, "later-time": time, **more}, body=body)


def sweep_at(moment):
    assert sweep.once(moment, sweep.JOBS) == []


def sent():
    return list(Post.objects.exclude(source="").order_by("id"))


def button(person, do):
    key = ScheduledPost.objects.earliest("due").key
    return person.form(f"scheduled-{key}", "gm/scheduled/").pressing(do)


def test_posts_go_once_in_order_at_the_gms_own_time_with_that_days_readers(table):
    gm = table.gm
    User.objects.filter(pk=gm.user.pk).update(time_zone="Asia/Tokyo")
    languages.add_languages(gm.by, ["Elvish"])
    picture = table.url(f"i/{images.upload(gm.by, png()).key}/")
    revision = table.player1.viewer.revision
    schedule(gm, "[language=Elvish]mellonim[/language]", time="09:01", name="A crow")
    asked = {"ask-seats": table.player2.seat.number}
    assert schedule(gm, f"@player1 ![]({picture})", **asked).status_code == 302
    assert "2 scheduled posts in this thread" in gm.read()
    sweep_at(datetime(2031, 3, 1, 23, 59, tzinfo=UTC))
    assert sent() == [] and table.player1.viewer.revision == revision
    assert [each.get(picture).status_code for each in (table.cogm, table.player1)] == [200, 404]
    languages.teach(gm.by, table.campaign.characters.get(number=1), ["Elvish"])
    for _ in range(2):
        sweep_at(datetime(2031, 3, 2, 0, 1, tzinfo=UTC))
    assert [(post.seat, post.speaker) for post in sent()] == [(gm.seat, ""), (gm.seat, "A crow")]
    assert "mellonim" in table.player1.read() and table.player1.get(picture).status_code == 200
    assert "The GM asks you to answer" in table.player2.read()
    assert "mentioned you" in table.player1.read("/notices/")
    assert "scheduled post" not in gm.read().replace("Send later", "")


@pytest.mark.one_database
def test_a_refusal_names_its_cause_and_keeps_the_text_and_the_time(table):
    User.objects.filter(pk=table.gm.user.pk).update(time_zone="Europe/London")
    for changes, cause in [
        ({"day": "2031-03-01", "time": "11:59"}, "That time has passed"),
        ({"day": "2033-03-01"}, "up to a year ahead"),
        ({"day": "2031-03-30", "time": "01:30"}, "the clocks go forward"),
        ({"time": ""}, "Choose the time"),
        ({"body": f"{TEXT} [roll]1d6[/roll]"}, "cannot hold dice"),
        ({"move": table.gm.token("call")}, "cannot hold dice or a move"),
    ]:
        page = schedule(table.gm, **changes).text
        assert cause in page and TEXT in page and changes.get("day", "2031-03-02") in page
    assert "Only a GM" in schedule(table.player1).text
    assert not ScheduledPost.objects.exists() and sent() == table.rolls() == []


@pytest.mark.one_database
def test_send_later_opens_at_tomorrow_morning_and_can_be_put_away_with_no_script(table):
    form = table.gm.form()
    opened = form.again(form.pressing("later").send(body=TEXT))
    assert (opened["later-day"], opened["later-time"]) == ("2031-03-02", "09:00")
    opened.again(opened.pressing("now").send()).send()
    assert [post.source for post in sent()] == [TEXT]


@pytest.mark.one_database
def test_the_list_warns_of_a_post_whose_thread_is_archived(table):
    schedule(table.gm)
    assert "will be held" not in table.gm.read("gm/scheduled/")
    Thread.objects.update(archived=True)
    assert "will be held" in table.gm.read("gm/scheduled/")


def test_send_now_during_a_sweep_sends_it_once_and_holds_nothing(table, monkeypatch):
    schedule(table.gm)
    form, read = button(table.cogm, "send"), sending._read

    def pressed_meanwhile(post):
        monkeypatch.setattr(sending, "_read", read)
        form.send()
        return read(post)

    monkeypatch.setattr(sending, "_read", pressed_meanwhile)
    sweep_at(LATER)
    form.send()
    assert [post.seat for post in sent()] == [table.gm.seat]
    assert "was not sent" not in table.gm.read("/notices/")


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("upset", "reason"),
    [
        (lambda table: Thread.objects.update(archived=True), "archived"),
        (lambda table: pausing.signal(table.campaign), "asked to pause"),
        (lambda table: pausing.set_status(table.gm.by, "ended"), "has ended"),
        (lambda table: membership.leave(table.cogm.by), "no longer a GM"),
        (lambda table: membership.leave(table.player1.by), "Nobody at this table is called"),
        (lambda table: User.objects.filter(username="cogm").update(quota_mb=1), "no room"),
    ],
)
def test_one_that_cannot_go_is_held_with_its_text_and_the_gm_is_told(
    table, upset, reason, monkeypatch
):
    schedule(table.cogm, f"{TEXT} [private=player1]Psst.[/private]")
    upset(table)
    monkeypatch.setattr("pbp.limits.quota.MB", 100)
    for _ in range(2):
        sweep_at(LATER)
    page = table.gm.read("gm/scheduled/")
    assert sent() == [] and reason in page and TEXT in page
    assert table.gm.read("/notices/").count("was not sent") == 1
    assert "was not sent" not in table.player2.read("/notices/")


@pytest.mark.one_database
def test_an_edit_reschedules_it_and_neither_a_stale_nor_a_late_one_loses_text(table):
    schedule(table.gm, speaker="1")
    path = f"gm/scheduled/{ScheduledPost.objects.get().key}/"
    stale = table.gm.form("editor", path)
    table.cogm.form("editor", path).send({"later-day": "2031-03-09"}, body="Dusk falls.")
    refused = stale.send(body="Noon blazes.")
    assert "changed while you were writing" in refused.text and "Noon blazes." in refused.text
    sweep_at(LATER)
    assert sent() == []
    sweep_at(LATER + timedelta(days=7))
    [post] = sent()
    assert (post.source, post.seat, post.speaker) == ("Dusk falls.", table.cogm.seat, "Brisa")
    late = stale.again(refused).send()
    assert "no longer scheduled" in late.text and "Noon blazes." in late.text


@pytest.mark.one_database
def test_cancelling_gives_the_text_back_without_replacing_a_draft(table):
    schedule(table.gm)
    schedule(table.gm, "The second omen.", time="10:00")
    for _ in range(2):
        button(table.gm, "cancel").send()
    assert table.gm.form()["body"] == TEXT
    assert "The second omen." in table.gm.read()
    sweep_at(LATER)
    assert sent() == []


@pytest.mark.one_database
def test_it_is_in_its_authors_own_data_and_is_erased_with_them(table):
    schedule(table.cogm)
    assert TEXT in "".join(own_data.as_json(table.cogm.user))
    erasing.erase(table.cogm.user)
    assert not ScheduledPost.objects.exists() and table.campaign.scheduled_in == []


@pytest.mark.one_database
def test_an_import_holds_what_is_overdue_and_keeps_the_rest_and_the_languages(
    table, tmp_path, monkeypatch
):
    languages.teach(table.gm.by, table.campaign.characters.get(number=1), ["Elvish"])
    schedule(table.gm)
    schedule(table.gm, "The second omen.", day="2031-04-01")
    path = tmp_path / "barrow.zip"
    with archive.creating(path, archive.EXPORT) as out:
        exporting.write(table.campaign, out)
    table.campaign.delete()
    monkeypatch.setattr("django.utils.timezone.now", lambda: LATER)
    with archive.opening(path, archive.EXPORT) as source:
        campaign = importing.read(source)
    waiting = ScheduledPost.objects.order_by("due")
    assert [(post.source, bool(post.held)) for post in waiting] == [
        (TEXT, True),
        ("The second omen.", False),
    ]
    campaign.refresh_from_db()
    assert campaign.scheduled_in == [1, 1]
    assert campaign.characters.get(number=1).languages == campaign.languages == ["Elvish"]
