"""Gives a campaign years of play at once, by copying its own rows.

python -m tests.bench.ageing NPCS THREADS TESTS ages both of the demo's campaigns.
"""

import copy
import sys
from datetime import timedelta
from itertools import cycle

RETIRED_EVERY = 10  # so most NPCs stay in play, which costs more


def age(slug, npcs, threads, tests):
    """Up to these numbers. The campaign needs an NPC, and a finished test with a post."""
    from pbp.campaigns.models import Campaign

    campaign = Campaign.objects.get(slug=slug)
    _add_npcs(campaign, npcs)
    added = _add_threads(campaign, threads)
    first = _add_tests(campaign, [*added, campaign.threads.get(number=1)], tests)
    _add_posts(campaign, added, first)


def _copied(row, **changes):
    twin = copy.copy(row)
    twin.pk, twin._state.adding = None, True
    for name, value in changes.items():
        setattr(twin, name, value)
    return twin


def _add_npcs(campaign, total):
    """Each has a sheet of its own, and none is in a scene or a squad."""
    from pbp.state import stored

    game, rows = campaign.rulebook, campaign.characters
    models = list(rows.filter(npc=True).order_by("number"))
    start = rows.latest("number").number + 1
    made = []
    for number, who in zip(range(start, start + total - len(models)), cycle(models)):
        sheet = game.copied(game.sheet_type.model_validate(who.sheet))
        if "notes" in type(sheet).model_fields:
            sheet = sheet.but(notes=f"Met in session {number}.")
        status = "active" if number % RETIRED_EVERY else "retired"
        name, plain = f"Stranger {number}", {"squad": "", "cut": False}
        made.append(
            _copied(who, number=number, name=name, sheet=stored(sheet), status=status, **plain)
        )
    rows.bulk_create(made)


def _add_threads(campaign, total):
    """Scenes that are older than the first, and that nobody has archived."""
    rows = campaign.threads
    model, start = rows.get(number=1), rows.latest("number").number + 1
    return rows.bulk_create(
        _copied(
            model,
            number=number,
            title=f"Old scene {number}",
            pinned=False,
            length=1,
            active_at=model.active_at - timedelta(days=number),
        )
        for number in range(start, start + total - rows.count())
    )


def _add_tests(campaign, threads, total):
    """Dealt round the threads. Gives each thread's first: its number, and its original's."""
    from pbp.play.models import Procedure

    done = Procedure.objects.filter(campaign=campaign, open=False)
    told = campaign.threads.get(number=1).posts.filter(audience="").values("procedure")
    models = list(done.filter(number__in=told).order_by("number"))
    start, first, made = campaign.procedure_count + 1, {}, []
    numbers = range(start, start + total - done.count())
    for number, row, thread in zip(numbers, cycle(models), cycle(threads)):
        first.setdefault(thread.pk, (number, row.number))
        made.append(_copied(row, number=number, thread=thread, state={**row.state, "id": number}))
    Procedure.objects.bulk_create(made, batch_size=500)
    campaign.procedure_count += len(made)
    campaign.save(update_fields=["procedure_count"])
    return first


def _add_posts(campaign, threads, first):
    """One in each new thread, which tells its first test."""
    from pbp.keys import short_key
    from pbp.threads.models import Part, Post

    told = campaign.threads.get(number=1).posts.filter(audience="").exclude(procedure=None)
    models = {post.procedure: post for post in told.order_by("id").prefetch_related("parts")}
    posts, parts = [], []
    for thread in threads:
        number, original = first[thread.pk]
        model = models[original]
        marks = [[number, *rest] for test, *rest in model.marks if test == original]
        posts.append(
            _copied(model, thread=thread, key=short_key(), seq=1, procedure=number, marks=marks)
        )
        parts += [_copied(part, post=posts[-1]) for part in model.parts.all()]
    Post.objects.bulk_create(posts)
    Part.objects.bulk_create(parts)


if __name__ == "__main__":
    from pbp.commands.site import django_site

    with django_site():
        for game in ("torchbearer", "torg"):
            age(game, *map(int, sys.argv[1:]))
