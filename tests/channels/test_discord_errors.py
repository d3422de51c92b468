"""What is made of Discord's refusals, and of a Discord that is sick."""

import threading
from datetime import timedelta
from itertools import count

import pytest
from django.utils import timezone

from pbp import sweep
from pbp.channels import discord_api, errands
from pbp.channels.discord_api import Outcome
from pbp.notices.models import Webhook
from tests.channels import servers
from tests.channels.test_discord import connect, said, swept

PAGE = {"Content-Type": "text/html"}, "<html>Sorry, you have been blocked. code: 10015</html>"


@pytest.fixture
def hook(settings):
    with servers.webhook(settings) as hook:
        yield hook


@pytest.fixture
def channel(hook, table):
    connect(table, hook.address)
    return hook


def sweep_again_and_again(times):
    for turn in range(times):
        swept(10 * turn)


@pytest.mark.parametrize(
    ("refusal", "why"),
    [({"code": 200000}, "AutoMod blocked it"), ({"code": 999999}, "error 999999"), ("", "400")],
)
def test_a_refused_post_goes_as_a_link_and_holds_up_no_other(table, channel, refusal, why):
    channel.judge = lambda message: "Curse" in message["content"] and (400, {}, refusal)
    posts = [table.gm.write(text) for text in ("Fog.", "Curse.", "Rain.")]
    sweep_again_and_again(5)
    first, link, last = (message["content"] for message in channel.messages)
    assert "Fog." in first and posts[1].key in link and "Rain." in last
    assert f"{why}. A link goes in its place" in table.gm.read("gm/discord/")
    assert "Discord refused a post" in table.cogm.read("/notices/")
    assert "Discord" not in table.player1.read("/notices/")
    table.gm.write("Snow.")
    table.gm.write("Hail.")
    swept(99)
    assert "Snow." in channel.messages[3]["content"] and "Hail." in channel.messages[3]["content"]


def test_a_post_that_is_refused_even_as_a_link_is_left_out_and_the_gm_is_told_once(table, channel):
    keys = [table.gm.write(text).key for text in ("Curse.", "Oath.")]
    blocked = 400, {}, {"code": 240000}
    channel.judge = lambda message: any(key in message["content"] for key in keys) and blocked
    table.gm.write("Rain.")
    sweep_again_and_again(7)
    assert len(channel.messages) == 1 and "Rain." in said(channel)
    assert "harmful links blocked it. It was left out" in table.gm.read("gm/discord/")
    assert table.gm.read("/notices/").count("Discord refused a post") == 1


@pytest.mark.parametrize("status", [400, 403, 404])
def test_a_proxys_page_neither_disconnects_nor_loses_a_post(table, channel, status):
    channel.judge = lambda message: (status, *PAGE)
    table.gm.write("Fog.")
    sweep_again_and_again(4)
    page = table.gm.read("gm/discord/")
    assert f"error {status}" in page and "keep trying" in page and "refused a post" not in page
    channel.judge = lambda message: None
    swept(3600)
    assert "Fog." in said(channel) and "keep trying" not in table.gm.read("gm/discord/")


def test_a_forum_channel_is_explained_and_a_threads_address_mends_it(table, channel):
    forum = 400, {}, {"code": 220001}
    channel.judge = lambda message: "thread_id" not in channel.paths[-1] and forum
    table.gm.write("Fog.")
    swept()
    page = table.gm.read("gm/discord/")
    assert "forum channel" in page and "?thread_id=" in page
    assert "Posts are not reaching Discord" in table.gm.read("/notices/")
    connect(table, channel.address.replace("/api/", "/api/v9/") + "/?thread_id=55")
    swept()
    assert channel.paths[-1] == "/api/v10/webhooks/12/hush-token?wait=true&thread_id=55"
    assert "Fog." in said(channel)


def test_the_gm_can_have_a_stopped_webhook_tried_again(table, channel):
    Webhook.objects.update(stopped=True, trouble="Discord no longer knows this webhook.")
    table.gm.write("Fog.")
    again = table.gm.form("retry", "gm/discord/").pressing("again")
    assert table.player1.send("gm/discord/", again.data).status_code == 404
    assert again.send().status_code == 302 and channel.paths == []
    assert "with posts about to be sent" in table.gm.read("gm/discord/")
    swept()
    assert "Fog." in said(channel) and "about to be sent" not in table.gm.read("gm/discord/")


def test_the_old_addresss_answer_does_not_stop_a_new_one(table, channel, monkeypatch):
    class Replaced(errands.Errand):
        def __init__(self, *steps):
            super().__init__(*steps)
            connect(table, channel.address + "2")

    channel.answers.append((404, {}, {"code": 10015}))
    table.gm.write("Fog.")
    with monkeypatch.context() as patch:
        patch.setattr("pbp.channels.discord.Errand", Replaced)
        swept()
    swept()
    assert [path.split("/")[-1] for path in channel.paths] == [
        "hush-token?wait=true",
        "hush-token2?wait=true",
    ]


def test_a_wait_is_capped_and_nonsense_is_a_plain_failure(hook):
    def answered(*answer):
        hook.answers.append(answer)
        found = discord_api.post(hook.address, "Fog.")
        return found.outcome, found.wait.total_seconds()

    for asked, seconds in [("3599", 3599), ("3601", 3600), ("65000", 3600), ("9" * 400, 3600)]:
        assert answered(429, {"Retry-After": asked}) == (Outcome.TOO_FAST, seconds)
    for asked in ("-5", "nan", "inf", "0", "", "Wed, 21 Oct 2099 07:28:00 GMT"):
        assert answered(429, {"Retry-After": asked}) == (Outcome.FAILED, 0)
    assert answered(429, {}, {"retry_after": 1.5}) == (Outcome.TOO_FAST, 1.5)
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "999999"}
    assert answered(200, spent) == (Outcome.SENT, 3600)
    for body in ([10015], {"code": "10015"}, {"code": [1]}, {"code": 0}, "[" * 9999):
        assert answered(404, {}, body) == (Outcome.FAILED, 0)
    assert answered(502, {}, {"code": 10015}) == (Outcome.FAILED, 0)
    bad_thread = {"code": 50035, "errors": {"thread_id": {}}}
    for body in (bad_thread, {"code": 10003}, {"code": 160005}):
        assert answered(400, {}, body) == (Outcome.CHANNEL_TROUBLE, 0)


def test_a_prefix_may_name_a_version_or_another_path(hook, settings):
    root = hook.address.partition("/api/")[0]
    settings.WEBHOOK_PREFIXES = [f"{root}/api/v9/webhooks", f" {root}/relay/"]
    for address in (hook.address, f"{root}/relay/12/hush-token"):
        assert discord_api.allowed(address)
        discord_api.post(address, "Fog.")
    assert hook.paths == [f"/{at}/12/hush-token?wait=true" for at in ("api/v10/webhooks", "relay")]


def test_a_site_whose_name_is_not_ascii_posts(table, channel, settings):
    settings.SITE_URL = "https://игры.example:8443"
    table.gm.write("Fog.")
    swept()
    assert channel.agents == ["DiscordBot (https://xn--c1ajz8b.example:8443, 1)"]


@pytest.mark.parametrize(
    ("opening", "drip"),
    [(b"", b""), (b"HTTP/1.1 200 OK\r\nX: ", b"x"), (b"HTTP/1.1 400 Bad\r\n\r\n", b" ")],
)
def test_a_silent_or_dripping_server_is_hung_up_on(monkeypatch, opening, drip):
    monkeypatch.setattr(discord_api, "TIMEOUT_SECONDS", 0.2)
    with servers.slow_server(opening, drip) as slow:
        answer = discord_api.post(f"http://127.0.0.1:{slow.port}/api/webhooks/1/a", "Fog.")
    assert answer.why == "Discord could not be reached."


def test_a_stalled_webhook_holds_up_no_other_campaign(table, new_table, channel, monkeypatch):
    monkeypatch.setattr(errands, "SLOW_SECONDS", 0.05)
    other, calls, second, overtaken = new_table(slug="keep"), count(), threading.Event(), []
    channel.judge = lambda _: second.set() if next(calls) else overtaken.append(second.wait(9))
    connect(other, channel.address)
    table.gm.write("Fog.")
    other.gm.write("Rain.")
    swept()
    assert overtaken == [True] and len(channel.messages) == 2


def test_a_lease_from_a_clock_that_was_a_year_ahead_stops_nothing(table, channel):
    Webhook.objects.update(not_before=timezone.now() + timedelta(days=365))
    table.gm.write("Fog.")
    assert sweep.once() == [] and "Fog." in said(channel)
