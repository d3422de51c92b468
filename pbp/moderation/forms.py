from collections.abc import Iterable
from typing import Any

from django import forms

from pbp import access, audience
from pbp.access import Viewer
from pbp.campaigns.models import Seat
from pbp.moderation import history
from pbp.pages.forms import LineField, ProseField
from pbp.threads.models import Thread


class NumberChoice(forms.TypedChoiceField):
    """A choice among things that have a number in their campaign."""

    def __init__(self, things: Iterable[Any], blank: str = "", **options: Any) -> None:
        self.things = {str(thing.number): thing for thing in things}
        choices = [(number, str(thing)) for number, thing in self.things.items()]
        super().__init__(
            choices=[("", blank)] * bool(blank) + choices,
            coerce=self.things.__getitem__,
            empty_value=None,
            required=not blank,
            **options,
        )


class ArrangeForm(forms.Form):
    title = LineField(max_length=120)
    kind = forms.ChoiceField(choices=Thread.Kind.choices, widget=forms.RadioSelect)
    pinned = forms.BooleanField(required=False, label="Pinned to the top of the list")
    locked = forms.BooleanField(required=False, label="Locked, so that only GMs can post")
    archived = forms.BooleanField(required=False, label="Archived: folded away, and read-only")


class MoveForm(forms.Form):
    def __init__(self, data: Any, viewer: Viewer, source: Thread) -> None:
        super().__init__(data)
        others = access.threads(viewer).exclude(pk=source.pk).order_by("archived", "number")
        self.targets = [each for each in others if audience.covers(source.audience, each.audience)]
        self.fields["to"] = NumberChoice(
            self.targets,
            label="Move it to",
            help_text="A post never moves to where more people can read it, "
            "so one that goes into a private thread cannot come back.",
        )


class HandForm(forms.Form):
    def __init__(self, data: Any, viewer: Viewer, player: Seat | None) -> None:
        super().__init__(data, initial={"to": player.number if player else ""})
        seats = viewer.campaign.seats.filter(status=Seat.Status.ACTIVE).order_by("number")
        self.fields["to"] = NumberChoice(
            [seat for seat in seats if seat.plays],
            blank="Nobody: the GM plays them",
            label="Played by",
            help_text="The table is told. Any cards in hand go with the character; "
            "old secrets go only if you grant them.",
        )


class ReportForm(forms.Form):
    body = ProseField(max_length=2000, label="What is wrong?")
    for_host = forms.BooleanField(
        required=False, label="This concerns a GM: send it to the site’s host instead"
    )


class JoinForm(forms.Form):
    body = ProseField(
        max_length=2000,
        required=False,
        label="A note to the GM",
        help_text="Say how often you can post, and what you would like to play.",
    )


class LogFilter(forms.Form):
    kind = forms.ChoiceField(
        choices=[("", "Everything"), *((key, kind[0]) for key, kind in history.KINDS.items())],
        required=False,
        label="Show",
    )

    def __init__(self, data: Any, viewer: Viewer) -> None:
        super().__init__(data)
        seats, characters = viewer.campaign.seats.all(), access.characters(viewer)
        self.fields["who"] = NumberChoice(seats.order_by("number"), "Anyone", label="By")
        self.fields["character"] = NumberChoice(
            characters.order_by("npc", "name"), "Any or none", label="Sheet"
        )
