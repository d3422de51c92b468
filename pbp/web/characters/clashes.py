"""Showing a sheet's form again after someone else has changed what it was changing."""

from __future__ import annotations

from django.http import QueryDict

from games.carrying_over import CarriedOver
from games.fields import Answers
from games.refusal import BadFields, Refusal
from games.rows import in_words
from pbp.web.play.forms import PREFIX


def as_sent(answers: Answers) -> QueryDict:
    sent = QueryDict(mutable=True)
    for name, given in answers.items():
        sent.setlist(PREFIX + name, list(given))
    return sent


def clash(message: str, carried: CarriedOver, typed: Answers, now: Answers) -> Refusal:
    """Both sides' text stays in sight: one in its field, and the other under it."""
    if carried.stranded:
        lost = "; ".join(in_words(typed[name]) for name in carried.stranded)
        message += f" This no longer has a place in it: {lost}."
    notes = {name: f"Meanwhile it became: {in_words(now[name])}" for name in carried.clashes}
    return BadFields({"": message, **notes})
