"""A GM hides a page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from pbp.access import Viewer
from pbp.access.notebook import kept_pages
from pbp.actions.pages.removing import hide_page
from pbp.web import guards, responses
from pbp.web.posts.forms import HideForm
from pbp.web.submissions import act_on_form, posted, submission


@guards.for_gms
def hide(request: HttpRequest, viewer: Viewer, page: str) -> HttpResponse:
    found = get_object_or_404(kept_pages(viewer), key=page)
    form, by = HideForm(posted(request)), submission(request, viewer)
    form.fields["reason"].help_text = "Its author sees this."
    if act_on_form(form, lambda: hide_page(by, found, form.cleaned_data["reason"])):
        return redirect(found.url)
    context = {"page": found, "form": form}
    return responses.show(request, "notebook/hide.jinja", context, refused=form.is_bound)
