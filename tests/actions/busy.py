"""A campaign with much going on, made quickly."""

from pbp.characters.models import Character
from pbp.ledger import next_number
from pbp.play.models import Procedure, Wait
from pbp.threads.models import Thread

CALLS = {
    "dare": {"who": 1},
    "torchbearer": {"who": 1, "skill": "Will", "ob": 2},
    "torg": {"who": 1, "skill": "Perception", "difficulty": 60},
}


def _copy(row, **changes):
    columns = {each.attname: getattr(row, each.attname) for each in row._meta.concrete_fields}
    return type(row)(**{**columns, "id": None, **changes})


def more_threads(campaign, count, **columns):
    """Copies of the first, with no posts."""
    first, start = campaign.threads.get(number=1), next_number(campaign.threads.all())
    return Thread.objects.bulk_create(
        _copy(first, number=n, title=f"Scene {n}", length=0, **columns)
        for n in range(start, start + count)
    )


def more_npcs(campaign, count):
    sheet = campaign.rulebook.quick_npc(4).model_dump(mode="json")
    party, start = campaign.parties.get(number=1), next_number(campaign.characters.all())
    Character.objects.bulk_create(
        Character(
            campaign=campaign, number=n, name=f"Extra {n}", npc=True, party=party, sheet=sheet
        )
        for n in range(start, start + count)
    )


def open_scenes(gm, count, *, private=False):
    """That many new scenes, each with a test that awaits the first character.

    If `private`, no two have the same readers, so that each has a table of its own.
    """
    threads = more_threads(gm.campaign, count)
    if private:
        seat = gm.campaign.characters.get(number=1).seat.number
        for thread in threads:
            thread.audience = f",{seat},{1000 + thread.number},g,"
        Thread.objects.bulk_update(threads, ["audience"])
    gm.move("call", thread=threads[0].number, **CALLS[gm.campaign.game])
    campaign, first = gm.campaign, threads[0].procedures.get()
    rows = Procedure.objects.bulk_create(
        _copy(first, number=n, thread_id=thread.pk, state={**first.state, "id": n})
        for n, thread in enumerate(threads[1:], first.number + 1)
    )
    waits = list(first.waits.all())
    Wait.objects.bulk_create(
        _copy(wait, procedure_id=row.pk, thread_id=row.thread_id) for row in rows for wait in waits
    )
    campaign.procedure_count += len(rows)
    campaign.save(update_fields=["procedure_count"])
    return threads


def more_heroes(campaign, count, **columns):
    """Copies of the first character, with the same player."""
    first, start = campaign.characters.get(number=1), next_number(campaign.characters.all())
    Character.objects.bulk_create(
        _copy(first, number=n, name=f"Hero {n}", **columns) for n in range(start, start + count)
    )


def more_tests(campaign, count):
    """Copies of the newest open test, in its scene."""
    first = Procedure.objects.filter(campaign=campaign, open=True).latest("number")
    start = campaign.procedure_count + 1
    rows = Procedure.objects.bulk_create(
        _copy(first, number=n, state={**first.state, "id": n}) for n in range(start, start + count)
    )
    waits = list(first.waits.all())
    Wait.objects.bulk_create(_copy(wait, procedure_id=row.pk) for row in rows for wait in waits)
    campaign.procedure_count += count
    campaign.save(update_fields=["procedure_count"])
