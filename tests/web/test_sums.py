"""Re-rolls, drops, counts, multipliers and targets, wherever the site shows a roll."""

import pytest

from games.dice import verify
from games.dice.stream import Stream
from games.refusal import Refusal
from pbp import markup
from pbp.actions.pages.writing import write_page
from pbp.markup.random_tables import dice_for, numbered_lists
from pbp.web.posts import preview
from tests.web.test_random_tables import roll_forms

pytestmark = pytest.mark.one_database
POST = (
    "[roll=Axe]d20+5 adv dc15[/roll] [roll]d% under 45[/roll] [roll]3d6cs<=2[/roll] "
    "[roll]1d6*10+1d6ro2*2[/roll]"
)


def test_a_post_and_its_book_tell_each_total_and_verdict(table, monkeypatch):
    monkeypatch.setattr(Stream, "draw", lambda self, sides: 2)
    table.player1.write(POST)
    for path in ("t/1/", "story/?threads=1&mechanics=on&format=html"):
        page = table.gm.read(path)
        for told in (
            *("Axe, 2d20kh1+5: 7 against 15", "ails by 8"),
            *("1d100: 2 against 45 or less", "asses by 43", "3 successes"),
            *('"die dropped"', '"die rerolled"', '"die counted"'),
        ):
            assert told in page, (path, told)
    assert "2 × 10 + 2 × 2 = " in table.gm.read("rolls/")


def test_the_log_of_such_rolls_is_checked_in_full(table):
    table.player1.write(POST)
    [tally] = (t for t in verify.check(table.gm.read("rolls.json")).rollers.values() if t.entries)
    assert (tally.entries, tally.unparsed) == (1, 0)


def test_a_roll_whose_odds_are_refused_is_still_described_and_rolled(table):
    slow = "100d1000kh50 dc9"
    words = table.player1.get("roll-words/", data={"notation": slow}).text
    assert f'data-notation="{slow}"' in words and "can still be rolled" in words
    page = table.player1.form().send(
        body=f"[roll]{slow}[/roll] [roll]1d20+5 dc15[/roll]", show_preview="1"
    )
    assert "can still be rolled" in page.text and "<strong>55%</strong> to pass" in page.text
    table.player1.write(f"[roll]{slow}[/roll]")
    assert table.rolls()[0]["rolls"][0]["result"]["outcome"] == "pass"


def test_the_rolls_of_one_preview_share_the_time_for_odds(monkeypatch):
    monkeypatch.setattr(preview, "MAX_WORK", 20_000)
    slow = [each.too_slow for each in preview.promised([("20d20 dc9", "")] * 3 + [("d4 dc2", "")])]
    assert slow == [False, True, True, False]


def test_dice_in_double_brackets_make_no_link():
    for typed, linked in [("1d20+5 adv", False), ("d% under 45", False), ("d20 advice", True)]:
        [part] = markup.parse(f"[[{typed}]]", notebook="/n/").parts
        assert ("<a " in part.html) == linked


def headed(die, *numbers):
    return f"| {die} | What |\n|---|---|\n" + "".join(f"| {n} | Rain |\n" for n in numbers)


def test_a_table_is_rolled_with_the_sum_that_heads_it(table):
    def dice(text):
        return dice_for(numbered_lists(markup.parse(text).parts[0].html)[0]).name

    assert dice(headed("d8 + d12", "2-9", "10-20")) == "1d8+1d12"
    assert dice(headed("d20 adv", "1-9", "10-20")) == "2d20kh1"
    assert dice(headed("1d3×10", 10, 20, 30)) == "1d3*10"
    with pytest.raises(Refusal, match="no entry has the number 7"):
        dice(headed("1d6+1", "1-3", "4-6"))
    key = write_page(table.gm.by, "Weather", headed("2d6cs<=2", 0, 1, 2), audience="").result
    roll_forms(table.gm, table.campaign.pages.get(key=key))[0].send()
    assert "Rolled 2d6cs&lt;=2 on" in table.gm.read()
