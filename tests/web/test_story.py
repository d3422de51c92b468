"""Downloading the story."""

import io
import re
from base64 import b64decode
from xml.etree import ElementTree
from zipfile import ZIP_STORED, ZipFile

import pytest
from PIL import Image

from pbp import audience
from pbp.actions.posts import images, removing
from pbp.actions.threads.starting import start_thread
from pbp.web.story import runs

EVERYTHING = {"threads": [1, 2], "mechanics": "on", "ooc": "on", "secrets": "on"}
MESSY = (
    "# Heading\n\nA <b> & “c” \ufffe\x0b 🐉 שלום\n"
    "next [b][i]line[/b][/i] ||hid|| ((aside))\n\n---\n\n"
    "- one\n- [gm]two[/gm]\n\n|a|b|\n|-|-:|\n|1|2|\n\n[spoiler=T]x[/spoiler] [quote=Z]q[/quote]\n\n"
    "[list=a][*]i[/list] `code` [link](https://example.org/?a=1&b=2) @player2"
)


def download(person, kind="html", **choice):
    response = person.get("story/", data={**(choice or EVERYTHING), "format": kind})
    assert response.status_code == 200
    return response.getvalue()


def words(person, kind, **choice):
    data = download(person, kind, **choice)
    if kind == "html":
        return data.decode()
    with ZipFile(io.BytesIO(data)) as epub:
        return "".join(epub.read(n).decode() for n in epub.namelist() if not n.endswith(".jpg"))


def picture(table, person, **options):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(file, "PNG")
    key = images.upload(person.by, file.getvalue(), **options).key
    return f"![A map]({table.url(f'i/{key}/')})"


@pytest.fixture
def told(table):
    table.gm.write(
        "OPEN ((ASIDE)) [private=player1]MINE[/private][private=player2]THEIRS[/private]"
    )
    table.player1.write("[roll=CLIMB]1d6[/roll]")
    table.player1.write("[gm][roll=SNEAK]1d6[/roll][/gm]")
    table.player1.write("CHAT", thread=2)
    table.gm.move("trophy", about=1)
    removing.hide_post(table.gm.by, table.player1.write("CRUEL"), "Unkind")
    for number, person in ((3, table.player1), (4, table.player2)):
        start_thread(table.gm.by, f"SIDE{number}", "scene", who=audience.of([person.seat.number]))
        person.write(f"[roll=PRIVATE{number}]1d6[/roll]", thread=number)
    return table


def found(text):
    marks = "OPEN|ASIDE|MINE|THEIRS|CLIMB|SNEAK|CHAT|trophy|CRUEL|SIDE[34]|PRIVATE[34]"
    return set(re.findall(marks, text))


@pytest.mark.parametrize("who", ["gm", "player1", "reader"])
def test_by_default_it_holds_what_the_whole_table_saw(told, who):
    person = getattr(told, who)
    text = person.get("story/", data=person.form("story", "story/").data).getvalue().decode()
    assert found(text) == {"OPEN", "ASIDE", "CLIMB", "CHAT", "trophy"}


@pytest.mark.parametrize("kind", ["html", "epub"])
def test_it_holds_only_what_is_chosen_of_what_its_reader_may_see(told, kind):
    def chosen(**choice):
        return found(words(told.player1, kind, **choice))

    assert chosen(threads=[1]) == {"OPEN"}
    assert chosen(threads=[1], ooc="on", secrets="on") == {"OPEN", "ASIDE", "MINE"}
    assert chosen(threads=[1], mechanics="on", secrets="on") == {
        *("OPEN", "MINE", "CLIMB", "SNEAK", "trophy")
    }
    assert chosen(threads=[3], mechanics="on") == {"SIDE3", "PRIVATE3"}
    refused = told.player1.get("story/", data={"threads": [4], "format": kind})
    assert refused.status_code == 422
    assert b"SIDE4" not in refused.content


def test_it_tells_a_test_as_the_page_does_and_keeps_a_hidden_ob(new_table):
    table = new_table("torchbearer")
    table.gm.move("call", who=1, skill="Health", ob=9, hidden=True)
    table.player1.move("roll", text="I leap.")
    table.player1.move("stand")
    shared = words(table.gm, "html", threads=[1], mechanics="on")
    assert "Brisa: Health, hidden Ob — fails." in shared
    assert "keeps the roll" not in shared and "Ob 9" not in shared
    assert "Brisa: Health, Ob 9 (hidden) — fails by" in words(table.gm, "html")


def test_it_is_for_members_only(new_table):
    assert new_table(public=True).outsider.get("story/").status_code == 404


def test_the_page_holds_its_images_and_loads_nothing(table):
    picture(table, table.player1, portrait_of=table.player1.character)
    table.player1.write(picture(table, table.player1), character=1)
    table.player1.write("Again", character=1)
    table.gm.write(f"[gm]{picture(table, table.gm)}[/gm]")
    page = download(table.player2).decode()
    held = re.findall(r'"data:image/webp;base64,([^"]+)"', page)
    assert [Image.open(io.BytesIO(b64decode(each))).format for each in held] == ["WEBP"] * 2
    assert page.count('class="portrait"') == 2
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_the_epub_is_well_formed_and_its_manifest_is_whole(table):
    picture(table, table.player1, portrait_of=table.player1.character)
    table.player1.write(f"{MESSY} {picture(table, table.player1)} [roll]2d6[/roll]", character=1)
    data = download(table.player1, "epub")
    assert data[30:58] == b"mimetypeapplication/epub+zip"
    with ZipFile(io.BytesIO(data)) as epub:
        assert epub.testzip() is None
        assert epub.infolist()[0].compress_type == ZIP_STORED
        package = ElementTree.fromstring(epub.read("book/package.opf"))
        listed = {item.get("href") for item in package.iterfind(".//{*}item")}
        held = {name.removeprefix("book/") for name in epub.namelist() if name.startswith("book/")}
        assert listed == held - {"package.opf"}
        pages = [ElementTree.fromstring(epub.read(f"book/{n}")) for n in held if "xhtml" in n]
    sources = {image.get("src") for page in pages for image in page.iterfind(".//{*}img")}
    assert len(sources) == 2
    assert sources <= listed
    assert any("A <b> & “c”" in "".join(page.itertext()) for page in pages)


def test_a_careless_link_becomes_a_valid_address(table):
    table.player1.write("[url=https://example.org/100%/a%20b|c?x={1}#d#e]a map[/url]")
    address = "https://example.org/100%25/a%20b%7Cc?x=%7B1%7D#d%23e"
    assert f'href="{address}"' in words(table.player1, "epub")


@pytest.mark.parametrize("kind", ["html", "epub"])
def test_it_is_sent_a_few_posts_at_a_time_and_misses_none(table, monkeypatch, kind):
    monkeypatch.setattr(runs, "MOST_POSTS", 2)
    for number in range(9):
        table.player1.write(f"Post {number}.")
    response = table.player1.get("story/", data={"threads": 1, "format": kind})
    assert sum(map(bool, response.streaming_content)) > 5
    assert re.findall(r"Post (\d)\.", words(table.player1, kind)) == list("012345678")
