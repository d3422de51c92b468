"""Mail on a real server."""

import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from tests.channels import servers
from tests.hosting.sites import Visitor, finished, until

NEW = "another long password"


def test_resets_wait_on_no_mail_server_and_are_sent_once_by_waking_or_a_tick(prepared, new_site):
    site, names = new_site(like=prepared), ["ash", "elm", "oak", "yew"]

    def ask_reset(name):
        form = Visitor(server).form("/accounts/password/reset/", None)
        return form.send(email=f"{name}@example.org").status_code

    with servers.mail_server() as postbox:
        site.env["EMAIL_URL"] = f"smtp://127.0.0.1:{postbox.port}"
        site.env["PBP_MAIL_FROM"] = "Dragons, Inc. <pbp@example.org>"
        server = site.serve(module="tests.hosting.rare_sweeps", memory=500)
        for name in names:
            form = Visitor(server).form("/accounts/signup/", None)
            joined = form.send(username=name, password1=NEW[::-1], email=f"{name}@example.org")
            assert joined.status_code == 302
        until(lambda: len(postbox.mail) == 4 and not site.sql("SELECT 1 FROM notices_accountmail"))
        assert postbox.mail[0]["From"] == '"Dragons, Inc." <pbp@example.org>'

        # The mail server falls silent, and four people ask for mail at once.
        postbox.mail.clear()
        postbox.recipients.clear()
        postbox.stalled.update(f"{name}@example.org" for name in names)
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(ask_reset, names)) == [302] * 4
        until(lambda: postbox.recipients)
        assert Visitor(server).read("/healthz").strip() == "ok"
        assert server.stop() == 0 and not postbox.mail
        assert len(site.sql("SELECT 1 FROM notices_accountmail")) == 4

        postbox.stalled.clear()
        site.sql("UPDATE notices_accountmail SET not_before = created")  # the leases run out
        for ticking in [site.start("tick"), site.start("tick")]:
            finished(ticking)
    assert [len(postbox.to(name)) for name in names] == [1] * 4
    assert not site.sql("SELECT 1 FROM notices_accountmail")
    key = re.search(r"/key/(\S+)/", postbox.text("ash"))[1]
    assert key not in server.log


def test_a_silent_mail_server_keeps_no_post_from_discord_under_a_tick(site):
    with servers.mail_server() as postbox, servers.webhook(SimpleNamespace()) as channel:
        site.env["EMAIL_URL"] = f"smtp://127.0.0.1:{postbox.port}"
        site.env["PBP_WEBHOOK_PREFIXES"] = channel.address.rpartition("12/")[0]
        site.sql(f"UPDATE notices_webhook SET address = '{channel.address}', stopped = FALSE")
        site.sql(
            'INSERT INTO account_emailaddress (email, verified, "primary", user_id) '
            "SELECT 'wren@example.org', TRUE, TRUE, id "
            "FROM accounts_user WHERE username = 'player1'"
        )
        postbox.stalled.add("wren@example.org")
        ticking = site.start("tick")
        until(lambda: postbox.recipients and channel.messages)
        assert ticking.poll() is None and not postbox.mail
        postbox.stalled.clear()
        finished(ticking)
    assert len(postbox.mail) == 1
