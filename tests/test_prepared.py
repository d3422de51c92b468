from datetime import timedelta

import pytest
from django.utils import timezone

from pbp import access, audience
from pbp.access import Viewer
from pbp.prepared import prepared
from pbp.threads.models import Part, Thread


def texts(viewer, thread):
    return access.parts(viewer, thread).order_by("id").values_list("text", flat=True)


def test_a_prepared_query_gives_each_viewer_what_a_fresh_one_would(new_table):
    tables = [new_table(slug="barrow"), new_table(slug="crypt")]
    for table in tables:
        table.gm.write(f"All of {table.slug}. [private=Brisa]Hers.[/private]")
        table.player2.write("[gm]Mine.[/gm]")
    Thread.objects.filter(pk=tables[1].thread().pk).update(audience=audience.GMS)
    quick, seen = prepared(texts), set()
    for campaign in (table.campaign for table in tables):
        seats = list(campaign.seats.all())
        viewers = [Viewer(campaign, seat, borrowed) for seat in seats for borrowed in (False, True)]
        for viewer in [*viewers, Viewer(campaign)]:
            for thread in Thread.objects.all():
                found = quick(viewer, thread)
                assert found == list(texts(viewer, thread))
                seen.add(len(found))
    assert min(seen) == 0 and len(seen) == 4  # nothing, the public text, one secret, both


@pytest.mark.parametrize("title", ["2047000000", "100%", "it's", ""])
def test_text_is_only_ever_a_value(table, title):
    titled = prepared(lambda text: Thread.objects.filter(title=text).values_list("number"))
    Thread.objects.filter(pk=table.thread(2).pk).update(title=title)
    assert (titled("another"), titled(title)) == ([], [(2,)])


def test_a_number_too_large_for_a_column_finds_nothing(table):
    numbered = prepared(lambda number: Thread.objects.filter(number=number))
    assert (numbered(1), numbered(10**30)) == ([table.thread()], [])


def test_a_query_cannot_be_shaped_by_a_field_of_its_row(table):
    shaped = prepared(lambda thread: Part.objects.filter(audience=thread.audience))
    with pytest.raises(Thread.DoesNotExist):
        shaped(table.thread())


@pytest.mark.parametrize(
    "build",
    [
        pytest.param(lambda n: Thread.objects.filter(number=n + 1), id="a sum"),
        pytest.param(lambda n: Thread.objects.filter(number=n // 2), id="a quotient"),
        pytest.param(lambda n: Thread.objects.filter(locked=n > 5), id="a comparison"),
        pytest.param(lambda n: Thread.objects.filter(active_at__lt=timezone.now()), id="the clock"),
        pytest.param(lambda n: Thread.objects.filter(id=Part.objects.count()), id="the database"),
    ],
)
def test_a_query_that_computes_or_reads_the_clock_is_caught(table, build):
    with pytest.raises(TypeError, match="cannot be prepared"):
        prepared(build)(1)


def test_a_query_that_matched_is_compared_again_when_a_value_zone_or_day_differs(db, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    quick = prepared(
        lambda n: Thread.objects.filter(locked=n > 5, active_at__date=timezone.now().date())
    )
    assert quick(6) == []
    with pytest.raises(TypeError, match="cannot be prepared"):
        quick(1)
    with timezone.override("Asia/Tokyo"), pytest.raises(TypeError, match="cannot be prepared"):
        quick(6)
    now += timedelta(days=1)
    with pytest.raises(TypeError, match="cannot be prepared"):
        quick(6)
