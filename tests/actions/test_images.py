from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageCms

from games.refusal import Refusal
from pbp.actions.posts import pictures
from pbp.characters.models import Character


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path


def saved(picture, kind="PNG", **options):
    data = BytesIO()
    picture.save(data, kind, **options)
    return data.getvalue()


def upload(person, path="i/new/", data=None):
    file = SimpleUploadedFile("map.png", data or saved(Image.new("RGB", (30, 20), "red")))
    return person.send(path, {"image": file}, headers={"HX-Request": "true"})


def fetchers(table, address):
    people = (table.gm, table.player1, table.player2, table.outsider)
    return {person.name for person in people if person.get(address).status_code == 200}


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "MY HOUSE"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photo = saved(Image.new("RGB", (8400, 20)), "JPEG", exif=exif, icc_profile=profile)
    encoded = pictures.encode(photo + b"MY HOUSE")
    picture = Image.open(BytesIO(encoded))
    assert picture.size == (10, 4096)
    assert b"MY HOUSE" not in encoded and not {"exif", "icc_profile", "xmp"} & set(picture.info)


@pytest.mark.parametrize(
    ("picture", "kind", "pixel"),
    [
        (Image.new("CMYK", (9, 9), (0, 255, 255, 0)), "JPEG", (255, 0, 0, 255)),
        (Image.new("I;16", (9, 9), 32768), "PNG", (128, 128, 128, 255)),
        (Image.new("LA", (9, 9), (0, 128)), "PNG", (0, 0, 0, 128)),
        (Image.new("RGB", (9, 9), "red"), "AVIF", (255, 0, 0, 255)),
        (Image.new("RGB", (9, 9), "blue").convert("P"), "GIF", (0, 0, 255, 255)),
    ],
)
def test_every_kind_of_image_keeps_its_colours(picture, kind, pixel):
    encoded = Image.open(BytesIO(pictures.encode(saved(picture, kind))))
    assert encoded.convert("RGBA").getpixel((4, 4)) == pytest.approx(pixel, abs=4)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: b"<svg onload='x'/>", "not a JPEG"),
        (lambda: b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(99), "HEIC"),
        (lambda: saved(Image.effect_noise((99, 99), 50))[:900], "damaged"),
        (lambda: saved(Image.new("1", (8001, 8000))), "64 megapixels"),
        (lambda: bytes(pictures.MAX_BYTES + 1), "10 MB"),
    ],
)
def test_a_bad_image_is_refused_with_the_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        pictures.encode(data())


def test_an_image_is_served_only_to_those_who_see_the_part_that_shows_it(table):
    address = upload(table.player1).text
    assert fetchers(table, address) == {"player1"}
    table.player1.write(f"Look. [gm]![Map]({address})[/gm]")
    assert fetchers(table, address) == {"player1", "gm"}
    post = table.player1.write(f"![Map]({address})")
    assert fetchers(table, address) == {"player1", "gm", "player2"}
    table.player1.send(f"p/{post.key}/delete/")
    assert fetchers(table, address) == {"player1", "gm"}
    assert table.gm.get(address)["Content-Type"] == "image/webp"


def test_an_image_added_by_an_edit_is_served(table):
    post, address = table.player1.write("Soon"), upload(table.player1).text
    table.player1.form("editor", f"p/{post.key}/edit/").send(body=f"![Map]({address})")
    assert "player2" in fetchers(table, address)


def test_a_portrait_is_its_players_to_set_and_the_tables_to_see(table):
    assert upload(table.player2, "characters/1/portrait/").status_code == 404
    upload(table.player1, "characters/1/portrait/")
    address = f"i/{table.player1.character.portrait}/"
    assert Image.open(BytesIO(table.player2.get(address).getvalue())).size == (256, 256)
    table.player1.send("characters/1/portrait/", {"remove": 1})
    assert fetchers(table, address) == {"player1"}


def test_an_npcs_portrait_is_hidden_until_it_speaks(table):
    Character.objects.filter(number=1).update(npc=True, seat=None)
    upload(table.gm, "characters/1/portrait/")
    address = f"i/{Character.objects.get(number=1).portrait}/"
    assert fetchers(table, address) == {"gm"}
    table.gm.write("Boo.", character=1)
    assert "player2" in fetchers(table, address)


def test_a_refused_upload_leaves_no_file(table, uploads):
    assert "not a JPEG" in upload(table.player1, data=b"words").text
    table.campaign.seats.filter(name="player1").update(muted=True)
    assert "muted" in upload(table.player1).text
    assert not list(uploads.rglob("*.webp"))
