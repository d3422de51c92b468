"""Whoever is declined, removed or turned down is told, with no link that they cannot open."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from pbp import sweep
from pbp.actions.campaigns import configuring
from pbp.actions.characters import sheets, standing
from pbp.actions.posts import reports
from pbp.actions.seats import joining, membership
from pbp.channels import on_site
from pbp.ledger import Submission
from pbp.moderation.models import JoinRequest, Report
from tests.channels import servers


def declined(table):
    configuring.configure(table.gm.by, {"recruiting": True})
    joining.ask_to_join(Submission(table.campaign), table.outsider.user, "Please")
    joining.answer_request(table.gm.by, JoinRequest.objects.get().key, welcome=False)
    return table.outsider, "has declined your request"


def removed(table):
    table.gm.write("[private=Brisa]MARKER[/private]")
    on_site.update_notices(timezone.now())
    membership.remove(table.gm.by, table.player1.seat)
    return table.player1, "has removed you"


def banned(table):
    membership.remove(table.gm.by, table.player1.seat, ban=True)
    return table.player1, "has banned you"


def made_a_reader(table):
    membership.change_role(table.gm.by, table.player1.seat, "reader")
    return table.player1, "has made you a Reader"


def turned_down(table):
    configuring.configure(table.gm.by, {"approves_characters": True})
    sheet = table.campaign.rulebook.pregens[0].sheet
    number = sheets.make_character(table.player1.by, "Wren", sheet).result
    standing.set_standing(table.gm.by, table.campaign.characters.get(number=number), "retired")
    return table.player1, "has turned down Wren"


def answered_after_leaving(table):
    reports.send(table.player1.by, table.player2.write("Rude."), "Rude")
    membership.leave(table.player1.by)
    reports.close_report(table.gm.by, Report.objects.get())
    return table.player1, "Your report is closed"


@pytest.mark.parametrize(
    "answer", [declined, removed, banned, made_a_reader, turned_down, answered_after_leaving]
)
def test_they_are_told_once_here_and_by_mail_and_every_link_opens(table, settings, answer):
    for person in (table.player1, table.outsider):
        servers.give_address(person)
    with servers.smtp(settings) as postbox:
        person, words = answer(table)
        assert sweep.once() == sweep.once(timezone.now() + timedelta(hours=1)) == []
    person.user.refresh_from_db()
    assert person.user.has_notices
    [mail], page = postbox.to(person.name), person.read("/notices/")
    assert words in mail.get_content() and words in page and "Barrow" in page
    assert "MARKER" not in mail.get_content() + page
    assert words not in table.player2.read("/notices/")
    for path in re.findall(r'(?:href="|http://testserver)(/c/[^"\s]*)', mail.get_content() + page):
        person.read(path)


def test_someone_who_is_let_back_in_is_not_told_that_they_were_removed(table):
    person, words = removed(table)
    assert words not in table.seat(person.name).read("/notices/")


def test_notices_are_listed_by_the_times_that_they_show(table):
    start = timezone.now()
    script = [("@player1", 1), ("Fog.", 1), ("@player1", 2), ("Rain.", 1), ("Talk.", 2)]
    for hours, (text, thread) in enumerate(script):
        table.gm.write(text, thread=thread)
        on_site.update_notices(start + timedelta(hours=hours))
    table.player1.read("t/2/")
    on_site.update_notices(start)
    times = re.findall(r'<time datetime="([^"]+)"', table.player1.read("/notices/"))
    assert len(times) == 4 and times == sorted(times, reverse=True)
