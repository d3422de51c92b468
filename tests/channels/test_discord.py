from datetime import timedelta

import pytest
from django.utils import timezone

from pbp import settings as defaults
from pbp import sweep
from pbp.actions.threads import starting as threads
from pbp.campaigns.models import Change, Event
from pbp.channels import discord
from tests.channels import servers


@pytest.fixture
def channel(settings, table):
    table.gm.write("Before the webhook.")
    with servers.webhook(settings) as channel:
        connect(table, f" {channel.address}\n")
        yield channel


def connect(table, address):
    assert table.gm.form("discord", "gm/discord/").send(address=address).status_code == 302


def swept(seconds=0):
    assert sweep.once(timezone.now() + timedelta(seconds=seconds)) == []


def said(channel):
    return "\n".join(message["content"] for message in channel.messages)


def test_it_tells_a_test_once_and_none_of_its_steps(settings, new_table, loaded_dice):
    table = new_table("torchbearer")
    with servers.webhook(settings) as channel:
        connect(table, channel.address)
        table.gm.move("call", who=1, skill="Health", ob=9, hidden=True)
        loaded_dice(6, 1, 1)  # something to re-roll, or the test would not wait
        table.player1.move("roll", text="I leap. " * 100)
        table.player1.move("stand")
        swept()
    assert said(channel).count("Health, hidden Ob — fails.") == 1
    assert "keeps the roll" not in said(channel) and "Ob 9" not in said(channel)


def test_it_says_only_what_the_whole_table_may_see(table, channel):
    threads.start_thread(table.gm.by, "MARKER cellar", "scene", who=",3,g,")
    table.gm.write("MARKER", thread=3)
    table.gm.write("[gm]MARKER[/gm]")
    table.gm.write("Fog rises [private=Brisa]MARKER[/private] ||MARKER||")
    table.gm.move("call")
    swept()
    swept(60)
    assert channel.paths == ["/api/v10/webhooks/12/hush-token?wait=true"]
    assert "Fog rises" in said(channel) and said(channel).endswith("Waiting on: Brisa")
    assert "MARKER" not in said(channel) and "Before" not in said(channel)


def test_users_text_neither_pings_nor_formats(table, channel):
    table.gm.write("@everyone <@123> `**loud** [a](https://example.org)`", name="@here")
    swept()
    assert channel.messages[0]["allowed_mentions"] == {"parse": []}
    for raw in ("@everyone", "@here", "<@123>", "**loud**", "[a](", "https://example"):
        assert raw not in said(channel)
    assert "everyone" in said(channel) and "loud" in said(channel)


def test_a_flood_goes_in_order_in_messages_that_fit_with_a_gap_between(table, channel):
    for n in range(12):
        table.gm.write(f"No{n}. " + "🎲" * 900, name="🎲" * 80)
    now = timezone.now()
    for seconds in (0, 1.9):
        sweep.once(now + timedelta(seconds=seconds))
    assert len(channel.messages) == 1
    for turn in range(1, 7):
        swept(turn * 10)
    assert all(len(each["content"].encode("utf-16-le")) <= 4000 for each in channel.messages)
    assert [word for word in said(channel).split() if word.startswith("No")] == [
        f"No{n}." for n in range(12)
    ]


@pytest.mark.parametrize(
    "answer",
    [
        (429, {"Retry-After": "45"}),
        (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "45.5"}),
        (500, {}),
        (None, {}),
        (307, {"Location": "/elsewhere"}),
    ],
)
def test_it_waits_when_told_to_or_turned_away_and_loses_nothing(table, channel, answer):
    channel.answers.append(answer)
    table.gm.write("Fog.")
    swept()
    table.gm.write("Rain.")
    swept(30)
    assert len(channel.paths) == 1
    swept(70)
    assert said(channel).count("Fog.") == said(channel).count("Rain.") == 1
    assert "/elsewhere" not in channel.paths


@pytest.mark.parametrize("limit", ["told by Discord", "requests a second"])
def test_the_hosts_own_limit_holds_back_every_campaign(
    table, new_table, channel, monkeypatch, limit
):
    other = new_table(slug="keep")
    connect(other, channel.address)
    if limit == "told by Discord":
        channel.answers.append((429, {"Retry-After": "45", "X-RateLimit-Global": "true"}))
    else:
        monkeypatch.setattr(discord, "MOST_A_SWEEP", 1)
    table.gm.write("Fog.")
    other.gm.write("Rain.")
    swept()
    assert len(channel.paths) == 1
    swept(50)
    assert "Fog." in said(channel) and "Rain." in said(channel)


@pytest.mark.parametrize(("status", "code"), [(404, 10015), (401, 50027)])
def test_a_deleted_webhook_is_left_alone_and_its_replacement_catches_up(
    table, channel, status, code
):
    channel.answers.append((status, {}, {"code": code}))
    table.gm.write("Fog.")
    swept()
    swept(9000)
    assert len(channel.paths) == 1
    assert "no longer knows this webhook" in table.gm.read("gm/discord/")
    assert "Posts to Discord have stopped" in table.gm.read("/notices/")
    connect(table, channel.address + "2")
    swept()
    assert "Fog." in said(channel)


def test_nothing_is_sent_after_disconnecting(table, channel):
    table.gm.send("gm/discord/disconnect/")
    table.gm.write("Fog.")
    swept()
    assert channel.paths == []


def test_nothing_is_sent_to_an_address_that_the_host_no_longer_allows(table, channel, settings):
    settings.WEBHOOK_PREFIXES = []
    table.gm.write("Fog.")
    swept()
    assert channel.paths == []


def test_the_address_stays_out_of_pages_events_and_logs(table, channel, caplog):
    channel.answers.append((None, {}))
    table.gm.write("Fog.")
    swept()
    page = table.gm.read("gm/discord/")
    assert "could not be reached" in page
    assert "hush-token" not in f"{page}{caplog.text}"
    assert "hush-token" not in str([*Event.objects.values(), *Change.objects.values()])


def test_another_address_is_refused_with_the_reason(table, channel):
    elsewhere = channel.address.replace("/api/", "/other/")
    refusal = table.gm.form("discord", "gm/discord/").send(address=elsewhere)
    assert refusal.status_code == 422 and "not a Discord webhook address" in refusal.text


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        ("https://discord.com/api/webhooks/12/a-B_c", True),
        ("https://discordapp.com/api/webhooks/12/a?thread_id=5", True),
        ("https://discord.com/api/v10/webhooks/12/a", True),
        ("https://ptb.discord.com/api/v9/webhooks/12/a/?wait=true&thread_id=5", True),
        ("https://discord.com/api/vx/webhooks/12/a", False),
        ("https://discord.com/api/v10/webhooks/12/a?thread_id=x", False),
        ("https://discord.com/api/webhooks/12/api/v10/webhooks/12/a", False),
        ("http://discord.com/api/webhooks/12/a", False),
        ("https://discord.com.example.org/api/webhooks/12/a", False),
        ("https://discord.com@example.org/api/webhooks/12/a", False),
        ("https://discord.com/api/webhooks/../users/a", False),
        ("https://discord.com/api/webhooks/12/a\n", False),
    ],
)
def test_by_default_only_discords_own_addresses_pass(settings, address, allowed):
    """Text alone: nothing is stored or sent."""
    settings.WEBHOOK_PREFIXES = defaults.WEBHOOK_PREFIXES
    assert discord.allowed(address) == allowed
