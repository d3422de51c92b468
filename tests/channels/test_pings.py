"""Discord pings only those who asked, and only for a move that the whole table can see."""

import re
from datetime import timedelta

import pytest
from allauth.socialaccount.models import SocialAccount
from django.utils import timezone

from pbp import sweep
from pbp.actions.notices.webhooks import connect_discord, disconnect_discord
from pbp.actions.seats import membership
from pbp.actions.threads import starting
from pbp.notices.models import Delivery, Ping
from tests.actions.turns import ask
from tests.channels import servers

MINE, OTHER = "123456789012345678", "876543210987654321"
MENTION = re.compile(r"<@[!&]?(\d+)")
PAGE = "/notices/discord/"


@pytest.fixture
def channel(settings, table):
    with servers.webhook(settings) as channel:
        connect_discord(table.gm.by, channel.address)
        assert asks(table.player1, MINE).status_code == 302
        yield channel


def asks(person, typed, campaigns=("barrow",)):
    return person.form("pings", PAGE).send(discord_id=typed, campaigns=campaigns)


def swept(*minutes):
    for each in minutes or (0, 1, 2):
        assert sweep.once(timezone.now() + timedelta(minutes=each)) == []


def pinged(channel):
    return [each["allowed_mentions"].get("users") for each in channel.messages]


def test_a_move_pings_its_player_once_after_the_post_that_asks_for_it(table, channel):
    ask(table, table.player1, table.player2, text=f"Well, <@{OTHER}> <@{MINE}>?")
    swept(0, 1, 2, 60 * 23)  # and not again at the reminder
    assert pinged(channel) == [None, [MINE]]
    post, ping = channel.messages
    assert not MENTION.search(post["content"]) and ping["allowed_mentions"]["parse"] == []
    assert ping["content"].startswith(f"<@{MINE}> (player1), it is your move in [The story]")
    assert "/c/barrow/t/1/" in ping["content"] and not Delivery.objects.exists()


def test_a_title_pings_nobody_and_two_moves_in_a_thread_are_one_line(table, channel):
    asks(table.player2, OTHER)
    starting.start_thread(table.gm.by, f"<@{OTHER}> @everyone", "scene")
    for _ in range(2):
        ask(table, table.player1, thread=3)
    swept()
    text = channel.messages[-1]["content"]
    assert pinged(channel)[-1] == [MINE] and MENTION.findall(text) == [MINE]
    assert text.count("\n") == 1
    assert "@everyone" not in text


def test_a_move_that_the_table_cannot_see_pings_nobody(table, channel):
    starting.start_thread(table.gm.by, "Cellar", "scene", who=f",{table.player1.seat.number},g,")
    ask(table, table.player1, thread=3)
    ask(table, table.player1, text="[private=Brisa]Well?[/private]")
    swept()
    assert channel.messages == [] and not Delivery.objects.exists()


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda table: table.player1.write("I go left.", character=1),
        lambda table: table.player1.read("/notices/"),
        lambda table: asks(table.player1, MINE, []),
        lambda table: membership.leave(table.player1.by),
    ],
    ids=["moved", "read", "unticked", "left"],
)
def test_a_ping_is_judged_when_it_is_sent(table, channel, meanwhile):
    ask(table, table.player1)
    swept(0)
    assert Delivery.objects.filter(channel="discord").exclude(notice=None).count() == 1
    meanwhile(table)
    swept(1, 2, 3)
    assert not any(pinged(channel)) and not Delivery.objects.exists()


def test_an_outage_loses_no_ping_and_a_refused_one_holds_up_no_post(table, channel):
    ask(table, table.player1)
    swept(0)
    channel.answers.append((503, {}))
    swept(1, 3)
    assert pinged(channel) == [None, [MINE]] and len(channel.paths) == 3
    ask(table, table.player1)
    channel.judge = lambda sent: "users" in sent["allowed_mentions"] and (400, {}, {"code": 200000})
    swept(4, 5)
    assert "Discord refused a ping" in table.gm.read("gm/discord/")
    table.gm.write("Onward.")
    swept(6, 7)
    assert len(channel.messages) == 4 and "Onward" in channel.messages[-1]["content"]


def test_disconnecting_drops_what_was_queued(table, channel):
    ask(table, table.player1)
    swept(0)
    disconnect_discord(table.gm.by)
    swept(1)
    assert not any(pinged(channel)) and not Delivery.objects.exists()


@pytest.mark.parametrize("typed", [f" {OTHER}\n", f"<@{OTHER}>", f"{OTHER[:9]} {OTHER[9:]}"])
def test_an_id_may_be_pasted_untidily(table, channel, typed):
    assert [asks(table.player1, typed).status_code for _ in range(2)] == [302, 302]
    assert Ping.objects.get().typed_id == OTHER


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("wren#1234", "not a name"), (f"<@&{OTHER}>", "not a name"), ("", "Give your ID")],
)
def test_what_is_no_id_is_refused_and_the_old_choice_stands(table, channel, typed, cause):
    assert cause in asks(table.player1, typed).text
    assert Ping.objects.get().typed_id == MINE


def test_nobody_asks_for_pings_in_a_campaign_of_others(table, new_table, channel):
    assert "None of your games" in table.outsider.read(PAGE)
    table.outsider.send(PAGE, {"discord_id": OTHER, "campaigns": ["barrow"]})
    assert Ping.objects.get().typed_id == MINE


def test_where_discord_vouches_for_an_id_none_is_typed(table, channel, settings):
    settings.DISCORD_SIGN_IN = True
    assert "Connect your Discord account" in table.player2.read(PAGE)
    table.player2.send(PAGE, {"discord_id": MINE, "campaigns": ["barrow"]})
    assert Ping.objects.count() == 1
    tie = SocialAccount.objects.create(user=table.player2.user, provider="discord", uid=OTHER)
    asks(table.player2, MINE)
    ask(table, table.player2)
    swept()
    tie.delete()
    ask(table, table.player2)
    swept(3, 4, 5)
    assert pinged(channel) == [None, [OTHER], None]


def test_a_gm_stops_a_ping_that_reaches_the_wrong_person(table, channel):
    number = str(table.player1.seat.number)
    form = table.gm.form(f"pings-{number}", "gm/discord/").pressing(number)
    assert [form.send().status_code for _ in range(2)] == [302, 302]
    assert table.gm.send("gm/discord/", {"stop": "x"}).status_code == 404
    table.player1.send(PAGE, {"discord_id": OTHER, "campaigns": ["barrow"]})
    table.player1.send(PAGE, {})
    assert "has stopped your pings" in table.player1.read(PAGE)
    ask(table, table.player1)
    swept()
    assert not any(pinged(channel))
    assert table.player1.read("/notices/").count("A GM stopped your Discord pings") == 1
    table.gm.form(f"pings-{number}", "gm/discord/").pressing(number).send()
    assert not Ping.objects.exists() and asks(table.player1, OTHER).status_code == 302


def test_nobody_gives_the_id_of_another_at_the_table(table, channel):
    assert "Someone else in Barrow gave that ID" in asks(table.player2, MINE).text
    assert Ping.objects.get().user == table.player1.user
