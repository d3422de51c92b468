from datetime import timedelta

from django.db import migrations
from django.utils import timezone


def first_heartbeat(apps, schema_editor):
    """Earlier releases kept none. A deadline that no sweep dealt with shows that one was down."""
    last = apps.get_model("campaigns", "Event").objects.order_by("pk").last()
    if last is None:
        return
    now = timezone.now()
    late = {"campaign__status": "active", "deadline__lt": now - timedelta(minutes=7)}
    steps = apps.get_model("play", "Procedure").objects.filter(open=True, overdue=False, **late)
    asks = apps.get_model("play", "Wait").objects.filter(
        post__isnull=False, deadline__gt=last.at, **late
    )
    apps.get_model("upkeep", "Heartbeat").objects.create(
        pk=1, at=last.at if steps.exists() or asks.exists() else now, last_event=last.pk
    )


class Migration(migrations.Migration):
    dependencies = [
        ("upkeep", "0001_initial"),
        ("campaigns", "0003_colour_and_picture"),
        ("play", "0002_tallies"),
    ]
    operations = [migrations.RunPython(first_heartbeat, migrations.RunPython.noop)]
