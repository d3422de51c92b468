"""The scenes of the demo that release 0.1 stored, measured on a phone."""

import pytest

from tests.browser.conftest import PHONE, browser_type_launch_args  # noqa: F401
from tests.hosting.sites import Visitor

pytestmark = pytest.mark.one_database

POSTS_AS_RELEASED = {"torchbearer": 3435, "torg": 2475}  # pixels, on the last page
BOOKKEEPING = ("torg 0", "torg 1", "Ob 0", "Ob0", "4D", "keeps the roll", "is settled")
MEASURES = """async () => {
    await document.fonts.ready;
    const last = [...document.querySelectorAll("#posts > *")].at(-1).getBoundingClientRect();
    return {
        gap: document.getElementById("body").getBoundingClientRect().bottom - last.bottom,
        posts: document.getElementById("posts").offsetHeight,
    };
}"""


def test_one_text_box_follows_the_last_post_closely(old_site, browser):
    site = old_site
    # As on the day that it was stored: no deadline has passed.
    site.sql("UPDATE play_procedure SET deadline = '2100-01-01 00:00:00'")
    server = site.serve()
    for name in ("player1", "player2", "player3", "gm"):
        visitor = Visitor(server)
        visitor.form("/accounts/login/", None).send(login=name, password="demo-password")
        session = {"name": "sessionid", "value": visitor.http.cookies["sessionid"]}
        with browser.new_context(viewport=PHONE) as context:
            context.add_cookies([{**session, "url": server.url}])
            page = context.new_page()
            for game, released in POSTS_AS_RELEASED.items():
                page.goto(f"{server.url}/c/{game}/t/1/?page=last")
                found = page.evaluate(MEASURES)
                assert found["gap"] <= 700 and found["posts"] <= 0.7 * released, (name, game)
                assert page.locator("textarea:visible").count() == 1
                story = page.locator("#posts").inner_text()
                assert not [words for words in BOOKKEEPING if words in story]
