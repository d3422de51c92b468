"""Large pictures take other ways through the decoder than small ones, and must look the same."""

from io import BytesIO

import pytest
import pyvips
from PIL import Image, ImageChops

from games.refusal import Refusal
from pbp.actions.posts import decoder, pictures
from tests.hosting.large_pictures import png

pytestmark = pytest.mark.one_database


def saved(picture, kind, **options):
    picture.save(data := BytesIO(), kind, **options)
    return data.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_streamed_picture_is_turned_and_brought_into_srgb_once(kind, monkeypatch):
    picture, exif = Image.new("RGB", (300, 200), (200, 60, 60)), Image.Exif()
    picture.paste("black", (0, 0, 150, 100))
    exif[0x0112] = 6
    p3 = pyvips.Image.black(1, 1).colourspace("srgb").icc_transform("p3", input_profile="srgb")
    data = saved(picture, kind, exif=exif, icc_profile=p3.get("icc-profile-data"))
    monkeypatch.setattr(decoder, "LONGEST_SIDE", 10)  # so that this counts as large
    found = decoder._plain(data, 150)
    assert found.size == (100, 150)
    assert found.getpixel((75, 20)) == pytest.approx((0, 0, 0), abs=4)
    assert found.getpixel((20, 120)) == pytest.approx((217, 42, 52), abs=4)


@pytest.mark.parametrize("side", [333, 100])
def test_shrinking_in_bands_leaves_no_seams(side, monkeypatch):
    monkeypatch.setattr(decoder, "_BAND_PIXELS", 20_000)
    picture = Image.effect_noise((600, 800), 90)
    found = decoder._plain(saved(picture, "BMP"), side).convert("L")
    how = Image.Resampling.BICUBIC if side == 333 else Image.Resampling.BOX
    assert ImageChops.difference(found, picture.resize(found.size, how)).getextrema()[1] <= 1


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG"])
def test_an_animation_gives_its_first_frame(kind):
    red, blue = (Image.new("RGB", (20, 10), colour) for colour in ("red", "blue"))
    found = decoder._plain(saved(red, kind, save_all=True, append_images=[blue]), 100)
    assert found.size == (20, 10)
    assert found.getpixel((5, 5))[:3] == pytest.approx((255, 0, 0), abs=4)


def test_a_large_picture_that_is_cut_short_is_refused():
    whole = png(4200, 4200, "grey")
    with pytest.raises(Refusal, match="damaged"):
        pictures.encode(whole[: len(whole) // 2])


def test_a_decoder_that_takes_too_much_memory_or_time_is_stopped(monkeypatch):
    data = png(4000, 4000, interlaced=True)  # 64 MB, at any size of result
    monkeypatch.setattr(pictures, "MAX_MEMORY", 50_000_000)
    with pytest.raises(Refusal, match="more memory than this site allows"):
        pictures.encode(data)
    monkeypatch.setattr(pictures, "MAX_SECONDS", 0)
    with pytest.raises(Refusal, match="too long to read"):
        pictures.encode(data)
