import csv
import io
import json
import re

import pytest

from games.core import Secret
from games.dice.verify import check
from pbp import audience, ledger
from pbp.actions.dice import log
from pbp.actions.dice.cup import Cup
from pbp.actions.posts import posting
from pbp.queries import face_counts as charts
from pbp.queries import roll_files as files
from pbp.rolls.models import Entry, Log, Seed
from pbp.web.rolls import views

HASHES = re.compile("[0-9a-f]{12,}")  # in which a die's name can come up by chance
SECRET = "[secret][roll=Poison needle]1d1000[/roll][/secret]"


def rolled(person, text="[roll]2d6[/roll]", **options):
    return person.write(text, **options).entries.get().n


@ledger.action
def roll_by_the_rules(act, notation, who, made, **options):
    cup = Cup(act, lambda secret: who)
    made.append(cup.roll(notation, label="Lockpick", secret=Secret(), **options))
    cup.pour(posting.add(act, act.campaign.threads.get(number=1), lines=[posting.line("", who)]))


def by_the_rules(person, notation, who=audience.EVERYONE, **options):
    made = []
    roll_by_the_rules(person.by, notation, who, made, **options)
    return made[0]


def bodies(person):
    return [entry["body"] for entry in json.loads(person.read("rolls.json"))["entries"]]


def listed(person, query=""):
    return [int(n) for n in re.findall(r">Entry (\d+)<", person.read(f"rolls/?{query}"))]


def test_every_viewer_downloads_the_same_sound_chain(table, monkeypatch):
    monkeypatch.setattr(files, "BATCH", 3)
    rolled(table.player1, "[roll=Zoë’s leap]5D Ob3 reroll6[/roll] [roll]4dF[/roll]")
    rolled(table.gm, SECRET)
    mine, theirs = check(table.gm.read("rolls.json")), check(table.player1.read("rolls.json"))
    assert mine.hashes == theirs.hashes
    assert mine.hashes[-1] == Log.objects.get().head
    roller = table.gm.seat.roller
    assert (mine.rollers[roller].sealed, theirs.rollers[roller].sealed) == (0, 1)


def test_the_tail_starts_where_it_is_asked_to(table):
    n = rolled(table.player1)
    tail = json.loads(table.reader.read(f"rolls.json?from={n - 1}"))["entries"]
    assert [entry["n"] for entry in tail] == [n - 1, n]
    assert json.loads(table.reader.read("rolls.json?from=999"))["entries"] == []


@pytest.mark.parametrize("bad", ["x", "-1", "9" * 30, "%00", "²"])
def test_a_bad_number_is_refused_in_words(table, bad):
    for path in ("rolls.json?from=", "rolls/proofs.json?since=", "rolls/proofs.json?n="):
        assert b"number of an entry" in table.gm.get(path + bad).content
    assert table.gm.get(f"rolls/?before={bad}").status_code == 422
    assert table.gm.get(f"rolls/?q={bad}").status_code == 200
    assert table.gm.get(f"rolls/{bad}/").status_code == 404


def test_a_sealed_roll_shows_who_and_when_and_nothing_more(table):
    post = table.gm.write(SECRET)
    n, seed = post.entries.get().n, table.rolls()[0]["seed"]
    paths = ["rolls/", f"rolls/{n}/", "rolls.json", "rolls.csv", f"rolls/proofs.json?n={n}"]
    for path in paths:
        assert "Poison needle" in table.cogm.read(path)
        page = table.player1.read(path)
        assert not [each for each in ("Poison needle", seed, post.key) if each in page]
        assert "d1000" not in HASHES.sub("", page)
    assert listed(table.player1, "show=secret") == [n]
    assert (listed(table.player1, "q=poison"), listed(table.gm, "q=poison")) == ([], [n])
    assert '"row">gm</th><td>1</td><td>1</td>' in table.player1.read("rolls/")


def test_no_page_holds_an_unused_seed_or_the_key(table):
    n = rolled(table.gm)
    paths = ["rolls/?show=everything", "rolls.json", f"rolls/proofs.json?since=0&n={n}"]
    pages = "".join(map(table.gm.read, [*paths, *(f"rolls/{each}/" for each in range(n + 1))]))
    for secret in [Log.objects.get().private_key, *Seed.objects.values_list("secret", flat=True)]:
        assert secret not in pages


def test_the_log_is_filtered_and_paged(table, monkeypatch):
    monkeypatch.setattr(views, "PAGE", 2)
    first = rolled(table.player1, '[roll=The "old" door (50%)]d20[/roll]')
    second, third = rolled(table.player2), rolled(table.player1)
    assert listed(table.reader) == [third, second]
    assert f'href="?before={second}"' in table.reader.read("rolls/")
    assert listed(table.reader, f"before={second}") == [first]
    assert listed(table.reader, f"roller={table.player1.seat.roller}") == [third, first]
    assert listed(table.reader, "q=DOOR (50%25)") == [first]
    assert listed(table.reader, "q=2d6") == [third, second]
    assert listed(table.reader, "q=seed") == []


def test_the_log_page_costs_the_same_however_much_it_lists(table, django_assert_max_num_queries):
    for _ in range(12):
        rolled(table.player1)
    table.reader.read("rolls/")
    with django_assert_max_num_queries(9):
        table.reader.read("rolls/")


def test_faces_are_counted_against_what_fair_dice_would_give():
    dice = [[6, 1]] * 9 + [[6, 6]] * 3 + [[25, 25]]
    d6, d25 = charts.charts([json.dumps({"rolls": [{"dice": dice}]})])
    assert [(bar.count, bar.expected) for bar in d6.bars] == [(9, 2), *[(0, 2)] * 4, (3, 2)]
    assert [(bar.faces, bar.count, bar.expected) for bar in d25.bars[-2:]] == [
        ("22–24", 0, 3 / 25),
        ("25", 1, 1 / 25),
    ]


def test_a_label_stays_text_in_a_page_and_in_a_spreadsheet(table, loaded_dice):
    loaded_dice(4, 5)
    label = "=SUM(1,2) <b>Zoë</b>"
    n = rolled(table.player1, f"[roll]2d6 # {label}[/roll]")
    for path in ("t/1/", "rolls/", f"rolls/{n}/"):
        assert "&lt;b&gt;Zoë" in table.gm.read(path)
        assert "<b>Zoë" not in table.gm.read(path)
    (row,) = csv.DictReader(io.StringIO(table.gm.read("rolls.csv")))
    assert (row["label"], row["dice"], row["working"]) == (f"'{label}", "4 5", "4 + 5 = 9")


def test_a_label_that_looks_like_a_number_or_a_date_stays_text_in_a_spreadsheet(table):
    labels = ["007", "1/2", "1e5", "-2", "2nd try"]
    table.player1.write(" ".join(f"[roll={label}]1d6[/roll]" for label in labels))
    rows = csv.DictReader(io.StringIO(table.gm.read("rolls.csv")))
    assert [row["label"] for row in rows] == ["'007", "'1/2", "'1e5", "'-2", "2nd try"]


def test_a_card_tells_a_screen_reader_about_each_die(table, loaded_dice):
    loaded_dice(2, 6, 5, 1)
    first = by_the_rules(table.player1, "3D Ob2", lenders=["Zoë"])
    by_the_rules(table.player1, "3D Ob2 reroll6", continues=first)
    assert (
        "Dice: 2 (wyrm), 6 (success, adds a die), 5 (success, from Zoë), 1 (wyrm, extra die)"
    ) in table.reader.read()


@pytest.mark.parametrize("who", ["player1", "cogm"])
def test_its_roller_or_a_gm_reveals_a_secret_roll_once(table, who):
    n = rolled(table.player1, SECRET)
    assert bodies(table.player2)[n] is None
    form = getattr(table, who).form("reveal", f"rolls/{n}/")
    assert [form.send().status_code for _ in range(2)] == [302, 302]
    assert "Poison needle" in bodies(table.player2)[n]
    assert table.player2.read().count(f"Entry {n}: Poison needle, 1d1000") == 1
    assert listed(table.player2, "show=revealed") == [n]
    check(table.player2.read("rolls.json"))


def test_nobody_else_reveals_it(table):
    whispered = rolled(table.gm, "[secret=Brisa][roll]2d6[/roll][/secret]")
    blind = by_the_rules(table.player1, "2D", audience.GMS).entry
    hand = by_the_rules(table.player1, "1d60", audience.of([table.player1.seat.number], gms=False))
    attempts = [(table.player1, whispered), (table.player1, blind)]
    for person, n in [*attempts, (table.player1, hand.entry), (table.gm, hand.entry)]:
        assert "Reveal this roll" not in person.read(f"rolls/{n}/")
        assert person.send(f"rolls/{n}/reveal/").status_code == 404
    assert not Entry.objects.filter(kind="roll", audience="").exists()


def test_a_roll_is_revealed_with_its_whole_chain(table):
    first = by_the_rules(table.gm, "torg 9", audience.GMS)
    second = by_the_rules(table.gm, "torg 9 poss", audience.GMS, continues=first)
    by_the_rules(table.gm, "torg 9 poss up", audience.GMS, continues=second)
    table.gm.form("reveal", f"rolls/{second.entry}/").send()
    assert None not in bodies(table.reader)


def test_a_gm_voids_a_roll_with_a_public_reason(table):
    n = rolled(table.player1)
    assert table.player1.send(f"rolls/{n}/void/", {"reason": "I hate it"}).status_code == 404
    form = table.gm.form("void", f"rolls/{n}/")
    assert form.send(reason=" ").status_code == 422
    assert [form.send(reason="Wrong skill").status_code for _ in range(2)] == [302, 302]
    thread = table.reader.read()
    assert thread.count("is void: Wrong skill") == 1
    assert 'class="rolls voided"' in thread
    assert listed(table.reader, "show=void") == [n]
    assert check(table.reader.read("rolls.json")).rollers[table.player1.seat.roller].voided == 1
    late = form.send(reason="Wrong dice")
    assert b"still stands" in late.content
    assert form.again(late)["reason"] == "Wrong dice"


def test_without_javascript_the_nonce_is_the_players_own_or_empty(table):
    table.player1.form().send(body="[roll]d20[/roll]")
    table.player1.form().send(body="[roll]d20[/roll]", nonce="my word")
    assert [body["nonce"] for body in table.rolls()] == ["", "myword"]
    assert "not proven fair" in table.player1.read(f"rolls/{listed(table.player1)[-1]}/")


def test_a_restore_leaves_a_sound_log_and_spoils_old_forms(table):
    form = table.player1.form()
    ledger.action(log.reopen)(table.gm.by, "restore")
    assert b"were replaced by entry" in form.send(body="[roll]d20[/roll]").content
    rolled(table.player1)
    assert [reason for _, reason, _ in check(table.gm.read("rolls.json")).openings] == [
        "new",
        "restore",
    ]


def test_a_posts_menu_leads_to_what_can_be_done_with_its_roll(table):
    menu = f"p/{table.player1.write('I try. ' + SECRET).key}/menu/"
    offered = {
        who: re.findall("(Reveal|Void) the roll", getattr(table, who).read(menu))
        for who in ("gm", "player1", "player2")
    }
    assert offered == {"gm": ["Reveal", "Void"], "player1": ["Reveal"], "player2": []}


@pytest.mark.parametrize("field", ["nonce", "commitment"])
def test_a_bad_nonce_or_commitment_rolls_nothing_and_keeps_the_text(table, field):
    form = table.player1.form()
    refused = form.send({field: "a\0é"}, body="[roll]d20[/roll]")
    assert form.again(refused)["body"] == "[roll]d20[/roll]"
    assert table.rolls() == []


def test_the_proof_of_a_roll_whose_promise_is_missing_still_opens(table):
    entry = table.player1.write("[roll]1d6[/roll]").entries.get()
    Entry.objects.filter(kind="commit").update(next="-")
    assert "missing from the log" in table.player1.read(f"rolls/{entry.n}/")
