"""“Send later”, in the reply box."""

from django.http import HttpRequest
from django.utils import dateformat, timezone

from games.refusal import Refusal
from pbp.access import Viewer
from pbp.access.scheduling import scheduled_posts
from pbp.actions.posts import posting
from pbp.actions.scheduling import planning
from pbp.campaigns.models import Event
from pbp.scheduling.models import ScheduledPost
from pbp.threads.models import Thread
from pbp.web.posts import resending
from pbp.web.threads import poll_form
from pbp.web.threads.later_form import LaterForm, plan_from


def is_for_later(request: HttpRequest) -> bool:
    """Whichever button was pressed: a post that was given a time must not go at once."""
    return "schedule" in request.POST or LaterForm(request.POST).filled


def schedule(request: HttpRequest, viewer: Viewer, thread: Thread) -> Event:
    if request.POST.get("move") or "." in request.POST.get("tab", ""):
        raise Refusal(
            f"{planning.NO_DICE} Choose “Just write” to schedule the text alone, "
            "or press “Don’t schedule” to move now."
        )
    if poll_form.is_typed(request.POST):
        raise Refusal("A scheduled post cannot carry a poll. Add it once the post has been sent.")
    prose = posting.read_prose(viewer, request.POST.get("body", ""))
    plan = plan_from(request.POST, viewer.campaign)
    return resending.send_once(
        request, viewer, lambda by: planning.schedule_post(by, thread, prose, plan)
    )


def promise(post: ScheduledPost) -> str:
    when = dateformat.format(timezone.localtime(post.due), "l j F Y \\a\\t H:i")
    return f"It will be sent on {when} ({timezone.get_current_timezone_name()})."


def notice(viewer: Viewer, event: Event) -> str:
    post = scheduled_posts(viewer).filter(key=event.result).defer("source").first()
    return f"Scheduled. {promise(post)}" if post else planning.GONE
