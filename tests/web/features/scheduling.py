from datetime import timedelta

from django.utils import timezone

from pbp.actions.posts import posting
from pbp.actions.scheduling.planning import Plan, schedule_post
from pbp.scheduling.models import ScheduledPost
from tests.web.roles import GMS

WHO = [(GMS, "scheduled-posts edit-scheduled settle-scheduled")]
MARKERS = [("zscheduled", GMS)]


def _schedule(table, text, name=""):
    plan = Plan(timezone.now() + timedelta(days=300), name=name)
    prose = posting.read_prose(table.gm.viewer, text)
    return schedule_post(table.gm.by, table.thread(), prose, plan).result


def furnish(furnished):
    furnished.usual["scheduled"] = _schedule(furnished.table, "Dawn breaks.")


def mark(marked):
    _schedule(marked.table, marked.mark("scheduled"), marked.mark("scheduled-voice"))
    ScheduledPost.objects.update(held=marked.mark("held"))


def plant_unseen(table):
    _schedule(table, "zscheduled, for @player2")


def addresses(table):
    keys = ScheduledPost.objects.values_list("key", flat=True)
    return [table.url("gm/scheduled/"), *(table.url(f"gm/scheduled/{key}/") for key in keys)]
