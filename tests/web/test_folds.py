"""The story: one line for each test, with its steps folded away and nothing lost."""

import re
from html.parser import HTMLParser

import pytest

from pbp.accounts.models import User
from pbp.actions.characters import sheets
from pbp.actions.play import moves, undoing
from pbp.rolls.models import Entry
from pbp.threads.models import Part, Post

pytestmark = pytest.mark.one_database

VOID = {"br", "hr", "img", "input", "link", "meta"}
JARGON = r"\dD\b|torg \d|Ob 0|keeps the roll|is settled|successes against"


class Sight(HTMLParser):
    """The words of the story that show while every fold is shut, without dice or headers."""

    def __init__(self, html):
        super().__init__()
        self.open, self.words = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        shows = self.open[-1][1] if self.open else False
        if tag == "summary":
            shows = self.open[-2][1]
        hidden = tag in ("details", "header") or "hidden" in attrs or attrs.get("role") == "img"
        if tag not in VOID:
            self.open.append((tag, attrs.get("id") == "posts" or (shows and not hidden)))

    def handle_endtag(self, tag):
        if tag not in VOID:
            self.open.pop()

    def handle_data(self, data):
        if self.open and self.open[-1][1]:
            self.words.append(data)


def sight(person, path="t/1/?page=last"):
    person.read(path)  # so that nothing is new
    return " ".join(" ".join(Sight(person.read(path)).words).split())


def blocks(page):
    return " ".join(map(".".join, re.findall(r'id="([ps]-\w+)"[^>]* data-block="(\w+)"', page)))


def as_release_0_1_stored_them():
    Part.objects.update(role="")
    Post.objects.update(marks=None)


@pytest.fixture
def delve(new_table, loaded_dice):
    """Brisa has rolled nothing but wyrms against a hidden Ob, and kept the roll."""
    table = new_table("torchbearer")
    loaded_dice(*[1] * 12)
    table.gm.move("call", who=1, skill="Health", ob=3, hidden=True, text="A chasm.")
    table.player1.move("roll", text="I leap.")
    table.player1.move("stand")
    return table


@pytest.mark.parametrize("old", [False, True])
def test_a_test_is_one_line_and_its_consequences_stay_in_sight(delve, old):
    delve.gm.move("twist", twist="The ledge goes.")
    if old:
        as_release_0_1_stored_them()
    seen = sight(delve.player2)
    assert seen.count("Health, hidden Ob") == 1
    assert "I leap. Health, hidden Ob Fails; a twist" in seen
    assert seen.endswith("A twist for Brisa: The ledge goes. Turn 1 ends.")
    assert not re.search(JARGON, seen)
    page = delve.player2.read()
    assert "Brisa keeps the roll." in page
    assert re.findall(r'<article id="p-(\w+)"', page) == [post.key for post in delve.posts()]
    assert page.count("<article") == len(delve.posts())


@pytest.mark.parametrize("old", [False, True])
def test_the_gm_reads_a_hidden_verdict_once(delve, old):
    if old:
        as_release_0_1_stored_them()
    assert "Health, Ob 3 (hidden) Fails by 3" in sight(delve.gm)
    assert delve.gm.read().count("Brisa’s Health fails") == 1
    assert "Ob 3" not in delve.player1.read()


@pytest.mark.parametrize("old", [False, True])
def test_a_round_is_a_rule_and_an_attack_hides_its_notation(torg_table, loaded_dice, old):
    table = torg_table
    table.gm.move("round", text="They close in.")
    loaded_dice(2, 2)  # the round's card may give the villains a second die
    table.gm.move("call", who=3, skill="fire combat", target=1)
    table.gm.move("stand", actor=3)
    if old:
        as_release_0_1_stored_them()
    seen = sight(table.player2)
    assert re.match(r"Round 1 flips .* They close in\.", seen)
    assert "Duke: Fire combat at Brisa Misses" in seen
    assert not re.search(JARGON, seen)


def test_a_test_that_ends_after_others_have_written_is_decided_there(new_table, loaded_dice):
    table = new_table("torchbearer")
    loaded_dice(*[1] * 12)
    table.gm.move("call", who=1, skill="Health", ob=3)
    table.player1.move("roll", text="I leap.")
    assert sight(table.reader).endswith("I leap. Health, Ob 3 waiting for Brisa")
    table.player2.write("Careful!")
    table.player1.move("stand")
    told = "I leap. Health, Ob 3 decided below Careful! "
    told += "Brisa: Health, Ob 3 (rolled earlier) Fails by 3"
    assert sight(table.reader).endswith(told)


def test_a_voided_roll_reads_as_void_and_keeps_no_verdict(delve):
    moves.void(delve.gm.by, Entry.objects.get(kind="roll"), "Wrong skill")
    seen = sight(delve.player2)
    assert "Brisa: Health Void" in seen and "waiting for Brisa" in seen
    assert "fails" not in seen.lower()


def test_an_undone_verdict_is_gone(delve):
    undoing.undo(delve.gm.by, delve.posts()[-1].event)
    seen = sight(delve.player2)
    assert "waiting for Brisa" in seen and "fails" not in seen.lower()
    assert not re.search(JARGON, seen)


@pytest.mark.parametrize(
    ("tag", "faces", "line"),
    [
        ("[roll=Coppers]2d6+1[/roll]", (2, 3), "Coppers, 2d6+1 6"),
        ("[roll=Climb]3D Ob1[/roll]", (4, 5, 1), "Climb, Ob 1 Passes by 1"),
        ("[roll]2D[/roll]", (4, 1), "A roll 1 success"),
        ("[roll=Dodge]torg 10 dn12[/roll]", (11,), "Dodge: 10 against 12 Fails by 2"),
    ],
)
def test_a_roll_tag_is_one_line(table, loaded_dice, tag, faces, line):
    loaded_dice(*faces)
    table.player1.write(f"Here goes. {tag}")
    assert sight(table.reader) == f"Here goes. {line}"


def test_a_game_that_tells_no_results_still_folds(table, loaded_dice):
    loaded_dice(5)
    table.gm.move("call")
    assert sight(table.reader) == "Brisa is dared. A dare for Brisa waiting for Brisa"
    table.player1.move("roll")
    table.player1.move("boast")
    assert sight(table.reader) == "The dare, 1d6+3 8 Brisa is dared. Dared and done. What a boast!"


def test_a_sheet_edit_is_a_folded_line(table):
    table.gm.move("call")
    table.gm.move("cancel")
    who = table.player1.character
    changed = table.campaign.rulebook.sheet_type.model_validate(who.sheet).but(nerve=9)
    sheets.edit_sheet(table.player1.by, who, who.name, who.sheet, changed)
    assert sight(table.reader).endswith("Called off. Brisa’s sheet was edited")


def test_a_link_to_a_folded_post_opens_its_fold(delve):
    _, spoken, folded = delve.posts()
    assert re.search(r'class="fold" open', delve.player2.read(f"p/{folded.key}/"))
    assert not re.search(r'class="fold" open', delve.player2.read(f"p/{spoken.key}/"))


def test_a_name_is_a_link_only_for_those_who_may_open_the_sheet(torg_table):
    torg_table.gm.write("Kneel.", character=3)
    torg_table.player1.write("No.", character=1)
    links = r'characters/(\d)/" data-character><span class="portrait'
    story = r'id="posts".*</article>'
    for person, numbers in ((torg_table.gm, ["3", "1"]), (torg_table.player2, ["1"])):
        assert re.findall(links, re.search(story, person.read(), re.S)[0]) == numbers


def test_the_unread_rule_counts_what_its_reader_may_see(table):
    table.gm.write("Read.")
    table.player1.read()
    for text in ("One.", "[gm]Hush.[/gm]", "Two."):
        table.gm.write(text)
    assert "<span>2 new</span>" in table.player1.read()


def test_a_poll_sends_only_the_blocks_that_differ(delve):
    def polled(shown):
        asked = {"through": 1, "end": 1, "blocks": shown}
        answer = delve.player2.get("t/1/poll/", data=asked).content.decode()
        return re.findall(r'<article id="p-(\w+)"', answer)

    shown = blocks(delve.player2.read())
    assert polled(shown) == []
    delve.gm.move("twist", twist="The ledge goes.")
    assert polled(shown) == [post.key for post in delve.posts()[2:]]


def test_a_poll_goes_on_past_its_page_only_from_the_end(table):
    posts = [table.gm.write(f"Line {n}.") for n in range(26)]
    shown = blocks(table.reader.read("t/1/?page=1"))
    for more, keys in (({}, []), ({"end": 1}, [posts[-1].key])):
        answer = table.reader.get("t/1/poll/", data={"through": 1, "blocks": shown, **more})
        assert re.findall(r'<article id="p-(\w+)"', answer.content.decode()) == keys
    assert "Line 25." in table.reader.read("t/1/poll/?append=2")
    assert "<article" not in table.reader.read("t/1/poll/?append=3")
    assert table.reader.get("t/1/poll/?through=x").status_code == 404


def test_a_post_that_was_drawn_before_follows_all_that_it_is_drawn_from(table):
    post = table.player1.write("Open. [private=player2]Hush.[/private] [roll]1d6[/roll]")
    assert "Hush." in table.player2.read()
    assert "Hush." not in table.reader.read()
    table.campaign.seats.filter(name="player1").update(name="renamed")
    assert "<strong>renamed</strong>" in table.reader.read()
    post.entries.update(voided=True)
    assert sight(table.reader) == "Open. 1d6 Void"
    User.objects.filter(username="reader").update(time_zone="Asia/Kolkata")
    assert re.search(r'<time datetime="[^"]+\+05:30" title', table.reader.read())


def test_a_wordless_roll_under_anothers_post_is_named_and_so_is_a_gm_who_made_it(new_table):
    table = new_table("torchbearer")
    table.gm.move("call", who=1, skill="Health", ob=10, text="A chasm.")
    table.gm.move("roll", actor=1)
    seen = sight(table.reader)
    assert "Brisa: Health, Ob 10" in seen and "The GM acting for Brisa" in seen


def test_a_verdict_on_the_page_after_its_roll_is_no_second_test(new_table, loaded_dice, settings):
    settings.RATE_LIMITS, table = False, new_table("torchbearer")
    loaded_dice(*[1] * 12)
    for _ in range(23):
        table.gm.write("On.")
    table.gm.move("call", who=1, skill="Health", ob=3)
    table.player1.move("roll")
    table.player1.move("stand")
    assert sight(table.reader) == "Brisa: Health, Ob 3 (rolled earlier) Fails by 3"


@pytest.mark.parametrize("old", [False, True])
def test_a_rulings_fold_is_named_for_the_test_that_it_opens(delve, old):
    delve.gm.move("twist", twist="It goes.", who=2, skill="Scout", ob=2, text="Crack.")
    delve.player2.move("roll", text="I look.")
    if old:
        as_release_0_1_stored_them()
    between = sight(delve.reader).partition("Crack.")[2].partition("I look.")[0]
    assert "Scout" in between and "Health" not in between


@pytest.mark.parametrize("game", ["torchbearer", "torg"])
def test_a_new_roll_on_the_next_page_lends_no_verdict_to_a_voided_one(
    new_table, loaded_dice, settings, game
):
    settings.RATE_LIMITS, table = False, new_table(game)
    loaded_dice(*[2] * 24)
    call = {"skill": "Health", "ob": 3} if game != "torg" else {"skill": "find", "difficulty": 20}
    table.gm.move("call", who=1, **call)
    table.player1.move("roll", text="I leap.")
    table.player1.move("stand")
    moves.void(table.gm.by, Entry.objects.get(kind="roll"), "Cocked")
    for _ in range(21):
        table.gm.write("On.")
    table.player1.move("roll")
    table.player1.move("stand")
    assert "Fails" not in sight(table.reader, "t/1/?page=1")
    assert sight(table.reader).count("Fails") == 1


def test_an_undo_is_in_plain_sight_and_in_no_other_tests_fold(delve):
    call = delve.gm.move("call", who=2, skill="Scout", ob=2, text="Tracks.")
    delve.gm.write("Hm.")
    undoing.undo(delve.gm.by, call)
    assert "The GM takes back “Zoë O’Hara: Scout”." in sight(delve.reader).partition("Hm.")[2]


def test_another_tests_steps_are_not_folded_under_a_result(delve):
    stand = delve.posts()[-1]
    delve.gm.move("call", who=2, skill="Scout", ob=10, text="Tracks.")
    undoing.undo(delve.gm.by, stand.event)
    assert "The GM takes back a step of “Brisa: Health”." in sight(delve.reader)
    folds = re.findall(r'<details id="f-.*?</details>', delve.reader.read(), re.S)
    (holder,) = [fold for fold in folds if "Undone:" in fold]
    assert "Scout" not in holder


def test_a_void_names_its_roll_only_if_everyone_saw_it(table):
    table.player1.write("[roll=Leap]1d6[/roll]")
    table.player1.write("[gm][roll=Steal]1d6[/roll][/gm]")
    for entry in Entry.objects.filter(kind="roll"):
        moves.void(table.gm.by, entry, "Cocked")
    assert re.search(r"Leap \(entry \d+ of the roll log\) is void: Cocked", sight(table.reader))
    assert "Steal" not in table.reader.read()
