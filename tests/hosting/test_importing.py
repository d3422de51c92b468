"""An export is untrusted: what is wrong in one is refused by name, or made harmless."""

import json
import re
import struct
import zipfile
from io import BytesIO

import pytest
from django.apps import apps
from django.utils import timezone

from games.dice import log
from games.refusal import Refusal
from pbp.actions.campaigns import configuring as campaigns
from pbp.campaigns.models import Campaign
from pbp.play.models import Procedure
from pbp.threads.models import Bookmark, Part, Thread
from pbp.transfer import archive, contents, exporting, fragments, importing
from tests.hosting.files import Unpacked, assert_carries_on, garble


def imported(path):
    with archive.opening(path, archive.EXPORT) as source:
        return importing.read(source)


def test_every_model_either_travels_or_stays():
    listed = [cargo.label for cargo in contents.TRAVELS]
    listed += [label for labels in contents.STAYS.values() for label in labels]
    assert sorted(listed) == sorted(model._meta.label_lower for model in apps.get_models())


def test_what_travels_refers_only_to_what_came_before_it_and_holds_no_token():
    earlier = set()
    for cargo in contents.TRAVELS:
        assert set(cargo.left) <= {field.name for field in cargo.model._meta.fields}
        for name, field in cargo.columns.items():
            assert not field.is_relation or field.related_model in earlier, field
            assert not re.search("token|password|seed|address|email|private", name), field
        earlier.add(cargo.model)


def _set(table, column, value, **which):
    return lambda file: file.first(table, **which).update({column: value})


def _add(name, content=b"x"):
    return lambda file: file.files.update({name: content})


def _forge_a_die(file):
    entry = file.first("rolls.entry", kind="roll")
    entry["body"] = entry["body"].replace('"dice": [[', '"dice": [[6, 6], [')


def _show_other_dice(file):
    file.first("rolls.entry", kind="roll")["captions"][0]["faces"][0] += 1


def _commit_to_a_used_seed(file):
    """Properly signed, as by a site that the campaign passed through."""
    entries, key = file.tables["rolls.entry"], bytes(32)
    campaign, used = file.tables["campaigns.campaign"][0]["log_id"], entries[1]
    opening = json.dumps({"key": log.public_key(key), "reason": "import"})

    def header(entry):
        names = ("n", "prev", "time", "kind", "roller", "next", "digest")
        return log.Header(campaign, *map(entry.get, names))

    for like in ({**entries[0], "body": opening, "digest": log.digest(opening)}, used):
        last = entries[-1]
        entry = {**like, "id": last["id"] + 1, "n": last["n"] + 1, "prev": header(last).hash()}
        entries.append({**entry, "sig": log.sign(key, header(entry))})


def _spoil_the_last_image(file):
    last = [row for row in file.tables["writing.image"] if not row["pdf_name"]][-1]
    file.files[f"uploads/{last['key']}"] = b"<svg onload=alert(1)>"


def _test_nobody(file):
    file.tables["play.procedure"][-1]["open"] = True
    for character in file.tables["characters.character"]:
        character["number"] += 100


def _in_party(**state):
    return lambda file: file.first("campaigns.party")["state"].update(state)


def _in_history(file):
    file.first("campaigns.change", kind="party")["before"]["dying"] = [77]


def _side_too_few(file):
    for row in file.tables["play.procedure"]:
        row["state"]["bout"]["attempts"] = []


SPOILT = {
    "at 'dying.0': there is no character 99": _in_party(dying=[99]),
    "'lamp' is unknown": _in_party(lights=[{"kind": "lamp", "left": -1}]),
    "'dance' is unknown": _in_party(deeds={"1 dance": {"kind": "dance", "args": [], "saw": {}}}),
    "the history of party '1' breaks the rules": _in_history,
    "the history of character 'x', which is not": _set(
        "campaigns.change", "target", "x", kind="character"
    ),
    "the history of procedure '1' breaks": _set(
        "campaigns.change", "after", None, target="1", kind="procedure"
    ),
    "a post is of test 999": _set("threads.post", "procedure", 999),
    "both open and finished": _set("play.procedure", "open", True, open=False),
    "does not fit together": _side_too_few,
    "newer release of pbp (format 2": lambda file: file.manifest.update(version=2),
    "it has the table 'music.song'": lambda file: file.tables.update({"music.song": [{"id": 1}]}),
    "has the column 'webhook'": _set("campaigns.campaign", "webhook", "x"),
    "Open it with `pbp restore`": lambda file: file.manifest.update(format="pbp-backup"),
    "leaves its folder: '../x'": _add("../x"),
    "leaves its folder: '/x'": _add("/x"),
    "leaves its folder: 'uploads/../../x'": _add("uploads/../../x"),
    "leaves its folder: 'C:x'": _add("C:x"),
    "tables/threads.part.jsonl is missing": lambda file: file.tables.pop("threads.part"),
    "holds 4 of 5 uploads": lambda file: file.files.popitem(),
    "a game that this site lacks": _set("campaigns.campaign", "game", "chess"),
    "its body does not match its digest": _forge_a_die,
    "so one is missing": lambda file: file.tables["rolls.entry"].pop(3),
    "commits to one seed twice": _commit_to_a_used_seed,
    "shown otherwise than it was signed": _show_other_dice,
    "entry 0: it would be shown otherwise": _set("rolls.entry", "voided", True),
    "the sheet of character 1 breaks the rules": _set("characters.character", "sheet", {"x": 1}),
    "party 1 breaks the rules": _set("campaigns.party", "state", {"phase": "lunch"}),
    "there is no character": _test_nobody,
    "a member who cannot be in it": _set("characters.character", "squad", "Rats"),
    "it has no GM": _set("campaigns.seat", "role", "player"),
    "role in row 1 of campaigns.seat is not one of": _set("campaigns.seat", "role", "king"),
    "names a row that is not in the file": _set("threads.part", "post_id", 10**7),
    "id in row 2 of threads.post is out of order": _set("threads.post", "id", 10**7),
    "source in row 1 of threads.post is not text": _set("threads.post", "source", "a\0b"),
    "seq in row 1 of threads.post is not a whole": _set("threads.post", "seq", 10**30),
    "names in row 1 of threads.post is malformed": _set("threads.post", "names", {"a": 1}),
    "audience in row 1 of threads.part is malformed": _set("threads.part", "audience", "all"),
    "is longer than 120": _set("threads.thread", "title", "x" * 121),
    "key in row 1 of writing.image is malformed": _set("writing.image", "key", "../../x"),
    "slug in row 1": _set("campaigns.campaign", "slug", "../admin"),
    "its rows do not fit together": _set("threads.thread", "number", 2),
    "something that no export carries": _set("campaigns.change", "field", "user"),
    "is not one that this site could store": _spoil_the_last_image,
}


@pytest.mark.parametrize("cause", SPOILT)
def test_a_spoilt_export_is_refused_with_the_cause_and_changes_nothing(
    cause, export, tmp_path, db, settings
):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    file = Unpacked(export)
    SPOILT[cause](file)
    with pytest.raises(Refusal, match=re.escape(cause)):
        imported(file.pack(tmp_path / "spoilt.zip"))
    assert not Campaign.objects.exists()
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_a_file_that_is_cut_short_or_garbled_anywhere_is_refused(export, tmp_path):
    whole, path = export.read_bytes(), tmp_path / "broken.zip"
    with zipfile.ZipFile(export) as packed:
        garbled = [garble(whole, each) for each in packed.infolist() if each.file_size]
    cut = [whole[:end] for end in (0, 1, 30, len(whole) // 2, len(whole) - 1)]
    for content in cut + garbled:
        path.write_bytes(content)
        with pytest.raises(Refusal, match=r"damaged|not a ZIP"):
            imported(path)


def test_missing_rows_are_noticed(export, tmp_path, db):
    file = Unpacked(export)
    file.tables["rolls.entry"].pop()
    with pytest.raises(Refusal, match=r"rolls.entry holds \d+ of \d+ rows"):
        imported(file.pack(tmp_path / "short.zip", recount=False))


def test_an_export_that_unpacks_to_over_a_gigabyte_is_refused_unread(export, tmp_path):
    content = bytearray(export.read_bytes())
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 1024**3)
    (tmp_path / "huge.zip").write_bytes(content)
    with pytest.raises(Refusal, match="the limit is 1 GB"):
        imported(tmp_path / "huge.zip")


def test_an_import_loses_nothing(export, tmp_path, db, settings):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    with archive.creating(tmp_path / "again.zip", archive.EXPORT) as out:
        exporting.write(imported(export), out)
    assert_carries_on(Unpacked(tmp_path / "again.zip"), Unpacked(export))


def test_an_import_is_made_safe_and_keeps_each_readers_place(export, tmp_path, table):
    table.gm.write("Ids here are already in use.")
    file = Unpacked(export)
    file.tables["threads.part"][0]["html"] = '</div><script>x</script><table onclick="x">'
    file.tables["threads.thread"][0]["notes_html"] = '<p><a href="javascript:x">Now'
    for test in file.tables["play.procedure"]:
        test["deadline"] = "2020-01-01T00:00:00+00:00"
    for thread in file.tables["threads.thread"]:
        del thread["pinned"]  # as if from a release before it
    campaign = imported(file.pack(tmp_path / "unsafe.zip"))

    parts = Part.objects.filter(post__thread__campaign=campaign).order_by("id")
    assert parts[0].html.startswith("&lt;script>x&lt;/script><table>")
    assert "</table>" in "".join(part.html for part in parts.filter(post=parts[0].post))
    notes = Thread.objects.get(campaign=campaign, number=1).notes_html
    assert notes == '<p><a rel="nofollow noopener noreferrer">Now</a></p>'
    place = Bookmark.objects.get(thread__campaign=campaign, thread__number=2, seat__name="player1")
    assert "painted" in place.thread.posts.get(pk=place.read).source
    assert not campaign.seats.exclude(user=None)
    assert not Procedure.objects.filter(open=True, deadline__lt=timezone.now())


@pytest.mark.parametrize(
    ("html", "safe"),
    [
        ("<img src=x onerror=alert(1)>", "&lt;img src=x onerror=alert(1)>"),
        ('<img src="https://example.org/i/a/">', ""),
        ('<img src="/c/a/i/k/" onerror="x">', '<img src="/c/a/i/k/">'),
        ('<p style="x" hx-post="/" class="ooc">', '<p class="ooc"></p>'),
        ('<a href="java&#115;cript:x">', '<a rel="nofollow noopener noreferrer"></a>'),
        ("<SCRIPT>x</SCRIPT><!-- <p", "&lt;SCRIPT>x&lt;/SCRIPT>&lt;!-- &lt;p"),
        ('<form action="<p>">', '&lt;form action="&lt;p>">'),
        ("<div><em>x</div></article></div>", "<div><em>x</em></div>&lt;/article>"),
    ],
)
def test_only_what_the_markup_could_have_written_is_kept(html, safe):
    assert fragments.clean_whole(html, "/c/a/i/") == safe


def test_the_gm_can_download_an_export_once_the_campaign_has_ended(table):
    table.player1.write("[private]Only for the GM.[/private]")
    assert table.gm.send("gm/export/").status_code == 404
    assert 'id="export"' not in table.gm.read("gm/settings/")

    campaigns.configure(table.gm.by, {"status": "ended"})
    for other in (table.cogm, table.player1, table.reader, table.outsider):
        assert other.send("gm/export/").status_code == 404
    file = Unpacked(BytesIO(table.gm.form("export", "gm/settings/").send().getvalue()))
    assert file.first("threads.part", text="Only for the GM.")
    assert "gm downloaded the whole campaign" in table.player2.read()
