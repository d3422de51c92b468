"""An account's limits, just under and just over, on a real server with little memory."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.hosting.sites import Visitor, until
from tests.web.routes import png

FIXTURES = Path(__file__).parent / "fixtures"
MB = 1024 * 1024
TALK = "/c/torchbearer/t/2/?page=last"


def stored(site, name, kind="%"):
    return site.column(
        "SELECT COALESCE(SUM(bytes), 0) FROM limits_by_seat JOIN campaigns_seat s ON s.id = owner "
        f"JOIN accounts_user u ON u.id = s.user_id WHERE username = '{name}' AND kind LIKE '{kind}'"
    )[0]


def sent(visitor, path, data=(), **options):
    token = {"csrfmiddlewaretoken": visitor.http.cookies["csrftoken"]}
    return visitor.post(path, token | dict(data), **options)


def upload(visitor):
    return sent(visitor, "/c/torg/i/new/", files={"image": png()})


def has_posted(site, times):
    """Put in place, so that a slow machine is still within the minute."""
    site.sql("DELETE FROM limits_window")
    site.sql(
        f"INSERT INTO limits_window (user_id, rate, times) SELECT id, 'posts', "
        f"'{json.dumps([time.time()] * times)}' FROM accounts_user WHERE username = 'player1'"
    )


def sixty_a_minute(site, player):
    form = player.form(TALK)
    has_posted(site, 57)
    key = form.send(body="The 58th").headers["Location"].rpartition("#p-")[2]
    edit = f"/c/torchbearer/p/{key}/edit/"
    assert player.form(edit, None).send(body="The 59th").status_code == 302
    assert upload(player).status_code == 200
    assert "60 posts a minute" in upload(player).text
    for form in (player.form(TALK), player.form(edit, None)):
        refused = form.send(body="The 61st")
        assert "60 posts a minute" in refused.text and form.again(refused)["body"] == "The 61st"


def the_last_one_from_four_campaigns_at_once(site, player):
    slugs = ("torchbearer", "torg", "trait", "possibility")
    forms = [player.form(f"/c/{slug}/t/2/?page=last") for slug in slugs]
    has_posted(site, 59)
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda form: form.send(body="Me first").status_code, forms)
    assert sorted(answers) == [302, 422, 422, 422]


def twenty_campaigns(stranger):
    form = stranger.form("/new/", None)
    answers = [form.send(name=f"Game {n}", game="torchbearer") for n in range(21)]
    assert [each.status_code for each in answers] == [302] * 20 + [422]
    assert "20 new campaigns a day" in answers[-1].text and "Game 20" in answers[-1].text


def the_quota(site, player):
    def autosave(number, size):
        draft = {"place": f"t/{number}/x", "body": "x" * size, "base": 0, "writer": "a", "count": 1}
        return sent(player, "/c/torg/draft/", draft)

    assert player.form(TALK).send(body="word " * 19_000).status_code == 302
    whole, rest = divmod(MB - int(stored(site, "player2")), 200_000)
    for number in range(whole):
        assert autosave(number, 200_000).status_code == 200
    assert "quota is 1 MB" in autosave(whole, rest + 1).text
    assert autosave(whole, rest).status_code == 200 and stored(site, "player2") == MB
    form = player.form(TALK)
    refused = form.send(body="One more")
    assert "quota is 1 MB" in refused.text and form.again(refused)["body"] == "One more"
    assert "quota is 1 MB" in upload(player).text
    sent(player, "/c/torg/drafts/", {"place": "t/0/x", "version": 1})
    assert form.again(refused).send().status_code == 302


def an_import_counts_once_its_seat_is_claimed(site, heir):
    said = site.run("import", FIXTURES / "export-0.1.0.zip")
    site.run("tick")
    assert stored(site, "admin") == 0
    link = re.search(r"gm \(\w+\): http://[^/]+(/invite/\w+/)", said)[1]
    assert heir.form(link, None).send().status_code == 302
    assert stored(site, "admin", "posts") > 10_000 and stored(site, "admin", "uploads") > 0


def test_each_limit_holds_just_under_and_just_over(site):
    server = site.serve(memory=500, PBP_RATE_LIMITS="on", PBP_QUOTA_MB="1")
    people = {name: Visitor(server, session) for name, session in site.sessions.items()}
    sixty_a_minute(site, people["player1"])
    the_last_one_from_four_campaigns_at_once(site, people["player1"])
    twenty_campaigns(people["outsider"])
    the_quota(site, people["player2"])
    an_import_counts_once_its_seat_is_claimed(site, people["admin"])
    assert "Traceback" not in server.log


@pytest.mark.one_database
def test_a_bad_quota_is_refused_by_name(new_site):
    sentence = new_site().refused("serve", "--port", 0, PBP_QUOTA_MB="1 GB")
    assert "PBP_QUOTA_MB must be a whole number" in sentence


def test_a_site_from_the_first_release_is_counted_and_so_is_one_whose_upgrade_was_cut_short(
    old_site,
):
    site = old_site
    posts = stored(site, "gm", "posts")
    assert posts > 10_000
    trigger = "limits_count_threads_part_insert"
    site.sql(f"DROP FUNCTION {trigger} CASCADE" if site.database else f"DROP TRIGGER {trigger}")
    site.sql("DELETE FROM limits_by_seat")
    site.serve()
    until(lambda: not site.sql("SELECT 1 FROM writing_image WHERE size IS NULL"))
    files = sum(each.stat().st_size for each in (site.folder / "uploads").rglob("*.webp"))
    assert stored(site, "gm", "posts") == posts
    assert site.column("SELECT SUM(bytes) FROM limits_by_seat WHERE kind = 'uploads'") == [files]
