from pbp.actions.seats import membership as campaigns
from tests.actions.turns import ask, awaited


def numbers(*people):
    return [person.seat.number for person in people]


def start(person, *others):
    return person.form(None, "t/new/").send(title="Aside", private="on", seats=numbers(*others))


def set_readers(table, thread, *people, private="on"):
    form = table.gm.form("keeping", f"gm/threads/{thread}/readers/")
    return form.send(private=private, seats=numbers(*people))


def readers(table, thread=3):
    names = ("gm", "cogm", "player1", "player2", "reader", "outsider")
    return [name for name in names if getattr(table, name).get(f"t/{thread}/").status_code == 200]


def regroup(table, **fields):
    return table.gm.form("regroup", "gm/parties/").send(fields)


def test_a_private_thread_is_for_the_gms_its_starter_and_those_named(new_table):
    table = new_table(public=True)
    start(table.player1, table.reader)
    assert readers(table) == ["gm", "cogm", "player1", "reader"]
    table.player1.write("A plan.", thread=3)
    assert all("Aside" not in table.player2.read(path) for path in ("", "/", "search/?q=plan"))


def test_naming_people_without_ticking_private_opens_nothing(table):
    refused = table.player1.form(None, "t/new/").send(title="Aside", seats=numbers(table.player2))
    assert "Tick Private" in refused.text
    assert readers(table) == []


def test_the_gm_changes_who_is_in_a_thread_and_the_thread_is_told(table):
    start(table.gm, table.player1)
    ask(table, table.player1, thread=3)
    reply = table.player1.form(path="t/3/")
    set_readers(table, 3, table.player2)
    assert readers(table) == ["gm", "cogm", "player2"]
    assert "now for the GMs and player2." in table.player2.read("t/3/")
    assert awaited(table.gm) == []
    assert reply.send(body="Still here?").status_code == 404
    set_readers(table, 3, private="")
    assert len(readers(table)) == 5


def test_a_co_gm_who_steps_down_loses_the_private_threads_of_others(table):
    start(table.player1)
    set_readers(table, 3, table.player1, table.player2)
    campaigns.change_role(table.gm.by, table.cogm.seat, "player")
    assert readers(table) == ["gm", "player1", "player2"]


def test_one_thread_always_stays_open_to_all(table):
    assert set_readers(table, 1).status_code == 302
    assert "last thread" in set_readers(table, 2).text
    assert table.thread(2).audience == ""


def test_nobody_is_shut_out_of_a_test_that_waits_for_them(table):
    table.gm.move("call")
    assert "waiting for Brisa to roll" in set_readers(table, 1, table.player2).text
    assert "player1" in readers(table, 1)


def test_a_split_party_keeps_its_own_time_and_can_rejoin(new_table, loaded_dice):
    table = new_table("torchbearer")
    assert regroup(table, characters=[2], name="The scouts").status_code == 302
    assert [[who.id for who in table.gm.state(n).players] for n in (1, 3)] == [[1], [2]]
    table.gm.move("call", thread=3, who=2, skill="Will", ob=1)
    loaded_dice(*[5] * 9)
    table.player2.move("roll", thread=3)
    assert [table.gm.state(n).party.turn for n in (1, 3)] == [1, 2]
    assert "The scouts" in table.gm.read("gm/")
    regroup(table, characters=[2], scenes=[3], to=1)
    assert [who.id for who in table.gm.state(3).players] == [1, 2]


def test_a_split_is_told_where_it_happened_and_one_button_ends_it(table):
    regroup(table, characters=[2], name="The scouts")
    assert "has gone to “The scouts”" in table.player2.read()
    table.player2.write("Alone at last.", thread=3)
    assert table.gm.form("rejoin-2", "gm/parties/").send().status_code == 302
    assert [who.id for who in table.gm.state(3).players] == [1, 2]
    assert "is now with “The party”" in table.player2.read()
    assert "Rejoin" not in table.gm.read("gm/parties/")


def test_a_new_scene_can_be_started_for_either_party(table):
    regroup(table, characters=[2], name="The scouts")
    table.gm.form(None, "t/new/").send(title="The ridge", party=2)
    assert table.thread(4).party.name == "The scouts"


def test_a_regrouping_that_would_strand_something_changes_nothing(table):
    regroup(table, characters=[2], name="The scouts")
    table.gm.move("call")
    for fields, cause in [
        ({"characters": [1], "name": "Stragglers"}, "waiting for Brisa"),
        ({"scenes": [1], "to": 2}, "A test is open"),
        ({"scenes": [3], "to": 1}, "no thread that is open to all"),
        ({"characters": [2], "name": " the  SCOUTS"}, "already a party"),
        ({"characters": [2]}, "Give the new party a name"),
        ({"name": "Nobody"}, "Tick a character"),
        ({"characters": [99], "to": 7}, "valid choice"),
    ]:
        assert cause in regroup(table, **fields).text
    assert table.campaign.parties.count() == 2
    assert [table.thread(n).party.number for n in (1, 3)] == [1, 2]
