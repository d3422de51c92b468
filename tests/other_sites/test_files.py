"""Folders, ZIPs and the files that go with a page; what is never followed; and the limits."""

import base64
import io
import random
import stat
import zipfile
from contextlib import suppress

import pytest

from games.refusal import Refusal
from pbp.other_sites import files as listing
from pbp.other_sites.records import OldPost, Progress
from tests.other_sites.reading import Brought, bring, parsed, records, save
from tests.other_sites.samples import Post, discord_export, discord_message, phpbb_page, png, zipped

PAGE = phpbb_page(Post(1, "ada", "a"))


def showing(address):
    return phpbb_page(Post(1, "ada", f'<img src="{address}" alt="The [gm] map">'))


@pytest.mark.parametrize("brought_as", ["page", "folder", "zip", "zip in a folder"])
def test_a_complete_page_brings_its_pictures_and_its_companions_are_no_error(tmp_path, brought_as):
    files = {
        "game/Zoë • Road.html": showing("./Zo%C3%AB%20%E2%80%A2%20Road_files/file(1).php"),
        "game/Zoë • Road_files/file(1).php": png(),
        "game/Zoë • Road_files/saved_resource.html": "<html>An advert",
        "game/Zoë • Road_files/app.js.download": "{}",
        "game/Renamed-Dateien/frame.html": "<html>An advert",
        "game/.DS_Store": "x",
        "__MACOSX/game/._Road.html": "x",
    }
    save(tmp_path, {"a.zip": zipped(files)} if "zip" in brought_as else files)
    place = tmp_path / {"page": "game/Zoë • Road.html", "zip": "a.zip"}.get(brought_as, "")
    pictures = []
    for record in records(place):
        if not isinstance(record, Progress):
            (picture,) = record.body
            with picture.open() as opened:
                pictures.append(opened.read())
            assert parsed(record.body)[0].images == ("a1",)
            assert parsed([picture.otherwise])[0].text == "(picture: The gm map)"
    assert pictures == [png()]


def test_a_picture_saved_inside_its_page_is_brought(tmp_path):
    brought = bring(tmp_path, showing(f"data:image/png;base64,{base64.b64encode(png()).decode()}"))
    assert [picture.open().read() for picture in brought.pictures] == [png()]


def test_a_zip_from_a_mac_finds_folders_with_accents(tmp_path):
    folder = "Zoe\u0308_files".encode()
    made = zipped({"a.html": showing("Zo%C3%AB_files/a.png"), "?" * len(folder) + "/a.png": png()})
    assert bring(tmp_path, {"a.zip": made.replace(b"?" * len(folder), folder)}).pictures


@pytest.mark.parametrize(
    "address",
    [
        *["../a.png", "%2e%2e/a.png", "..\\a.png", "in/../../a.png", "{top}/a.png"],
        *["file://{top}/a.png", "{top}/game/own.png", "link.png", "linked/a.png", "a%00.png"],
    ],
)
@pytest.mark.parametrize("place", ["game/a.html", "game", ""])
def test_a_pictures_path_never_leads_out_of_its_pages_folder(tmp_path, address, place):
    page = showing(address.format(top=tmp_path))
    save(
        tmp_path, {"a.png": png(), "game/own.png": png(), "game/in/b.css": "", "game/a.html": page}
    )
    (tmp_path / "game/link.png").symlink_to(tmp_path / "a.png")
    (tmp_path / "game/linked").symlink_to(tmp_path)
    brought = Brought(list(records(tmp_path / place)))
    assert not brought.pictures and "(picture: The gm map)" in brought.html


def test_a_symbolic_link_is_neither_page_nor_picture(tmp_path):
    link = zipfile.ZipInfo("a.png")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    made = zipped({"a.html": showing("a.png"), link: "b.png", "../c.html": "not a thread"})
    save(tmp_path, {"other.html": phpbb_page(Post(2, "bob", "b")), "game/a.zip": made})
    (tmp_path / "game/link.html").symlink_to(tmp_path / "other.html")
    brought = Brought(list(records(tmp_path / "game")))
    assert len(brought.posts) == 1 and not brought.pictures


def test_a_page_with_no_ending_is_read_and_a_stray_file_is_told_of(tmp_path):
    brought = bring(tmp_path, {"viewtopic.php": PAGE, "notes.txt": "Buy rope"})
    assert brought.posts and brought.left_out == {"files that hold no thread, such as notes.txt": 1}


def packed(content, method):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        archive.writestr("a.html", content)
    return data.getvalue()


REFUSED = {
    "notes.txt": (lambda: "Buy rope", "holds no thread.*phpBB"),
    "index.html": (lambda: "<html>Welcome", "holds no thread.*phpBB"),
    "list.json": (lambda: "[1]", "holds no thread.*DiscordChatExporter"),
    "empty.zip": (lambda: zipped({}), "holds no thread"),
    "empty.json": (lambda: "", "cut short"),
    "cut.json": (lambda: discord_export(discord_message(1, "ada", "a"))[:-30], "cut short"),
    "a.mhtml": (lambda: "From: <Saved by Blink>", "single file.*Webpage, Complete"),
    "a.webarchive": (lambda: b"bplist00", "single file.*Page Source"),
    "discord.html": (lambda: "<div class=chatlog>", "again as JSON"),
    "cut.zip": (lambda: zipped({"a.html": PAGE})[:-9], "damaged"),
    "inner.zip": (lambda: zipped({"b.zip": zipped({"a.html": PAGE})}), "inside a ZIP"),
    "bomb.zip": (lambda: zipped({"a.json": bytes(11 * 2**20)}), "500 times its size"),
    "bzip2.zip": (lambda: packed(PAGE, zipfile.ZIP_BZIP2), "ordinary ZIP"),
    "large.html": (lambda: PAGE + " " * 2**23, "too large.*several pages"),
    "busy.html": (lambda: PAGE + "<br>" * 200_000, "too large.*several pages"),
    "deep.html": (lambda: PAGE + "<div>" * 1001, "nested over 1,000 deep"),
    "open.html": (lambda: PAGE + "<p>" + "<b>" * 900 + "<p>a" * 2000, "too large"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_by_name_with_the_cause(tmp_path, name):
    content, cause = REFUSED[name]
    save(tmp_path, {name: content()})
    with pytest.raises(Refusal, match=f"{name}.*{cause}"):
        list(records(tmp_path / name))


def test_a_missing_file_is_refused_by_name(tmp_path):
    with pytest.raises(Refusal, match=r"gone\.json cannot be read"):
        list(records(tmp_path / "gone.json"))


@pytest.mark.parametrize(
    "limit, most, cause",
    [("MOST_BYTES", 9000, "over 1 GB"), ("MOST_FILES", 20, "too many files")],
)
def test_the_limits_hold_for_all_files_together_before_any_is_read(
    tmp_path, monkeypatch, limit, most, cause
):
    monkeypatch.setattr(listing, limit, most)
    made = zipped({f"{number}.html": PAGE for number in range(10)})
    save(tmp_path, {"a.zip": made, "b.zip": made})
    assert isinstance(next(records(tmp_path / "a.zip")), OldPost)
    with pytest.raises(Refusal, match=cause):
        next(records(tmp_path))


def test_a_zips_index_is_not_read_if_it_is_too_long(tmp_path):
    save(tmp_path, {"a.zip": zipped({f"{number}{'x' * 60_000}": "" for number in range(150)})})
    with pytest.raises(Refusal, match="too many files"):
        next(records(tmp_path))


def test_a_zip_damaged_anywhere_is_read_or_refused(tmp_path):
    dice, refused = random.Random(4), 0
    whole = zipped({"a.html": PAGE, "b.json": discord_export(discord_message(1, "ada", "a"))})
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[dice.randrange(-200, 60)] = dice.randrange(256)
        refused += 1
        with suppress(Refusal):
            bring(tmp_path, {"a.zip": bytes(damaged)})
            refused -= 1
    assert 0 < refused < 300


def test_progress_rises_through_a_long_file_to_its_size(tmp_path):
    export = discord_export(*(discord_message(number, "ada", "a") for number in range(1500)))
    told = [record for record in bring(tmp_path, export).records if isinstance(record, Progress)]
    done = [progress.done for progress in told]
    assert len(done) > 2 and done == sorted(done) and told[-1] == Progress(len(export), len(export))
