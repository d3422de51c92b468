"""One named cast for all tests of the site: a GM, a co-GM, two players, a reader, an outsider."""

import json
from functools import cached_property
from html.parser import HTMLParser

from django.test import Client

from games.custom.starting_points import STARTS
from pbp import state
from pbp.accounts.models import User
from pbp.actions.campaigns import configuring as campaigns
from pbp.actions.characters import sheets as characters
from pbp.actions.seats import invitations
from pbp.campaigns.models import Invite
from pbp.demo.player import Player
from pbp.ledger import Submission
from pbp.play.models import Procedure
from pbp.rolls.models import Entry

PASSWORD = "a test password"


class Person(Player):
    """An account, with its own signed-in client. It can `write` and `move` as a Player does."""

    def __init__(self, table, name):
        user = User.objects.filter(username=name).first()
        user = user or User.objects.create_user(name, password=PASSWORD)
        super().__init__(table.slug, user, stepwise=False)
        self.table, self.name = table, name

    @cached_property
    def client(self):
        client = Client()
        client.force_login(self.user)
        return client

    def get(self, path="", **options):
        """A path within the campaign, or from the site's root if it starts with a slash."""
        return self.client.get(self.table.url(path), **options)

    def read(self, path="t/1/?page=last"):
        response = self.get(path, follow=True)
        assert response.status_code == 200
        return response.getvalue().decode()

    def send(self, path, data=None, **options):
        return self.client.post(self.table.url(path), data or {}, **options)

    def form(self, form_id="composer", path="t/1/?page=last"):
        return Form(self, self.read(path), form_id, self.table.url(path))

    def tab(self, key, thread=1):
        """The reply box, open at a move, and about to have that move's button pressed."""
        token = self.token(key, thread)
        return self.form(path=f"t/{thread}/?page=last&move={token}").pressing("send")

    def token(self, key, thread=1, about=None):
        return self.find(key, thread, about=about).token


class Table:
    def __init__(self, game="dare", slug="barrow", design=None, **details):
        """`design` is for the custom game, which otherwise has the 2d6 starting point."""
        self.slug = slug
        self.gm, self.outsider = Person(self, "gm"), Person(self, "outsider")
        self._campaign = campaigns.start(self.gm.user, name=slug.title(), game=game, **details)
        if game == "custom":
            self._campaign.rules = state.stored(design or STARTS["2d6"].design)
            self._campaign.save(update_fields=["rules"])
        self.cogm = self.seat("cogm", "cogm")
        self.player1, self.player2 = self.seat("player1"), self.seat("player2")
        self.reader = self.seat("reader", "reader")
        rulebook = self._campaign.rulebook
        for n, (player, name) in enumerate([(self.player1, "Brisa"), (self.player2, "Zoë O’Hara")]):
            sheets = [pregen.sheet for pregen in rulebook.pregens] or [rulebook.sheet_type()]
            characters.make_character(player.by, name, sheets[n % len(sheets)])

    def seat(self, name, role="player"):
        person = Person(self, name)
        number = invitations.invite(self.gm.by, role, 7).result
        invite = Invite.objects.get(campaign=self._campaign, number=number)
        invitations.accept(Submission(self._campaign), invite, person.user)
        return person

    @property
    def campaign(self):
        return type(self._campaign).objects.get(pk=self._campaign.pk)

    def url(self, path=""):
        return path if path.startswith("/") else f"/c/{self.slug}/{path}"

    def thread(self, number=1):
        return self._campaign.threads.get(number=number)

    def posts(self, thread=1):
        return list(self.thread(thread).posts.order_by("id"))

    def rolls(self):
        """The body of each roll entry."""
        entries = Entry.objects.filter(campaign=self._campaign, kind="roll").order_by("n")
        return [json.loads(entry.body) for entry in entries]

    def open_tests(self):
        return list(Procedure.objects.filter(campaign=self._campaign, open=True).order_by("number"))


class Form(HTMLParser):
    """A form as a browser with no JavaScript would send it."""

    def __init__(self, person, html, form_id, page):
        super().__init__()
        self.person, self.form_id, self.page = person, form_id, page
        self.action, self.data, self._inside, self._field = None, {}, False, None
        self.buttons = {}
        self.feed(html)
        assert self.action, f"no form #{form_id}"

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form" and self.action is None and self.form_id in (None, attrs.get("id")):
            self._inside, self.action = True, attrs.get("action") or self.page
        if not self._inside or "disabled" in attrs:
            return
        if tag == "button":
            self.buttons[attrs.get("id") or attrs.get("value")] = attrs
        elif tag == "input" and "name" in attrs and attrs.get("type") != "file":
            ticks = attrs.get("type") in ("checkbox", "radio")
            if not ticks or "checked" in attrs:
                self.data.setdefault(attrs["name"], []).append(attrs.get("value", "on" * ticks))
        elif tag in ("textarea", "select") and "name" in attrs:
            self._field = (tag, attrs["name"])
            self.data[attrs["name"]] = [""] if tag == "textarea" else []
        elif (
            tag == "option"
            and self._field
            and ("selected" in attrs or not self.data[self._field[1]])
        ):
            self.data[self._field[1]] = [attrs.get("value", "")]

    def handle_data(self, data):
        if self._field and self._field[0] == "textarea":
            self.data[self._field[1]] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        self._inside &= tag != "form"
        if tag in ("textarea", "select"):
            self._field = None

    def __getitem__(self, name):
        return self.data[name][0]

    def pressing(self, button):
        """By its id, or else its value."""
        attrs = self.buttons[button]
        if "name" in attrs:
            self.data.setdefault(attrs["name"], []).append(attrs["value"])
        return self

    def send(self, changes=None, *, htmx=False, **more):
        data = {**self.data, **(changes or {}), **more}
        headers = {"HX-Request": "true"} if htmx else {}
        return self.person.client.post(self.action, data, headers=headers)

    def again(self, response):
        """The same form, as a refusal showed it."""
        return Form(self.person, response.content.decode(), self.form_id, self.page)
