from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import access
from pbp.access import Viewer
from pbp.web import guards, responses
from pbp.web.not_now import not_now
from pbp.web.story.book import Book, Choice
from pbp.web.story.epub import Epub
from pbp.web.story.page import Page

BOOKS: dict[str, type[Book]] = {"html": Page, "epub": Epub}


class StoryForm(forms.Form):
    """Its initial choices give only what the whole table saw."""

    mechanics = forms.BooleanField(required=False, initial=True, label="Mechanics and dice")
    ooc = forms.BooleanField(required=False, initial=True, label="Out-of-character asides")
    recaps = forms.BooleanField(required=False, initial=True, label="The sessions’ recaps")
    secrets = forms.BooleanField(
        required=False,
        label="The secrets that you can see",
        help_text="Whoever you give the file to can read them.",
    )
    format = forms.ChoiceField(
        choices=[("html", "One web page, to read offline"), ("epub", "An EPUB, for an e-reader")],
        initial="html",
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, viewer: Viewer) -> None:
        super().__init__(data)
        readable = access.threads(viewer).select_related("party").order_by("kind", "number")
        threads = {str(t.number): t for t in readable}
        self.fields["threads"] = forms.TypedMultipleChoiceField(
            choices=[(n, f"{t} (private)" if t.audience else t.title) for n, t in threads.items()],
            initial=[number for number, thread in threads.items() if not thread.audience],
            coerce=threads.__getitem__,
            widget=forms.CheckboxSelectMultiple,
            label="Threads",
            error_messages={"required": "Choose at least one thread."},
        )


@guards.for_seats
@require_safe
def story(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    form = StoryForm(request.GET if "format" in request.GET else None, viewer)
    if not form.is_valid():
        return responses.show(request, "story/choose.jinja", {"form": form}, refused=form.is_bound)
    kind = BOOKS[form.cleaned_data.pop("format")]
    site = request.build_absolute_uri("/").rstrip("/")
    book = kind(viewer, Choice(**form.cleaned_data), site, timezone.get_current_timezone())
    try:
        book.begin()
    except Refusal as refusal:
        return not_now(request, refusal)
    saved_as = content_disposition_header(True, f"{viewer.campaign.slug}.{kind.extension}")
    return StreamingHttpResponse(
        book, content_type=kind.content_type, headers={"Content-Disposition": saved_as}
    )
