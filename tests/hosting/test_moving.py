"""Whole sites and single campaigns, moved by the real commands."""

import json
import re
import zipfile
from base64 import urlsafe_b64encode
from html import unescape
from io import BytesIO
from pathlib import Path

import PIL.Image
import pytest
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    PublicFormat,
    load_pem_private_key,
)

from games.dice import verify
from tests.hosting.crowds import sound_log
from tests.hosting.files import APP_KEY, Unpacked, assert_carries_on
from tests.hosting.sites import POSTGRES, Visitor
from tests.web.authenticators import SECOND_STEP, code_for
from tests.web.pdfs import PDF

FIXTURES = Path(__file__).parent / "fixtures"
RESEEDED = {"campaigns.campaign", "campaigns.seat", "rolls.log", "rolls.seed"}


def _rolls_and_verifies(visitor, slug, **options):
    form = visitor.form(f"/c/{slug}/t/2/")
    assert form.send(body="[roll]2d6[/roll]", nonce="afresh").status_code == 302
    assert '"afresh"' in sound_log(visitor, slug, **options)[-1]["body"]


def _signed_in(server, name):
    visitor = Visitor(server)
    form = visitor.form("/accounts/login/", None)
    assert form.send(login=name, password="demo-password").status_code == 302
    return visitor


def _link(page, words):
    return unescape(re.search(rf'href="([^"]*)"[^>]*>(?:<[^/][^>]*>)*{words}', page)[1])


def _uses_the_notebook_map_and_poll(visitor, home):
    """Gives the address of the page that has a history."""
    address = _link(visitor.read(f"{home}notebook/search/?q=vellum"), "The charter")
    page = visitor.read(address)
    pdf, face, loot = (_link(page, words) for words in ("On vellum", "Sluice Eel", "The takings"))
    assert all(each.startswith(home) for each in (address, pdf, face, loot))
    assert visitor.get(pdf).content == PDF
    assert "the colour of a drainpipe" in visitor.read(face)
    assert "The charter" in visitor.read(loot).partition("Mentioned in")[2]
    assert "Deeper into the mint" in visitor.read(f"{home}t/2/")

    plan = visitor.read(f"{home}t/1/map/")
    assert "The way out" in plan and "The silver" not in plan and "The Assayer" not in plan
    sent = visitor.get(re.search(rf'src="({home}maps/\w+/pictures/[^"]*)"', plan)[1])
    picture = PIL.Image.open(BytesIO(sent.content)).convert("L").resize((240, 240))
    room, vault = (picture.crop(box).getextrema() for box in [(10, 10, 80, 70), (178, 20, 230, 94)])
    assert room[1] - room[0] > 100 and vault[1] - vault[0] < 10  # walls, and a plain cover
    return address


def test_a_restore_brings_back_every_row_upload_and_key(
    furnished, prepared, backup, new_site, tmp_path
):
    """With PostgreSQL at hand, the site moves to SQLite and back."""
    path = backup
    for postgres in {False, POSTGRES}:
        site = new_site(postgres=postgres)
        assert "Restored 6 campaigns" in site.run("restore", path)
        site.run("backup", path := tmp_path / f"again-{postgres}.zip")
    old, new = Unpacked(backup), Unpacked(path)
    assert old.files and new.files == old.files
    assert "Frogman" in [row["name"] for row in new.tables["characters.keptnpc"]]
    assert new.manifest["secret_key"] == (furnished.folder / "secret_key").read_text()
    for name in old.tables.keys() - RESEEDED:
        assert new.tables[name][: len(old.tables[name])] == old.tables[name], name

    def secrets(file, table, column):
        return {row[column] for row in file.tables[table]}

    assert secrets(new, "rolls.log", "private_key") == secrets(old, "rolls.log", "private_key")
    assert not secrets(new, "rolls.seed", "secret") & secrets(old, "rolls.seed", "secret")
    for private in (path, site.folder, *site.folder.rglob("*")):
        assert not private.stat().st_mode & 0o077, private

    site.borrow_static_files(prepared)
    player, home = Visitor(site.serve(), furnished.sessions["player1"]), "/c/torchbearer/"
    history = f"{_uses_the_notebook_map_and_poll(player, home)}history/"
    versions = re.findall(rf'href="({history}\w+/)', player.read(history))
    assert "Still sealed." in player.read(versions[-1])
    assert "I do not trust Isaude." in player.read(f"{home}notebook/private/")
    assert "is a painted one" in player.read(f"{home}bookmarks/")
    assert new.tables["polls.vote"] and new.tables["reactions.reaction"]


@pytest.mark.one_database
def test_a_campaign_whose_game_is_not_installed_is_restored_and_backed_up_whole(
    backup, new_site, tmp_path
):
    old, site = Unpacked(backup), new_site()
    [designed] = [row for row in old.tables["campaigns.campaign"] if row["game"] == "custom"]
    designed["game"] = "gone"
    site.run("restore", old.pack(tmp_path / "gone.zip"))
    site.run("backup", tmp_path / "again.zip")
    new = Unpacked(tmp_path / "again.zip")
    [kept] = [row for row in new.tables["campaigns.campaign"] if row["game"] == "gone"]
    assert designed["rules"] and designed["shared"]
    assert (kept["rules"], kept["shared"]) == (designed["rules"], designed["shared"])
    for name in old.tables.keys() - RESEEDED:
        assert new.tables[name][: len(old.tables[name])] == old.tables[name], name


def test_a_restore_that_fails_changes_nothing(backup, export, site, new_site, tmp_path):
    assert "empty data folder" in site.refused("restore", backup)
    empty = new_site()
    if POSTGRES:
        taken = site.env["DATABASE_URL"]
        assert "empty database" in empty.refused("restore", backup, DATABASE_URL=taken)
    assert site.column("SELECT count(*) FROM campaigns_campaign") == [6]
    assert "`pbp import`" in empty.refused("restore", export)

    newer = Unpacked(backup)
    newer.manifest["migrations"].append(["threads", "9999_later"])
    assert "newer release" in empty.refused("restore", newer.pack(tmp_path / "newer.zip"))
    assert empty.is_empty()

    orphaned = Unpacked(backup)
    orphaned.tables["threads.part"][-1]["post_id"] = 10**6
    assert "do not fit" in empty.refused("restore", orphaned.pack(tmp_path / "orphaned.zip"))
    assert empty.is_empty()

    (site.folder / "restoring").touch()
    assert "has not finished" in site.refused("serve", "--port", 0)


def test_an_upgrade_backs_up_first_and_that_backup_restores_after_it(site, new_site):
    site.manage("migrate", "admin", "0002")
    site.manage("migrate", "notices", "zero")
    assert "pbp prepare" in site.refused("tick")
    site.serve().stop()
    [saved] = (site.folder / "backups").iterdir()
    assert "notices.notice" not in Unpacked(saved).tables

    restored = new_site()
    restored.run("restore", saved)
    posts = "SELECT key, source FROM threads_post ORDER BY id"
    assert restored.sql(posts) == site.sql(posts)
    assert restored.column("SELECT count(*) FROM notices_webhook") == [0]

    site.sql(
        "INSERT INTO django_migrations (app, name, applied) "
        "VALUES ('threads', '9999_later', '2030-01-01')"
    )
    assert "newer release" in site.refused("prepare")


def test_reseed_replaces_every_seed_and_keeps_the_log_sound(site):
    seeds = "SELECT secret FROM rolls_seed"
    before = set(site.column(seeds))
    visitor = Visitor(site.serve(), site.sessions["player1"])
    stale = visitor.form("/c/torg/t/2/")
    site.run("reseed")
    assert len(set(site.column(seeds)) - before) == len(before)
    assert "Nothing was rolled" in stale.send(body="[roll]2d6[/roll]").text
    _rolls_and_verifies(visitor, "torg")


def test_an_export_holds_no_seed_key_account_token_webhook_or_private_note(furnished, export):
    with zipfile.ZipFile(export) as packed:
        whole = b"".join(map(packed.read, packed.namelist())).decode(errors="replace")
    private = furnished.column("""
        SELECT secret FROM rolls_seed UNION SELECT private_key FROM rolls_log
        UNION SELECT token FROM campaigns_invite UNION SELECT address FROM notices_webhook
        UNION SELECT password FROM accounts_user WHERE password <> ''
    """)
    assert "is a painted one" in whole
    [note] = furnished.column("SELECT source FROM private_notes_privatenote")
    assert note not in whole
    assert not [each for each in (*private, '"user_id"', '"secret_key"') if each in whole]
    assert not export.stat().st_mode & 0o077


def test_a_campaign_moves_whole_from_site_to_site(furnished, prepared, new_site, tmp_path):
    """With PostgreSQL at hand, it goes from there to SQLite and back."""
    furnished.run("export", "torg", first := tmp_path / "first.zip")
    entries = Unpacked(first).tables["rolls.entry"]
    assert all(any(each[name] for each in entries) for name in ("parent", "voided", "audience"))
    path = first
    for hop, site in enumerate([new_site(postgres=False), new_site(like=prepared)]):
        site.run("import", path)
        site.run("export", "torg", path := tmp_path / f"{hop}.zip")
    assert_carries_on(Unpacked(path), Unpacked(first))
    cast = Unpacked(path).tables["characters.character"]
    assert [who["cut"] for who in cast if who["squad"] == "Diver"] == [False, False, True]
    assert "already has that campaign" in site.refused("import", first)


def _keeps_what_release_2_added(server, backup_file):
    wren = _signed_in(server, "player3")
    assert wren.form(SECOND_STEP, "code").send(code=code_for(APP_KEY)).headers["Location"] == "/"
    assert 'value="07:30"' in wren.read("/push/")
    assert "Discord account that you connected" in wren.read("/notices/discord/")
    assert "We reach the ford at dusk." in wren.read("/accounts/data.json")
    for page in ("t/1/", "characters/1/", "notebook/"):
        wren.read(f"/c/custom/{page}")
    [saved] = Unpacked(backup_file).tables["push.signingkey"]
    key = load_pem_private_key(saved["private_pem"].encode(), None).public_key()
    point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    assert wren.get("/push/state/").json()["key"] == urlsafe_b64encode(point).decode().rstrip("=")


@pytest.mark.parametrize("backup_file", sorted(FIXTURES.glob("backup-*")), ids=lambda it: it.stem)
def test_every_earlier_backup_still_restores(backup_file, prepared, new_site, request):
    if backup_file.name == "backup-0.1.0.zip":
        site = request.getfixturevalue("old_site")  # other tests need it restored too
    else:
        site = new_site()
        site.run("restore", backup_file)
        site.borrow_static_files(prepared)
    server = site.serve(PBP_PUSH_SERVICES="http://127.0.0.1")  # no fixture has a device there
    player = _signed_in(server, "player1")
    for slug in ("torchbearer", "torg"):
        for page in ("t/1/", "characters/1/", "characters/1/history/", "rolls/", "notebook/"):
            player.read(f"/c/{slug}/{page}")
        _rolls_and_verifies(player, slug)
    assert "is a painted one" in player.read("/c/torchbearer/t/2/?page=last")
    assert "Zoë" in player.read("/c/torchbearer/search/?q=painted")
    if backup_file.name != "backup-0.1.0.zip":
        _keeps_what_release_2_added(server, backup_file)


@pytest.mark.parametrize("export_file", sorted(FIXTURES.glob("export-*")), ids=lambda it: it.stem)
def test_every_earlier_export_imports_beside_a_namesake_and_is_claimed_by_invitation(
    export_file, site
):
    server = site.serve()
    said = site.run("import", export_file)
    home, key = "/c/torchbearer-2/", re.search("[0-9a-f]{64}", said)[0]
    links = dict(re.findall(r"(\w+) \(\w+\): http://[^/]+(/invite/\w+/)", said))
    assert home in said and list(links) == ["gm", "player1", "player2", "player3"]
    assert links["gm"] in site.run("invite", "torchbearer-2")

    namesake, stranger = (Visitor(server, site.sessions[name]) for name in ("player1", "outsider"))
    assert namesake.get(home).status_code == 404
    assert stranger.form(links["player1"], None).send().status_code == 302
    assert namesake.get(links["player1"]).status_code == 404
    assert namesake.form(links["player2"], None).send().status_code == 302

    page = stranger.read(f"{home}t/2/?page=last")
    assert "is a painted one" in page and "A fair copy" in page and "Out of turn" not in page
    assert "is a painted one" not in namesake.read(f"{home}t/2/?page=last")
    assert f'<a href="{home}t/1/"' in page and "/c/torchbearer/" not in page
    pictures = set(re.findall(rf'src="({home}i/\w+/)"', page))
    assert len(pictures) == 2
    for picture in pictures:
        assert namesake.get(picture).content[8:12] == b"WEBP"
    assert "Zoë" in stranger.read(f"{home}search/?q=painted")
    stranger.read(f"{home}t/1/")
    if export_file.name != "export-0.1.0.zip":
        gm = Visitor(server, site.sessions["gm"])
        gm.form(links["gm"], None).send()
        assert "Bram_of_old" in gm.read(f"{home}search/?q=pole")
    stranger.read(f"{home}notebook/")

    _rolls_and_verifies(stranger, "torchbearer-2", accept_keys=[key])
    log = stranger.read(f"{home}rolls.json")
    assert None in [entry["body"] for entry in json.loads(log)["entries"]]
    with pytest.raises(verify.Unsound, match="new signing key"):
        verify.check(log)


def test_there_are_earlier_files_to_open():
    assert {path.name.partition("-")[0] for path in FIXTURES.iterdir()} == {"backup", "export"}


@pytest.mark.one_database
def test_a_campaigns_picture_colour_notebook_and_map_follow_it_to_another_address(
    export, prepared, new_site
):
    site, slug = new_site(like=prepared), "torchbearer-2"
    site.run("import", FIXTURES / "export-0.1.0.zip")  # which takes its address
    site.run("import", export)
    its = f"WHERE slug = '{slug}'"
    [(colour, key)] = site.sql(f"SELECT colour, picture FROM campaigns_campaign {its}")
    site.sql(f"UPDATE campaigns_campaign SET public = TRUE {its}")
    visitor = Visitor(site.serve())
    picture = visitor.get(f"/pictures/{slug}/{key}/")
    assert (colour, picture.content[8:12]) == ("pine", b"WEBP")
    _uses_the_notebook_map_and_poll(visitor, f"/c/{slug}/")
