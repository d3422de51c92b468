"""Twenty people posting and rolling at once, and what must hold afterwards."""

import json
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import requests

from games.dice import verify
from tests.hosting.sites import Visitor, until

CLIENTS = 20
MOST_EACH = 50
THREAD = "/c/crowd/t/1/?page=last"


def at_once(work, items):
    """Everyone has their form before anyone sends: `work` gives the function that sends."""
    items = list(items)
    barrier = threading.Barrier(len(items))

    def race(send):
        barrier.wait()
        return send()

    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(race, list(pool.map(work, items))))


def rolling_post(visitor):
    """Gives the post's mark, and a function that sends it, as often as it is called."""
    mark, form = f"mark{secrets.token_hex(6)}", visitor.form(THREAD)
    return mark, lambda: form.send(body=f"{mark} [roll=Luck]3d6[/roll]", nonce=mark)


class Crowd:
    def __init__(self, sessions):
        self.sessions = sessions
        self.acknowledged = []
        self.unanswered = []  # each one's visitor, mark and way to send it again

    def _client(self, server, n, posts, stopping, may_die):
        visitor = Visitor(server, self.sessions[f"client{n}"])
        for _ in range(posts):
            if stopping.is_set():
                return
            send = None
            try:
                mark, send = rolling_post(visitor)
                response = send()
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                if not may_die:
                    raise
                self.unanswered += [(visitor, mark, send)] if send else []
                return
            assert response.status_code == 302, response.text
            self.acknowledged.append(mark)

    @contextmanager
    def posting(self, *servers, each=None, may_die=False):
        """Until the block ends, or until each client has sent `each` posts."""
        stopping = threading.Event()
        with ThreadPoolExecutor(CLIENTS) as pool:
            self._clients = [
                pool.submit(
                    self._client, servers[n % len(servers)], n, each or MOST_EACH, stopping, may_die
                )
                for n in range(CLIENTS)
            ]
            try:
                yield
            finally:
                if each is None:
                    stopping.set()
        for client in self._clients:
            client.result()

    def wait_for(self, more):
        enough = len(self.acknowledged) + more
        until(lambda: len(self.acknowledged) >= enough or all(c.done() for c in self._clients))


def sound_log(visitor, slug, **options):
    text = visitor.read(f"/c/{slug}/rolls.json")
    verify.check(text, **options)
    return json.loads(text)["entries"]


def whole_posts(site, server, sessions):
    """The marks of the crowd's posts, each found to have its text, its event and its own roll."""
    entries = sound_log(Visitor(server, sessions["gm"]), "crowd")
    rolled = [json.loads(entry["body"])["nonce"] for entry in entries if entry["kind"] == "roll"]
    crowd = "(SELECT id FROM campaigns_campaign WHERE slug = 'crowd')"
    rows = site.sql(f"""
        SELECT post.seq, post.source, part.text, entry.body, event.result = post.key, thread.length
        FROM threads_post post
        JOIN threads_thread thread ON thread.id = post.thread_id
        LEFT JOIN threads_part part ON part.post_id = post.id
        LEFT JOIN rolls_entry entry ON entry.post_id = post.id
        LEFT JOIN campaigns_event event ON event.id = post.event_id
        WHERE thread.campaign_id = {crowd} AND post.source LIKE 'mark%' ORDER BY post.id
    """)
    marks = [row[1].split()[0] for row in rows]
    for mark, (_, _, text, body, closed, _) in zip(marks, rows, strict=True):
        assert mark in text and mark in body and closed
    length = rows[-1][-1]
    assert [row[0] for row in rows] == list(range(length - len(rows) + 1, length + 1))
    assert marks == rolled
    assert len(set(marks)) == len(marks)
    return set(marks)
