"""Adding a poll to a post that was sent, voting, and closing or withdrawing a poll."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from pbp import access, links
from pbp.access import Viewer
from pbp.access.post_polls import may_add, may_close, post_polls
from pbp.actions.post_polls import adding, closing, voting
from pbp.polls.models import PostPoll
from pbp.web import guards, responses
from pbp.web.lookups import post_or_404
from pbp.web.submissions import act_on_buttons, act_on_form, posted, submission
from pbp.web.threads.poll_form import PostPollForm, as_typed
from pbp.web.threads.redrawing import act_in_post


def _post_poll(viewer: Viewer, key: str) -> PostPoll:
    return get_object_or_404(post_polls(viewer).select_related("post__thread"), key=key)


@guards.for_players
@require_safe
def fields(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """For the reply box."""
    if not responses.is_htmx(request):
        return redirect(viewer.campaign)
    typed = as_typed(request.GET, viewer.campaign)
    return responses.show(request, "polls/_in_box.jinja", {"typed": typed})


@guards.for_players
def add(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = post_or_404(viewer, key)
    if not access.is_author(viewer, post) or not (request.POST or may_add(viewer, post)):
        raise Http404
    form, by = PostPollForm(posted(request)), submission(request, viewer)
    if act_on_form(form, lambda: adding.add_poll(by, post, **form.cleaned_data)):
        return redirect("post", viewer.campaign.slug, post.key)
    context = {"post": post, "form": form, "typed": as_typed(request.POST, viewer.campaign)}
    return responses.show(request, "polls/add.jinja", context, refused=form.is_bound)


@guards.for_players
@require_POST
def vote(request: HttpRequest, viewer: Viewer, post_poll: str, option: int) -> HttpResponse:
    found, by = _post_poll(viewer, post_poll), submission(request, viewer)
    return act_in_post(request, viewer, found.post, lambda: voting.vote(by, found.key, option))


@guards.for_players
def close(request: HttpRequest, viewer: Viewer, post_poll: str) -> HttpResponse:
    found = _post_poll(viewer, post_poll)
    if not may_close(viewer, found):
        raise Http404
    back = links.to("post", viewer.campaign.slug, found.post.key)
    if request.method == "POST":
        by = submission(request, viewer)
        buttons = {
            "close": lambda: closing.close_poll(by, found.key),
            "withdraw": lambda: closing.withdraw_poll(by, found.key),
        }
        return act_on_buttons(request, buttons, back)
    if not found.open:
        return redirect(back)
    context = {"post_poll": found, "voted": found.votes.count(), "back": back}
    return responses.show(request, "polls/close.jinja", context)
