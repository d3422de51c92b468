import re
from urllib.parse import urlencode

import pytest
from django.core.management import call_command
from django.db import connection, models
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pbp import audience
from pbp.actions.posts import editing, posting, removing
from pbp.actions.threads import starting as threads
from pbp.queries import search as finding
from pbp.search import index
from pbp.search.words import terms_of
from pbp.threads.models import Part, Post


def page(person, q, **more):
    return person.read("search/?" + urlencode({"q": q, **more}))


def found(person, q, **more):
    return re.findall(r'class="title" href="[^"]*/p/(\w+)/"', page(person, q, **more))


def excerpt(person, q):
    return re.search(r'<p class="under" dir="auto">(.*)</p>', page(person, q))[1]


def test_any_way_of_typing_a_word_finds_it(table):
    for text, queries in [
        ("I don’t trust it.", ["don't", "DON’T", "trust don‘t"]),
        ("Zoë’s café", ["zoe", "ZOË", "Zoe\u0308", "cafe", "ｃａｆｅ"]),
        ("Bjørn of the Straße", ["bjorn", "strasse"]),
        ("The salt door opens.", ['"salt door"', "“salt  door”", '"salt door', "door, salt!"]),
        ("A por\u00adtcul\u00adlis", ["portcullis", "\u200eport\u200bcullis"]),
        ("Three goblins", ["goblin"]),
        ("彼女は東京の門を開けた", ["東京", "門", "開けた"]),
        ("검은 문을 열었다", ["문", "열었다"]),
        ("Дверь открыта, הדלת", ["ДВЕРЬ", "הדלת"]),
        ("Sink or swim, not near me", ["OR", "sink OR swim", "NOT", "NEAR(sink", "-swim", "me:*"]),
        ("A **bold**ly 4d6+1 snake_case", ["boldly", "4d6+1", "snake_case"]),
    ]:
        key = table.gm.write(text).key
        assert {query: found(table.reader, query) for query in queries} == {
            query: [key] for query in queries
        }
    for query in ['"door salt"', '"goblin"', "京東", "salt OR goblins", "%", "*", '""', ""]:
        assert found(table.reader, query) == []


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(max_size=40) | st.text("'\"*^:&|!()<->\\%_{}+ \x00aé語", max_size=20))
def test_whatever_is_typed_finds_a_post_of_the_same_words(table, query):
    page(table.player1, query)
    post = table.posts()[-1] if table.posts() else table.gm.write("First.")
    Part.objects.create(post=post, text=query.replace("\x00", ""))
    if terms := terms_of(query.replace("\x00", "")):
        assert finding.matches(finding.searchable(table.gm.viewer), terms) == [post.pk]


def test_an_overlong_query_is_refused_and_kept(table):
    response = table.gm.get("search/", data={"q": "rope " * 100})
    assert "can be 300 characters" in response.text
    assert "rope rope" in response.text


def test_secrets_make_no_hit_count_or_excerpt_for_others(table, new_table):
    new_table(slug="other").gm.write("An amulet elsewhere.")
    threads.start_thread(table.gm.by, "Aside", "scene", who=audience.GMS)
    table.gm.write("The amulet is cursed.", thread=3)
    key = table.gm.write("The chest [private=Brisa]hides an amulet and[/private] creaks.").key
    assert "2 posts" in page(table.gm, "amulet")
    assert found(table.player1, "amulet chest") == [key]
    assert "No post matches" in page(table.player2, "amulet")
    assert found(table.player2, "amulet", thread=3) == found(table.player2, "chest amulet") == []
    assert excerpt(table.player2, "chest creaks") == "The <mark>chest</mark> <mark>creaks</mark>."


def test_spoilers_stay_out_of_excerpts_even_round_a_secret(table):
    table.gm.write("Rope ||butler|| and\n\n[spoiler]maid [gm]cook[/gm] **vicar**[/spoiler] end")
    for query in ("rope", "butler", "cook"):
        shown = re.sub("</?mark>", "", excerpt(table.gm, query))
        assert shown == "Rope (spoiler) and (spoiler) end"


def test_an_excerpt_shows_the_words_round_the_hit_as_text(table):
    table.gm.write("stone " * 200 + "<b>a Needle</b> & " + "water " * 200)
    shown = excerpt(table.reader, "needle")
    assert "&lt;b&gt;a <mark>Needle</mark>&lt;/b&gt; &amp; water" in shown
    assert re.fullmatch("… stone .{200,320} water …", shown)
    assert "<article" not in page(table.reader, "needle")


def test_edited_deleted_and_hidden_text_is_not_found(table):
    first, second, third = (table.player1.write(f"Lantern {n}") for n in range(3))
    editing.edit_post(table.player1.by, first, posting.read_prose(table.player1.viewer, "Torch"), 0)
    removing.delete_post(table.player1.by, second)
    removing.hide_post(table.gm.by, third, "A lantern too many.")
    assert (found(table.gm, "lantern"), found(table.gm, "torch")) == ([], [first.key])
    removing.restore_post(table.gm.by, third)
    assert found(table.gm, "lantern") == [third.key]


def test_results_are_filtered_and_paged_newest_first(table):
    keys = [table.gm.write(f"Rope {n}").key for n in range(21)]
    talk, brisa = table.player1.write("Rope?", 2).key, table.player1.write("Rope!", character=1).key
    assert found(table.reader, "rope", thread=2) == [talk]
    assert found(table.reader, "rope", character=1) == [brisa]
    assert found(table.reader, "rope", character="9" * 30) == []
    pages = [found(table.reader, "rope", thread=1, page=n) for n in (1, 2)]
    assert pages == [[brisa, *keys[:1:-1]], keys[1::-1]]


def work_of(search):
    """What the database did for a search: SQLite's steps, or the rows that PostgreSQL read."""
    if connection.vendor == "sqlite":
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
        search()
        connection.connection.set_progress_handler(None, 1)
        return len(steps)
    read = "SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) FROM pg_stat_xact_user_tables"
    with connection.cursor() as cursor:
        cursor.execute("SELECT gin_clean_pending_list(%s)", [index.NAME])  # as a vacuum does
        cursor.execute("ANALYZE threads_part, threads_post")
        cursor.execute(read)
        (before,) = cursor.fetchone()
        search()
        cursor.execute(read)
        return cursor.fetchone()[0] - before


def test_a_rare_word_is_looked_up_and_not_scanned_for(table):
    rare = table.gm.write("A basilisk.")
    like = {"thread": rare.thread, "event": rare.event, "created": rare.created}
    posts = Post.objects.bulk_create(Post(seq=n, **like) for n in range(2, 3002))
    Part.objects.bulk_create(Part(post=post, text="the cold stair") for post in posts)
    table.reader.read("")

    def search():
        assert found(table.reader, "basilisk") == [rare.key]
        assert found(table.reader, "basilisk", thread=1) == [rare.key]

    assert work_of(search) < len(posts)


@pytest.mark.django_db(transaction=True)
def test_the_index_survives_a_migration_that_remakes_its_table(table):
    before = table.gm.write("A wyvern before.")
    old, new = Part._meta.get_field("excerpt"), models.CharField(max_length=999, blank=True)
    new.set_attributes_from_name("excerpt")
    new.model = Part
    with connection.schema_editor() as editor:
        editor.alter_field(Part, old, new)
        editor.alter_field(Part, new, old)
    during = table.gm.write("A wyvern during.")
    call_command("migrate", verbosity=0)
    after = table.gm.write("A wyvern after.")
    assert found(table.gm, "wyvern") == [after.key, during.key, before.key]
