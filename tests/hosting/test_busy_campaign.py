"""A campaign at its limits, on a real server with little memory."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from tests.hosting.crowds import rolling_post
from tests.hosting.sites import Visitor

pytestmark = pytest.mark.one_database

HOME = "/c/possibility/"


def test_others_post_while_a_full_campaign_takes_its_last_of_each_and_refuses_the_next(site):
    site.run(module="tests.hosting.make_busy")
    server = site.serve(memory=500)
    gm, other = (Visitor(server, site.sessions[name]) for name in ("gm", "client0"))

    numbers = count()

    def call():
        path = f"{HOME}t/1/?page=last&move=0.call.0.0"
        answers = {"f-who": "1", "f-skill": "Perception", "f-difficulty": "8"}
        return gm.form(path).pressing("send").send(answers, body="Kept words")

    def start():
        return gm.form(f"{HOME}t/new/", None).send(title="Kept words")

    def add():
        form = gm.form(f"{HOME}characters/new/npc/", "add-new")
        return form.send(name=f"Kept words {next(numbers)}", number="8")

    def fill():
        return {
            limit: (send(), send())
            for limit, send in [
                ("200 open tests", call),
                ("1,000 threads", start),
                ("2,000 characters", add),
            ]
        }

    with ThreadPoolExecutor() as pool:
        filling, marks = pool.submit(fill), []
        while len(marks) < 20 and not (marks and filling.done()):
            mark, send = rolling_post(other)
            assert send().status_code == 302
            marks.append(mark)
    for limit, (last, over) in filling.result().items():
        assert last.status_code == 302, limit
        assert limit in over.text and "Kept words" in over.text
    posted = " ".join(site.column("SELECT source FROM threads_post"))
    assert all(mark in posted for mark in marks)
    assert "Traceback" not in server.log
