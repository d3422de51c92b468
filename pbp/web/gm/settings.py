"""The campaign's settings, rules and status."""

from functools import partial

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from games.core import Place
from pbp.access import Viewer
from pbp.actions.campaigns import configuring, pausing
from pbp.actions.posts import images, pictures
from pbp.campaigns.models import Campaign, Event
from pbp.ledger import Submission
from pbp.queries.scene import Scene, main_thread
from pbp.web import guards, responses
from pbp.web.gm.forms import SettingsForm
from pbp.web.play import display
from pbp.web.submissions import act_on_buttons, act_on_form, posted, submission


@guards.for_gms
def settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    initial = model_to_dict(campaign) | {"colour": campaign.colour_shown}
    form = SettingsForm(posted(request), request.FILES or None, initial=initial)

    def save() -> Event:
        # First, so that a picture that is refused leaves everything as it was.
        if file := form.cleaned_data["image"]:
            # No token against repeats: it cannot tell one file from another.
            by = Submission(campaign, viewer.seat)
            images.upload_campaign_picture(by, file.read(pictures.MAX_BYTES + 1))
        return configuring.configure(submission(request, viewer), form.details())

    if act_on_form(form, save):
        messages.success(request, "The campaign’s settings are saved.")
        return redirect(campaign)
    return responses.unchanged(request, viewer) or responses.show(
        request,
        "gm/settings.jinja",
        {"form": form},
        partial="gm/_status.jinja",
        refused=form.is_bound,
    )


@guards.for_gms
@require_safe
def rules(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if viewer.campaign.rulebook.designer:
        return redirect("design", viewer.campaign.slug)
    if answer := responses.unchanged(request, viewer):
        return answer
    scene = Scene(viewer.campaign, main_thread(viewer.campaign))
    context = {"buttons": display.SceneDisplay(viewer, scene, request.path).buttons(Place.SETTINGS)}
    return responses.show(request, "gm/rules.jinja", context, partial="gm/_rules.jinja")


@guards.for_gms
@require_POST
def status(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    change = partial(pausing.set_status, submission(request, viewer))
    buttons = {each: partial(change, each) for each in Campaign.Status.values}
    return act_on_buttons(request, buttons, viewer.campaign.url)
