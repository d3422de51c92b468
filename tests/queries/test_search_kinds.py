"""Search in any script, across secrets, and by who speaks."""

import re
from html import unescape

import pytest
from django.core.management import call_command
from django.db import connection
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from pbp import audience
from pbp.actions.posts import posting, removing
from pbp.actions.threads import starting as threads
from pbp.queries import search as finding
from pbp.search.words import terms_of
from pbp.threads.models import Part
from tests.markup.test_typed_text import CASES
from tests.queries.test_search import excerpt, found, page

MORE = [
    ("カギを開けた", "ｶｷﾞ", True),
    ("ฉันกินข้าว", "ข้าว", True),
    ("ฉันกินข้าว", "ขาว", False),
    ("அவன் பால் குடித்தான்", "பல்", False),
    ("Мой ёж", "мои", False),
    ("Мой ёж", "МОЙ еж", True),
    ("שָׁלוֹם עליכם", "שלום", True),
    ("فتحَ البـــاب", '"فتح الباب"', True),
    ("Price ~~777~~555 gp", "555", True),
    ("Price ~~777~~555 gp", "777555", False),
    ("rope " * 17_000 + "salt door", '"salt door"', True),
    ("rope " * 17_000 + "salt door", '"door salt"', False),
]


def test_marks_that_are_letters_count_and_long_posts_keep_their_order(table):
    cases = [(case["post"], case["query"], case["found"]) for case in CASES["searches"]] + MORE
    keys = {text: table.gm.write(text).key for text in dict.fromkeys(text for text, *_ in cases)}
    wrong = [q for text, q, wanted in cases if (keys[text] in found(table.reader, q)) != wanted]
    assert wrong == []
    assert excerpt(table.reader, "काम") == "वह <mark>काम</mark> करता है"


def test_a_phrase_is_found_across_a_secret_by_those_who_cannot_see_it(table):
    key = table.gm.write("The salt [private=Brisa]cellar[/private] door.").key
    assert excerpt(table.player2, '"salt door"') == "The <mark>salt door</mark>."
    assert found(table.player1, '"salt door"') == []
    assert found(table.player1, '"salt cellar door"') == [key]


HIDDEN = ["[gm]or[/gm]", "[gm]do\n\n- salt[/gm]", "[gm]a [note=Brisa]do[/note][/gm]"]
SHOWN = [
    "salt",
    "do",
    "or",
    "門",
    " ",
    " ",
    "\n",
    "\n\n",
    ", ",
    "[b]do[/b]",
    "[note=Brisa]or[/note]",
]
QUERIES = ["door", "do", "or", "saltd", '"salt do"', '"do or"', '"or salt door"', "門門", "salt or"]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(SHOWN) | st.sampled_from(HIDDEN), min_size=3, max_size=9))
@example(["do", HIDDEN[0], "or"])
@example(["or", " ", "salt", "\n\n", HIDDEN[1], "\n\n", "[b]do[/b]", HIDDEN[0], "or"])
@example(["門", HIDDEN[2], "門", " ", "do", HIDDEN[0], " ", HIDDEN[0], "or"])
def test_search_is_as_if_the_secrets_that_a_reader_cannot_see_were_never_typed(table, pieces):
    typed = "Well " + "".join(pieces)
    never = "Well " + "".join(piece for piece in pieces if piece not in HIDDEN)
    posts = table.posts() or [table.gm.write("One."), table.gm.write("Two.")]
    Part.objects.all().delete()
    for post, text in zip(posts, (typed, never), strict=True):
        parts = posting.prose_parts(posting.read_prose(table.gm.viewer, text), table.gm.viewer.seat)
        for part in parts:
            part.post = post
        Part.objects.bulk_create(parts)
    viewer, both = table.player1.viewer, [post.pk for post in reversed(posts)]
    for terms in map(terms_of, QUERIES):
        assert finding.matches(finding.searchable(viewer), terms) in ([], both)
    one, other = finding.results(viewer, both, terms_of("door salt"))
    closed_up = [
        re.sub(" ,", ",", "".join(piece.text for piece in r.excerpt)) for r in (one, other)
    ]
    assert closed_up[0] == closed_up[1]
    assert [p for p in one.excerpt if p.hit] == [p for p in other.excerpt if p.hit]


def offered(person):
    select = re.search(r'<select name="character".*?</select>', page(person, ""), re.S)[0]
    return {
        unescape(label): unescape(v) for v, label in re.findall(r'value="(.+?)".*?>(.*?)<', select)
    }


def test_posts_are_filtered_or_listed_by_a_one_off_name(table):
    first = table.gm.write("Rope, a penny.", name="Old Tom").key
    second = table.gm.write("No refunds.", name="old tom").key
    table.gm.write("Rope!")
    tom = offered(table.reader)["Old Tom"]
    assert "old tom" not in offered(table.reader)
    assert found(table.reader, "rope", character=tom) == [first]
    assert found(table.reader, "", character=tom) == [second, first]


def test_a_one_off_name_is_told_apart_from_a_character_of_that_name(table):
    post = table.gm.write("I am not her.", name="Brisa")
    voice = offered(table.reader)["Brisa (by name only)"]
    assert found(table.reader, "", character=voice) == [post.key]


def test_a_name_is_offered_only_to_those_who_can_read_a_post_with_it(table):
    threads.start_thread(table.gm.by, "Aside", "scene", who=audience.GMS)
    table.gm.write("Hush.", thread=3, name="Spy")
    table.gm.write("[private=Brisa]Hush.[/private]", name="Ghost")
    removing.delete_post(table.gm.by, table.gm.write("Oops.", name="Slip"))
    names = {"Spy", "Ghost", "Slip"}
    seen = [names & set(offered(each)) for each in (table.gm, table.player1, table.player2)]
    assert seen == [{"Spy", "Ghost"}, {"Ghost"}, set()]
    for name in (*names, "Nobody"):
        assert "No post matches" in page(table.player2, "", character=f"name:{name}")


def test_a_sheet_links_to_the_characters_posts_that_the_reader_can_see(table):
    spoken = table.player1.write("I wait.", character=1).key
    secret = table.player1.write("[gm]I steal.[/gm]", character=1).key
    table.player1.write("As myself.")
    link = re.search(r'href="[^"]*/(search/[^"]*)">Posts<', table.player2.read("characters/1/"))[1]
    listed = [
        re.findall(r'class="title" href="[^"]*/p/(\w+)/"', each.read(link))
        for each in (table.player2, table.gm)
    ]
    assert listed == [[spoken], [secret, spoken]]


@pytest.mark.django_db(transaction=True)
def test_posts_from_before_the_words_changed_are_found_after_migrating(table):
    hindi, split = table.gm.write("काम"), table.gm.write("salt [gm]x[/gm] door")
    call_command("migrate", "search", "0001", verbosity=0)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE threads_part SET words = replace(text, 'काम', 'कम')")
    call_command("migrate", verbosity=0)
    assert [found(table.reader, q) for q in ("काम", "कम", '"salt door"')] == [
        [hindi.key],
        [],
        [split.key],
    ]
