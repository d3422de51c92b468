"""What counts towards an account's quota, and what a full account can still do."""

import json
import re
from collections import Counter

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.refusal import Refusal
from pbp import audience, sweep
from pbp.accounts.models import User
from pbp.actions.accounts import private_notes
from pbp.actions.accounts.erasing import erase
from pbp.actions.characters import library, npcs, sheets
from pbp.actions.pages.writing import edit_page, write_page
from pbp.actions.posts import images, pictures, posting, removing, reports, secrets
from pbp.actions.seats import membership
from pbp.campaigns.models import Event
from pbp.characters.models import KeptNpc
from pbp.ledger import Act
from pbp.limits import counting, quota, rates
from pbp.limits.quota import MB
from pbp.queries import storage
from pbp.threads.models import Part
from pbp.writing import file_sizes
from pbp.writing.models import Draft, Image, SheetDraft
from tests.actions.test_rates import autosave, edit, leave
from tests.table import Person
from tests.web.routes import png

STORAGE, STEP = "/accounts/storage/", "characters/new/steps/mine/"
FULL = "its storage quota is 1 MB"


@pytest.fixture(autouse=True)
def small(settings, tmp_path):
    settings.MEDIA_ROOT, settings.QUOTA_MB = tmp_path, 1


def used(person):
    return quota.use_of(person.user.pk).stored


def kinds(person):
    return Counter(dict(zip(quota.KINDS, storage.by_kind(person.user.pk).values(), strict=True)))


def fill(person, leaving=0):
    """With a picture of just the size."""
    size = MB - used(person) - leaving
    return Image.objects.create(campaign=person.campaign, seat=person.seat, size=size)


def totals():
    with connection.cursor() as cursor:
        for name in (counting.BY_SEAT, counting.BY_ACCOUNT):
            cursor.execute(f"SELECT owner, kind, bytes FROM {name} WHERE bytes <> 0 ORDER BY 1, 2")
            yield cursor.fetchall()


def kept_npc(gm):
    number = npcs.add_npcs(gm.by, "Rat", gm.campaign.rulebook.quick_npc(2)).result
    return gm.campaign.characters.get(number=number)


def test_a_post_counts_in_bytes_with_its_html_and_an_edit_keeps_counting_the_old(table):
    player, text = table.player1, "é&" * 500
    before = kinds(player)
    post = player.write(text)
    part = post.parts.get()
    shown = counting.ROW + len((part.html + part.text + part.words).encode())
    assert len(part.html) > 3000
    assert kinds(player) - before == {"posts": 1500 + shown, "records": 2 * counting.ROW}
    edit(player, post, "Short")
    assert kinds(player)["versions"] == shown and kinds(player)["posts"] - before["posts"] < 300
    assert used(player) == kinds(player).total()


def test_new_characters_count_for_their_maker(table):
    before, sheet = used(table.cogm), table.campaign.rulebook.quick_npc(2)
    npcs.add_npcs(table.cogm.by, "Rat", sheet, 30)
    sheets.make_npc(table.cogm.by, "Cat", sheet)
    stored = len(json.dumps(table.campaign.characters.get(name="Cat").sheet))
    assert used(table.cogm) - before == 31 * stored + 4 * counting.ROW


def test_a_gm_cannot_fill_a_players_quota_by_editing_and_hiding(table):
    post = table.player1.write("Mine")
    player, gm = used(table.player1), used(table.gm)
    edit(table.gm, post, "word " * 2000)
    removing.hide_post(table.gm.by, post, "Too long")
    assert used(table.player1) <= player and used(table.gm) > gm + 30_000


def test_a_line_that_is_secret_from_its_mover_does_not_show_in_their_total(table):
    act = Act(table.player1.by, table.campaign, table.player1.seat, "test")
    before = used(table.player1)
    posting.add(act, table.thread(), lines=[posting.line("The guard saw her.", ",g,")])
    assert Part.objects.filter(text="The guard saw her.").exists()
    assert used(table.player1) == before


def test_the_running_totals_match_a_recount_after_every_kind_of_change(table):
    gm, player = table.gm, table.player1
    post = player.write("[gm]Psst[/gm] " + "[roll]50d6[/roll]" * 10)
    secrets.reveal_secret(gm.by, post, 0, 0)
    edit(gm, other := player.write("First"), "Second")
    edit(player, other, "Third")
    reports.send(table.player2.by, other, "Dull")
    removing.delete_post(player.by, other)
    removing.restore_post(player.by, other)
    removing.delete_post(player.by, other)
    gm.move("trophy", about=1)
    undone = gm.send(f"gm/log/{Event.objects.get(summary__contains='trophy').key}/undo/")
    assert Event.objects.filter(verb="undo").exists(), undone
    rat = kept_npc(gm)
    images.upload(gm.by, png(), portrait_of=rat)
    rat.refresh_from_db()
    library.remove(library.keep(gm.viewer, rat, "Mouse"))
    library.keep(gm.viewer, rat, "Rat")
    for person in (gm, player):
        autosave(person, "t/1/reply/", "Unsent")
        person.form("step", STEP).send({"f-name": "Odo"}, keep="1")
        key = write_page(person.by, "Clues", "One [gm]Psst[/gm]").result
        edit_page(person.by, table.campaign.pages.get(key=key), "Two")
        private_notes.save(person.seat, "Mine")
        private_notes.save(person.seat, "Mine, and more", "Mine")
    gm.form().send(body="Unsent")
    assert set(+(kinds(gm) + kinds(player))) == set(quota.KINDS)
    for step in (lambda: None, lambda: erase(player.user), lambda: erase(gm.user)):
        step()
        running = list(totals())
        counting.recount(connection)
        assert running == list(totals())


def test_checking_is_one_query_that_reads_no_post(table):
    with CaptureQueriesContext(connection) as queries:
        quota.check_room(table.gm.user.pk, 1)
    [query] = queries
    read = set(re.findall(r"(?:FROM|JOIN) (\w+)", query["sql"]))
    assert read == {"accounts_user", "campaigns_seat", counting.BY_SEAT, counting.BY_ACCOUNT}


def test_the_sweep_measures_uploads_that_came_with_no_size(table):
    image, lost = (images.upload(table.gm.by, png()) for _ in range(2))
    assert kinds(table.gm)["uploads"] == 2 * default_storage.size(image.path)
    default_storage.delete(lost.path)
    Image.objects.update(size=None)
    assert file_sizes.measure_uploads in sweep.SENDERS and not sweep.once()
    assert kinds(table.gm)["uploads"] == image.size


def test_a_full_account_adds_nothing_in_any_campaign_and_keeps_its_text(
    table, new_table, monkeypatch
):
    gm, post, rat = table.gm, table.gm.write("Before"), kept_npc(table.gm)
    fill(new_table(slug="keep").gm)
    for form in (gm.form(), gm.form(None, f"p/{post.key}/edit/")):
        refused = form.send(body="Kept [b]whole[/b]")
        assert FULL in refused.text and "discard drafts or remove pictures" in refused.text
        assert form.again(refused)["body"] == "Kept [b]whole[/b]"
    assert FULL in gm.form().send(body="[roll]1d6[/roll]").text and table.rolls() == []
    assert FULL in autosave(gm, "t/1/reply/", "Unsent").json()["errors"]["body"][0]
    assert FULL in gm.send("/new/", {"name": "More", "game": "dare", "pace": 24}).text
    monkeypatch.setattr(pictures, "encode", lambda *_, **__: pytest.fail("it was decoded"))
    for adding in (
        lambda: images.upload(gm.by, png()),
        lambda: images.upload_campaign_picture(gm.by, png()),
        lambda: library.keep(gm.viewer, rat, "Rat"),
    ):
        with pytest.raises(Refusal, match=FULL):
            adding()
    assert not (Draft.objects.exclude(body="").exists() or KeptNpc.objects.exists())
    table.player1.write("Others have their own.")


def test_a_full_account_still_reads_moves_moderates_and_deletes_but_slowly(table):
    gm, player = table.gm, table.player1
    post = player.write("Before")
    autosave(player, "t/2/reply/", "A long draft")
    fill(gm, -1), fill(player, -10)
    gm.move("call")
    assert "Before" in player.read()
    with pytest.raises(Refusal, match="A move still works, with up to 2,000"):
        player.move("roll", text="x" * 2001)
    player.move("roll", text="x" * 2000)
    shorter = {"place": "t/2/reply/", "body": "A draft", "base": 1, "writer": "p", "count": 1}
    assert player.send("draft/", shorter).status_code == 200
    leave(gm, rates.WHEN_FULL, 1)
    membership.mute(gm.by, table.player2.seat, True)
    with pytest.raises(Refusal, match="200 changes an hour"):
        membership.mute(gm.by, table.player2.seat, False)
    leave(player, rates.WHEN_FULL, 0)
    removing.delete_post(player.by, post)
    membership.leave(player.by)


def test_an_unfinished_character_that_could_not_be_saved_says_so_until_it_is(table):
    picture, form = fill(table.player1), table.player1.form("step", STEP)
    told = form.send({"f-name": "Odo"}, keep="1", htmx=True).text
    assert "Not saved" in told and FULL in told and not SheetDraft.objects.exists()
    assert form.again(form.send({"f-name": "Odo"}, go="finish"))["f-name"] == "Odo"
    picture.delete()
    saved = form.send({"f-name": "Odo"}, keep="1", unsaved="1", htmx=True).text
    assert "hidden" in saved and "Not saved" not in saved and SheetDraft.objects.exists()


def test_only_its_uploader_removes_a_picture_and_nothing_is_left_naming_it(
    table, django_capture_on_commit_callbacks
):
    gm, brisa = table.gm, table.player1.character
    posted, spare = images.upload(gm.by, png()), images.upload(gm.by, png())
    face = images.upload(gm.by, png(), portrait_of=brisa)
    cover = images.upload_campaign_picture(gm.by, png())
    gm.write(f"![Map]({table.url(f'i/{posted.key}/')})")
    table.player1.write(f"[private=player2]![Map]({table.url(f'i/{spare.key}/')})[/private]")
    uses = storage.uses(gm.user.pk, [posted, spare, face, cover])
    assert [use.words for use in uses.values()] == [
        *("In a post of yours", "In no post of yours", "A portrait", "The campaign’s picture")
    ]
    ticked = {"picture": [f"barrow/{each.key}" for each in (posted, face, cover)] + ["\0", ""]}
    assert ticked["picture"][0] in gm.read(STORAGE)
    assert posted.key not in table.cogm.read(STORAGE)
    table.cogm.send(STORAGE, ticked)
    assert Image.objects.count() == 4
    with django_capture_on_commit_callbacks(execute=True):
        assert "Removed 3 pictures" in gm.send(STORAGE, ticked, follow=True).text
    assert kinds(gm)["uploads"] == spare.size and not default_storage.exists(posted.path)
    assert (table.player1.character.portrait, table.campaign.picture) == ("", "")
    assert "already been removed" in gm.send(STORAGE, ticked, follow=True).text
    assert "Nothing was removed" in gm.send(STORAGE, {}, follow=True).text
    assert "Map" in table.player2.read()


def test_a_removed_picture_reads_as_removed_wherever_its_post_shows(table):
    gone, kept = (table.url(f"i/{images.upload(table.gm.by, png()).key}/") for _ in range(2))
    post = table.gm.write(f"![Image]({gone}) ![Image]({gone})\n\n![<i>]({gone}) ![]({kept})")
    assert gone in table.player1.read()
    table.gm.send(STORAGE, {"picture": f"barrow/{gone.split('/')[-2]}"})
    story = b"".join(table.player1.get("story/?format=html&threads=1").streaming_content).decode()
    thread = table.player1.read()
    for page in (thread, table.gm.read(f"p/{post.key}/history/"), story):
        assert page.count("[Picture removed]") == 2 and "[Picture removed: &lt;i&gt;]" in page
        assert gone not in page
    assert f'<img src="{kept}" width=' in thread and "data:image/webp" in story


def test_storage_links_a_pictures_post_only_while_its_author_may_read_it(table):
    player, thread = table.player1, table.thread()
    post = player.write(f"![]({table.url(f'i/{images.upload(player.by, png()).key}/')})")
    assert f'<a href="{table.url(f"p/{post.key}/")}">{thread.title}</a>' in player.read(STORAGE)

    def unnamed():
        page = player.read(STORAGE)
        return "In a post of yours" in page and post.key not in page and thread.title not in page

    table.campaign.threads.update(audience=audience.GMS)
    assert unnamed()
    table.campaign.threads.update(audience=audience.EVERYONE)
    membership.remove(table.gm.by, player.seat, ban=False)
    assert unnamed()


def test_room_is_made_even_in_a_campaign_that_one_has_left(table):
    player = table.player1
    autosave(player, "t/1/reply/", "x" * 150_000)
    picture = fill(player)
    assert "Storage: 1.0 MB of 1 MB" in player.read("/accounts/settings/")
    assert table.url("drafts/") in player.read(STORAGE)
    player.send(STORAGE, {"drafts": "barrow"})
    assert kinds(player)["drafts"] == 150_000
    membership.remove(table.gm.by, player.seat, ban=True)
    assert "which you have left" in player.read(STORAGE)
    player.form("drafts", STORAGE).send(drafts="barrow")
    player.form("pictures", STORAGE).send(picture=f"barrow/{picture.key}")
    assert "You use <strong>0.0 MB of 1 MB" in player.read(STORAGE)


def test_the_admin_sorts_who_stores_what_and_gives_one_account_more(table):
    User.objects.create_superuser("host")
    host, player, page = Person(table, "host"), table.player1, "/admin/limits/storage/"
    fill(player)
    autosave(table.player2, "t/1/reply/", "x" * 150_000)

    def listed(query=""):
        with CaptureQueriesContext(connection) as queries:
            text = host.read(page + query)
        return re.findall(r'field-username"><a [^>]*>(\w+)', text)[:2], len(queries), text

    assert page in host.read("/admin/") and player.get(page).status_code == 404
    names, few, text = listed()
    assert names == ["player1", "player2"] and 'field-of_uploads">1.0 MB' in text
    assert listed("?o=7")[0][0] == "player2"  # by drafts
    User.objects.bulk_create(User(username=f"idle{n}") for n in range(30))
    assert listed()[1] == few

    task = f"{page}{player.user.pk}/do/"
    for bad in ("0", "-1", "lots", "9" * 10):
        assert "whole number" in host.send(task + "quota/", {"answer": bad}).text
    assert "2,000 MB" in host.send(task + "quota/", {"answer": "2,000 mb"}, follow=True).text
    player.write("Room at last")
    host.send(task + "usual/")
    with pytest.raises(Refusal, match=FULL):
        player.write("And none again")
