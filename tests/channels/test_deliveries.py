"""Every channel's deliveries share a table, and nothing else."""

from datetime import timedelta

from django.utils import timezone

from pbp import sweep
from pbp.actions.notices.webhooks import connect_discord
from pbp.channels import on_site
from pbp.notices.models import Delivery, Notice
from tests.channels import servers


def swept(minutes=0):
    assert sweep.once(timezone.now() + timedelta(minutes=minutes)) == []


def test_an_outage_of_discord_delays_no_mail_and_loses_nothing(table, settings):
    servers.give_address(table.player1)
    with servers.smtp(settings) as postbox, servers.webhook(settings) as channel:
        connect_discord(table.gm.by, channel.address)
        channel.answers.append((503, {}))
        table.gm.write("Fog rises.")
        swept()
        assert "Fog rises." in postbox.text("player1")
        assert list(Delivery.objects.values_list("channel", flat=True)) == ["discord"]
        swept(2)
    assert "Fog rises." in channel.messages[0]["content"] and len(channel.paths) == 2
    assert len(postbox.mail) == 1 and not Delivery.objects.exists()


def test_what_the_first_release_left_queued_is_sent_once(table, settings):
    """It had only `Notice.to_mail` and `Webhook.sent`, and a program may still set those."""
    servers.give_address(table.player1)
    with servers.smtp(settings) as postbox, servers.webhook(settings) as channel:
        connect_discord(table.gm.by, channel.address)
        table.gm.write("Fog rises.")
        on_site.update_notices(timezone.now())
        told = {"kind": "told", "text": "Do come", "created": timezone.now(), "to_mail": True}
        Notice.objects.create(seat=table.player1.seat, **told)
        assert not Delivery.objects.exists()
        swept()
        swept(5)
    assert (len(postbox.mail), len(channel.messages)) == (1, 1)
    assert "Fog rises." in postbox.text("player1") and "Do come" in postbox.text("player1")
    assert not Notice.objects.filter(to_mail=True).exists()


def test_a_delivery_whose_notice_or_outlet_has_gone_is_cleared_away(table, settings):
    with servers.smtp(settings) as postbox:
        table.gm.write("Fog rises.")
        swept()
        outlets = [("mail", table.player1.user.pk), ("mail", 10**6), ("discord", 10**6)]
        for channel, outlet in outlets:
            Delivery.objects.create(channel=channel, outlet=outlet, notice_id=10**6)
        swept(1)
    assert postbox.mail == [] and not Delivery.objects.exists()
