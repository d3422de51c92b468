"""Shared by the tests of deadlines, asks, absences and the home page."""

import re
from datetime import timedelta
from html import unescape

from django.utils import timezone

from pbp import access
from pbp.actions.turns import asking as actions


def later(hours):
    return timezone.now() + timedelta(hours=hours)


def ask(table, *people, text="What do you do?", thread=1, hours=24):
    post = table.gm.write(text, thread)
    actions.ask(table.gm.by, post, [person.seat.number for person in people], hours)
    return post


def awaited(person):
    return sorted(wait.who for wait in access.waits(person.viewer))


def ways_in(person):
    """The links under “Waiting on you” on the home page."""
    listed = re.search(r'id="my-turns".*?</ul>', person.read("/"), re.S)
    return [unescape(each) for each in re.findall(r'href="([^"]+)"', listed[0])]


def awaiting_a_boast(table):
    table.gm.move("call")
    table.player1.move("roll")
    return table
