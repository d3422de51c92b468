"""A GM's pages for pinning a map to a scene, and for changing or deleting one."""

import hashlib
from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.refusal import Refusal
from pbp import links
from pbp.access import Viewer
from pbp.actions.maps import showing, uploading
from pbp.campaigns.models import Event
from pbp.ledger import Submission
from pbp.queries import maps
from pbp.web import guards, responses
from pbp.web.lookups import thread_or_404
from pbp.web.maps.forms import ChangeForm, UploadForm
from pbp.web.maps.views import map_or_404
from pbp.web.submissions import act_on_buttons, act_on_form, posted, saying, submission


def _with_file(by: Submission, data: bytes) -> Submission:
    """The same form with another file is no repeat."""
    return replace(by, once=by.once and hashlib.sha256(by.once.encode() + data).hexdigest())


@guards.for_gms
def pin(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    thread, by = thread_or_404(viewer, number), submission(request, viewer)
    its_map = links.to("scene-map", viewer.campaign.slug, number)

    def pin_chosen() -> Event:
        keyed = {each.key: each for each in maps.with_pictures(viewer).defer("covers")}
        if chosen := keyed.get(request.POST.get("map", "")):
            return showing.pin_map(by, thread, chosen)
        raise Refusal("That map has been deleted.")

    def upload() -> Event:
        data, name = form.picture(), form.cleaned_data["name"]
        return uploading.upload(_with_file(by, data), thread, name or "The map", data)

    if "do" in request.POST:
        buttons = {"pin": pin_chosen, "unpin": lambda: showing.pin_map(by, thread, None)}
        return act_on_buttons(request, buttons, its_map)
    form = UploadForm(posted(request), request.FILES or None)
    if act_on_form(form, upload):
        return redirect(its_map)
    context = {
        "form": form,
        "thread": thread,
        "pinned": maps.pinned_to(viewer, thread),
        "maps": maps.with_pictures(viewer).defer("covers", "earlier_covers").order_by("-pk"),
    }
    return responses.show(request, "maps/pin.jinja", context, refused=form.is_bound)


@guards.for_gms
def change(request: HttpRequest, viewer: Viewer, map: str) -> HttpResponse:
    found, by = map_or_404(viewer, map), submission(request, viewer)
    back = responses.back_to(request, viewer, found.url)
    if request.POST.get("do") == "delete":
        deleted = f"The map “{found.name}” is deleted."
        deleting = {"delete": saying(request, deleted, lambda: showing.delete_map(by, found))}
        return act_on_buttons(request, deleting, viewer.campaign.url)
    if "do" in request.POST:
        buttons = {
            "show": lambda: showing.show_map(by, found),
            "hide": lambda: showing.show_map(by, found, False),
        }
        return act_on_buttons(request, buttons, back)
    form = ChangeForm(posted(request), request.FILES or None, found)

    def save() -> Event:
        if data := form.picture():
            uploading.replace_picture(_with_file(by, data), found, data)
        return showing.rename_map(by, found, form.cleaned_data["name"] or found.name)

    if act_on_form(form, save):
        return redirect(back)
    context = {"form": form, "map": found, "back": back}
    return responses.show(request, "maps/change.jinja", context, refused=form.is_bound)
