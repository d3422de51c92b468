"""The names that typing @ offers."""

import pytest

from pbp.actions.characters import sheets


def offered(person):
    return person.get("names/").json()


def test_characters_come_first_and_only_a_gm_is_offered_an_npc(torg_table):
    known = ["Brisa", "Zoë O’Hara", "cogm", "gm", "player1", "player2", "reader"]
    assert offered(torg_table.player1) == known
    assert offered(torg_table.gm) == [*known, "Duke"]


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *((name, name) for name in ("Ann of the Nine Lamps", "Dr. No", "Al-Rashid", "a_b", "小林")),
        ("Wren (the younger)", "Wren"),
        ("Wren *Quick* Tallow", "Wren"),
        ("Wren, of one two three four five six seven", "Wren"),
    ],
)
def test_what_is_offered_is_read_as_a_mention_of_that_person(table, name, typed):
    before = offered(table.gm)
    sheets.make_character(table.player1.by, name, table.campaign.rulebook.pregens[0].sheet)
    assert set(offered(table.gm)) - set(before) == {typed}
    part = table.gm.write(f"Well, @{typed} what now?").parts.get()
    assert part.mentions == [table.player1.seat.number]
    assert f'<span class="mention">@{typed}</span>' in part.html


def test_a_name_that_would_mean_someone_else_or_nobody_is_not_offered(table):
    before = offered(table.gm)
    for name in ("Brisa (the other)", "“Lefty”"):
        sheets.make_character(table.player2.by, name, table.campaign.rulebook.pregens[0].sheet)
    assert offered(table.gm) == before
