import importlib.util
import re
import struct
import sys
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageCms, ImageOps
from pillow_heif import register_heif_opener

from games.refusal import Refusal
from pbp.actions.posts import pictures
from pbp.characters.models import Character
from pbp.writing.models import Image as Upload

register_heif_opener()  # to write HEIC photos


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


def exif_of(*tags):
    """Each tag is its number, its type, its count and four bytes of value."""
    rows = b"".join(struct.pack("<HHI4s", *tag) for tag in tags)
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(tags)) + rows + bytes(4)


TURNED = (0x0112, 3, 1, b"\6")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("exif", "size"),
    [
        (exif_of(TURNED, (0x011A, 2, 3, b"72")), (20, 30)),  # XResolution as text
        (exif_of(TURNED, (0x010F, 11, 1, b"\0\0\x80?")), (20, 30)),  # Make as a number
        (exif_of(TURNED, (0x8825, 2, 2, b"x")), (20, 30)),  # the place of the GPS tags as text
        (exif_of((0x0112, 2, 2, b"6")), (20, 30)),
        (exif_of((0x0112, 2, 3, b"up")), (30, 20)),
        (exif_of((0x0112, 11, 1, b"\0\0\x80\x7f")), (30, 20)),  # infinity
        (b"Exif\0\0nonsense", (30, 20)),
    ],
    ids=range(7),
)
def test_a_photo_with_odd_tags_is_still_taken(kind, exif, size):
    photo = saved(Image.new("RGB", (30, 20)), kind, exif=exif)
    assert Image.open(BytesIO(pictures.encode(photo))).size == size


@pytest.mark.parametrize("kind", ["JPEG", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_undone_once(kind, orientation):
    picture, exif = Image.new("RGB", (96, 64), "black"), Image.Exif()
    picture.paste("white", (0, 0, 32, 32))
    exif[0x0112] = orientation
    wanted = ImageOps.exif_transpose(Image.open(BytesIO(saved(picture, "JPEG", exif=exif))))
    found = Image.open(BytesIO(pictures.encode(saved(picture, kind, exif=exif.tobytes()))))

    def white(each):
        return each.size, each.convert("L").point(lambda level: level > 128).getbbox()

    assert white(found) == white(wanted)


def test_a_fifty_megapixel_phones_photo_is_taken():
    photo = saved(Image.new("L", (8160, 6144)), "JPEG")
    assert Image.open(BytesIO(pictures.encode(photo, portrait=True))).size == (256, 256)


def test_without_the_extra_a_heic_photo_is_refused_with_the_way_out(monkeypatch):
    photo = saved(Image.new("RGB", (64, 64)), "HEIF")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    without = importlib.util.module_from_spec(pictures.__spec__)
    pictures.__spec__.loader.exec_module(without)
    with pytest.raises(Refusal, match=r"HEIC format.*as a JPEG"):
        without.encode(photo)
    assert "heic" in pictures.TYPES and "heic" not in without.TYPES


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


def sizes(html):
    tags = re.findall(r'<img src="/c/[^>]*>', html)
    return [re.findall(r'(?:width|height)="(\d+)"', tag) for tag in tags]


def test_a_picture_has_its_size_wherever_it_is_shown(table):
    body = f"![Map]({upload(table.player1).text})"
    preview = table.player1.form().send(body=body, show_preview=1, htmx=True)
    post = table.player1.write(body)
    table.player1.form("editor", f"p/{post.key}/edit/").send(body=f"Look: {body}")
    pages = ["t/1/", "t/1/poll/?after=", f"p/{post.key}/delete/"]
    for html in (preview.text, *map(table.player1.read, pages)):
        assert sizes(html) == [["30", "20"]]
    assert sizes(table.player2.read(f"p/{post.key}/history/")) == [["30", "20"]] * 2
    file = SimpleUploadedFile("map.png", saved(Image.new("RGB", (7, 9))))
    assert sizes(table.player1.send("i/new/", {"image": file}).text) == [["7", "9"]]


def test_an_earlier_releases_picture_is_measured_once_and_is_no_edit(table, uploads):
    post = table.player1.write(f"![Map]({upload(table.player1).text})")
    Upload.objects.update(width=0, height=0)
    assert sizes(table.player2.read()) == [["30", "20"]]
    table.player1.form("editor", f"p/{post.key}/edit/").send()
    assert "Edited" not in table.player2.read()
    next(uploads.rglob("*.webp")).unlink()
    assert sizes(table.player2.read()) == [["30", "20"]]
    Upload.objects.update(width=0, height=0)
    assert sizes(table.player2.read()) == [[]]
