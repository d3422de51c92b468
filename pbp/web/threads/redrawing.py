"""Answering a button that is inside a post."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from pbp import links
from pbp.access import Viewer
from pbp.campaigns.models import Event
from pbp.queries import folds, portions
from pbp.queries.scene import Scene
from pbp.threads.models import Post, page_of
from pbp.web import responses
from pbp.web.submissions import act_on_button


def act_in_post(
    request: HttpRequest, viewer: Viewer, post: Post, act: Callable[[], Event]
) -> HttpResponse:
    """For htmx, with the post's block: the page's own refresh reaches only its last ones."""
    answer = act_on_button(request, act, links.to("post", viewer.campaign.slug, post.key))
    if answer.status_code != 200:
        return answer
    scene = Scene(viewer.campaign, post.thread)
    shows = portions.on_page(
        viewer, post.thread, scene.cast, page_of(post.seq), lambda each: each.id == post.pk
    )
    blocks = [each for each in folds.blocks(viewer, scene, shows.posts) if each.holds(post.key)]
    return responses.changed(responses.show(request, "threads/_redrawn.jinja", {"blocks": blocks}))
