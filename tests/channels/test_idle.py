"""With nothing to send, the senders' work does not grow with the site."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from pbp import sweep
from pbp.campaigns.models import Seat
from pbp.channels import on_site
from pbp.notices.models import AccountMail, Delivery, Mailbox, Notice, Webhook
from pbp.threads.models import Post
from tests.actions.many_campaigns import add_idle_campaigns


@pytest.mark.one_database
def test_idle_senders_make_the_same_queries_for_500_campaigns_as_for_50(db, settings):
    settings.MAIL, loaded = True, []
    now = timezone.now() + timedelta(hours=1)

    def note(sender, **_):
        loaded.append(sender)

    def queries(more):
        add_idle_campaigns(more)
        Notice.objects.update(created=now)  # so that no morning brings the digests due
        soon = now + timedelta(minutes=30)
        # Beside digests that are not due: mail that backs off, a secret post, and an absent player.
        resting = Mailbox.objects.order_by("-pk").values("pk")[:10]
        Mailbox.objects.filter(pk__in=resting).update(mode="once", not_before=soon)
        mails = AccountMail.objects.bulk_create(AccountMail(not_before=soon) for _ in range(more))
        Delivery.objects.bulk_create(Delivery(channel="account_mail", outlet=it.pk) for it in mails)
        Post.objects.update(audience=",g,")
        Webhook.objects.update(sent=0)
        Seat.objects.filter(user__in=resting).update(away=True)
        Notice.objects.filter(seat__away=True).update(created=now - timedelta(days=5))
        post_init.connect(note)
        try:
            with CaptureQueriesContext(connection) as made:
                assert sweep.once(now, [on_site.update_notices, *sweep.SENDERS]) == []
        finally:
            post_init.disconnect(note)
        return len(made)

    assert queries(50) == queries(450)
    assert loaded == []
