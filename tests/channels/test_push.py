"""What is pushed, to whom, when, and in what words."""

import re
from datetime import UTC, datetime, time, timedelta
from urllib.parse import urlsplit

import pytest
from django.utils import timezone

from pbp import audience
from pbp.accounts.models import User
from pbp.actions.posts import editing, removing
from pbp.actions.seats import membership
from pbp.actions.threads import starting
from pbp.actions.turns import asking
from pbp.channels import on_site, protocol
from pbp.channels.push import Push
from pbp.notices.models import Delivery, Notice
from pbp.push.models import Device, QuietHours
from pbp.threads.models import Post
from tests.actions.turns import ask
from tests.channels import push_service
from tests.channels.push_service import send

SCENE = "“The story”"


@pytest.fixture
def service(settings):
    with push_service.running(settings) as running:
        yield running


@pytest.fixture
def phone(table, service):
    return service.phone_of(table.player1)


def queue():
    """Up to the moment of sending."""
    on_site.update_notices(timezone.now())
    Push(timezone.now()).gather()
    assert Delivery.objects.exists()


def undated(body):
    return re.sub(r"\nDue .*", "", body)


def edit(person, post, text):
    editing.edit_post(person.by, post, editing.read_edit(person.viewer, post, text), 0)


def test_a_move_is_pushed_once_to_its_player_alone_and_leads_to_it(table, service, phone):
    other = service.phone_of(table.player2)
    table.gm.move("call")
    send()
    send(minutes=1)
    [shown] = phone.shown
    assert (shown["title"], shown["app_badge"], shown["silent"]) == ("Barrow", 1, False)
    assert shown["body"].startswith(f"It is your move in {SCENE}\nBrisa to ")
    url = urlsplit(shown["navigate"])
    assert table.player1.get(f"{url.path}?{url.query}").url == "/c/barrow/t/1/?card=1#unread"
    assert other.tries == [] and not Delivery.objects.exists()


def test_a_reminder_comes_with_its_deadline_in_the_readers_zone(table, phone):
    User.objects.filter(username="player1").update(time_zone="Asia/Kolkata")
    ask(table, table.player1)
    send()
    table.player1.read()
    send(hours=19)
    due = Notice.objects.get(kind="reminder").wait.deadline + timedelta(hours=5, minutes=30)
    assert (
        phone.bodies[1]
        == f"Time is running out in {SCENE}\nBrisa to answer the GM\nDue {due:%a %H:%M}"
    )


def test_a_mention_shows_its_public_words_and_a_secret_none(table, phone):
    post = table.gm.write("Look, @player1. [spoiler]Rosebud[/spoiler]")
    send()
    table.gm.write("A knock. [private=Brisa]It is the Duke.[/private]", name="The Duke")
    send(minutes=1)
    assert phone.bodies == [
        f"You are mentioned in {SCENE}\ngm: Look, @player1. (spoiler)",
        f"A secret for you in {SCENE}",
    ]
    assert phone.shown[0]["navigate"].endswith(f"/c/barrow/p/{post.key}/")


def test_a_private_thread_shows_neither_its_title_nor_its_words(table, phone):
    who = audience.of([table.player1.seat.number])
    aside = int(starting.start_thread(table.gm.by, "The plot", "scene", who=who).result)
    ask(table, table.player1, text="Poison him, @player1?", thread=aside)
    send()
    assert undated(phone.bodies[0]) == (
        "It is your move in a private thread\nYou are mentioned in a private thread"
    )


def test_a_push_is_worded_when_it_is_sent_and_an_edit_can_bring_one(table, phone):
    first, second = table.gm.write("The key is under the mat, @player1."), table.gm.write("Rain.")
    queue()
    edit(table.gm, first, "Never mind, @player1.")
    send()
    table.player1.read()
    edit(table.gm, second, "Rain. [private=Brisa]And a rider.[/private]")
    send(minutes=1)
    assert phone.bodies == [
        f"You are mentioned in {SCENE}\ngm: Never mind, @player1.",
        f"A secret for you in {SCENE}",
    ]


@pytest.mark.parametrize("meanwhile", ["read", "notices", "deleted", "removed"])
def test_nothing_is_pushed_that_was_read_or_can_no_longer_be(table, phone, meanwhile):
    post = table.gm.write("Well, @player1?")
    queue()
    {
        "read": table.player1.read,
        "notices": lambda: table.player1.read("/notices/"),
        "deleted": lambda: removing.delete_post(table.gm.by, post),
        "removed": lambda: membership.remove(table.gm.by, table.player1.seat, ban=False),
    }[meanwhile]()
    protocol.work_through(Push(timezone.now()))
    assert phone.tries == [] and not Delivery.objects.exists()


def test_a_move_that_was_made_or_seen_being_asked_for_is_not_pushed(table, phone):
    table.gm.move("call")
    queue()
    table.player1.move("roll")
    protocol.work_through(Push(timezone.now()))
    ask(table, table.player1)
    table.player1.read()
    send()
    assert phone.tries == [] and not Delivery.objects.exists()


def test_a_move_that_is_asked_on_a_post_read_long_ago_is_pushed(table, phone):
    post = table.gm.write("Which way?")
    Post.objects.update(created=timezone.now() - timedelta(minutes=5))
    table.player1.read()
    asking.ask(table.gm.by, post, [table.player1.seat.number], 24)
    send()
    assert phone.bodies[0].startswith("It is your move")


def test_each_campaign_sends_what_was_chosen_for_it(table, new_table, phone):
    others = [new_table(slug=slug) for slug in ("loud", "mute")]
    form = table.player1.form("push-choices", "/push/")
    assert form.send({"campaign-loud": "all", "campaign-mute": "none"}).status_code == 302
    for each in (table, *others):
        each.gm.write("Rain falls.")
    ask(others[1], others[1].player1)
    send()
    [shown] = phone.shown
    assert (shown["title"], shown["body"]) == ("Loud", f"A new post in {SCENE}\ngm: Rain falls.")
    assert shown["navigate"].endswith("/c/loud/t/1/#unread")
    assert table.player1.form("push-choices", "/push/")["campaign-mute"] == "none"


def test_a_burst_buzzes_once_and_a_move_in_it_still_buzzes_within_a_minute(table, service):
    phone = service.phone_of(table.player1, "all")
    for n in range(12):
        table.gm.write(f"Post {n}")
        send(seconds=5 * n)
    assert [each["silent"] for each in phone.shown] == [False, True, True]
    assert len({each["tag"] for each in phone.shown}) == 1
    ask(table, table.player1)
    send(seconds=85)
    move = phone.shown[-1]
    assert (
        undated(move["body"]) == f"It is your move in {SCENE}\nBrisa to answer the GM\nAnd 2 more"
    )
    assert not move["silent"] and move["tag"] != phone.shown[0]["tag"]


def test_news_from_two_games_is_one_push_that_names_both(table, new_table, phone):
    other = new_table(slug="tomb")
    table.gm.write("[private=Brisa]Psst[/private]")
    ask(other, other.player1)
    send()
    [shown] = phone.shown
    assert shown["title"] == "Tomb" and f"\nBarrow: A secret for you in {SCENE}" in shown["body"]


@pytest.mark.parametrize(
    ("start", "end", "written", "ends"),
    [
        ("22:00", "07:00", "2036-01-10 22:30", "2036-01-11 07:00"),  # London keeps UTC in winter
        ("22:00", "07:00", "2036-03-29 23:00", "2036-03-30 06:00"),  # the clocks go forward
        ("22:00", "07:00", "2036-10-25 21:00", "2036-10-26 07:00"),  # and back
        ("00:00", "01:30", "2036-03-30 00:20", "2036-03-30 01:00"),  # 01:30 never comes
    ],
)
def test_quiet_hours_hold_a_push_until_they_end(table, phone, start, end, written, ends):
    User.objects.filter(username="player1").update(time_zone="Europe/London")
    table.player1.form("push-choices", "/push/").send(start=start, end=end)
    written, ends = (datetime.fromisoformat(it).replace(tzinfo=UTC) for it in (written, ends))
    table.gm.write("Wake up, @player1.")
    for moment in (written, written + (ends - written) / 2, ends - timedelta(seconds=20)):
        send(moment)
    assert phone.tries == []
    send(ends)
    assert len(phone.shown) == 1


def test_ending_quiet_hours_early_sends_what_was_held(table, phone):
    now = timezone.now()
    hours = {"start": time((now.hour - 1) % 24), "end": time((now.hour + 2) % 24)}
    QuietHours.objects.create(user=table.player1.user, **hours)
    table.gm.write("Wake up, @player1.")
    send()
    assert phone.tries == []
    table.player1.form("push-choices", "/push/").pressing("no-quiet-hours").send()
    send()
    assert len(phone.shown) == 1


def test_a_new_device_gets_no_old_news_and_a_removed_one_leaves_none(table, service):
    table.gm.write("Before, @player1.")
    send()
    phone = service.phone_of(table.player1)
    send()
    table.gm.write("After, @player1.")
    queue()
    Device.objects.all().delete()
    send()
    assert phone.tries == [] and not Delivery.objects.exists()


def test_an_idle_sweep_costs_two_queries(table, phone, django_assert_num_queries):
    ask(table, table.player1)
    send()
    with django_assert_num_queries(2):
        protocol.work_through(Push(timezone.now()))
