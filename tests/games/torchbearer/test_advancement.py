import pytest

from tests.games.torchbearer.delve import ADA, GM, dice, refused


def test_passes_and_one_fewer_failures_raise_a_rating(t):
    for hits in (3, 3, 3, 3, 0):
        t.play_test("Scout", 1, dice(hits, 3))
    assert t.marks("Scout") == (3, 3, 1)
    t.play_test("Scout", 1, dice(0, 3))
    assert t.marks("Scout") == (4, 0, 0)
    assert "Ada’s Scout rises to 4." in t.said()


def test_there_is_no_mark_at_ob_0_while_sick_or_at_the_top(t):
    t.play_test("Scout", 0, dice(3, 3))
    t.rate(ADA, Cook=6)
    t.play_test("Cook", 1, dice(6, 6))
    t.afflict(ADA, "Sick")
    t.play_test("Scout", 1, dice(2, 2))
    assert (t.marks("Scout"), t.marks("Cook")) == ((3, 0, 0), (6, 0, 0))


def test_resources_0_rises_on_one_pass(t):
    t.rate(ADA, Resources=0)
    t.play_test("Resources", 1, dice(1, 1), own_dice=1, reason="cash")
    assert t.marks("Resources") == (1, 0, 0)


def test_attempts_equal_to_maximum_nature_open_a_skill_at_2(t):
    t.rate(ADA, Nature=3)
    t.edit(ADA, taxed=2)
    for hits in (0, 2):
        t.play_test("Cook", 1, dice(hits, 2))
    assert not t.sheet(ADA).knows("Cook")
    t.play_test("Cook", 1, dice(0, 2))
    assert (t.marks("Cook"), t.marks("Will")) == ((2, 0, 0), (4, 0, 0))


@pytest.mark.parametrize(
    ("skill", "picks", "pool", "hits", "nature"),
    [
        ("Scout", {"channel": True, "within": True}, 8, 2, 5),
        ("Scout", {"channel": True}, 8, 2, 4),
        ("Scout", {"channel": True, "within": True}, 8, 0, 3),
        ("Cook", {"nature": True}, 5, 2, 5),
        ("Cook", {"nature": True}, 5, 0, 3),
        ("Cook", {"nature": True, "within": True}, 5, 0, 5),
        ("Cook", {"nature": True, "channel": True}, 10, 0, 3),
    ],
)
def test_nature_is_taxed_once_by_how_it_was_used(t, skill, picks, pool, hits, nature):
    t.edit(ADA, persona=1)
    t.play_test(skill, 2, dice(hits, pool), **picks)
    assert t.sheet(ADA).nature == nature


def test_nature_taxed_to_0_loses_a_point_and_refills(t):
    t.edit(ADA, taxed=3)
    before = t.sheet(ADA)
    t.play_test("Cook", 4, dice(0, 2), nature=True)
    assert (t.sheet(ADA).nature, t.marks("Nature")[0]) == (4, 4)
    t.void(0)
    assert t.sheet(ADA) == before


def test_a_tax_that_would_betray_a_hidden_ob_waits_for_the_gms_ruling(t):
    t.call("Cook", ob=4, hidden=True)
    t.move(ADA, "roll", nature=True, faces=dice(1, 5))
    assert t.sheet(ADA).nature == 5
    with refused("from 0 to 3"):
        t.move(GM, "twist", tax=4)
    t.move(GM, "twist", tax=2)
    assert t.sheet(ADA).nature == 3
    t.void(0)
    assert t.sheet(ADA).nature == 5


def test_a_withheld_tax_falls_due_when_the_ob_is_shown(t):
    t.call("Cook", ob=4, hidden=True)
    t.move(ADA, "roll", nature=True, faces=dice(1, 5))
    t.move(GM, "amend", hidden=False)
    assert t.sheet(ADA).nature == 2
    t.move(GM, "condition", condition="Angry")
    assert (t.sheet(ADA).nature, t.marks("Nature")) == (2, (5, 0, 1))
