"""A campaign's colour and picture."""

import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from games.refusal import Refusal
from pbp.actions.campaigns import configuring
from pbp.actions.posts import images
from pbp.campaigns.colours import Colour
from pbp.campaigns.models import Campaign
from tests.web.routes import png

CSS = Path(__file__).parents[2] / "static" / "css"


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def save(table, **changes):
    return table.gm.form("settings", "gm/settings/").send(**changes)


def colours_on_my_games(person):
    return re.findall(r'class="covered" data-colour="(\w+)"', person.read("/"))


def test_a_gm_sets_them_and_the_lists_and_front_page_show_them(table):
    table.gm.move("call")
    answer = save(table, colour="plum", image=SimpleUploadedFile("a.png", png()), recruiting="on")
    assert answer.status_code == 302
    picture = f'src="{table.campaign.picture_url}"'
    home = table.player1.read("/")
    assert home.count(picture) == home.count('data-colour="plum"') == 2
    for page in (table.reader.read(""), table.outsider.read("/recruiting/")):
        assert picture in page and 'data-colour="plum"' in page
    assert re.search(r'<body [^>]*data-colour="plum"', table.player1.read())
    log = table.gm.read("gm/log/")
    assert "Changed the campaign’s picture" in log and "→ plum" in log


def test_a_private_campaigns_picture_is_shown_to_others_only_while_it_recruits(table):
    other = images.upload(table.gm.by, png())
    images.upload_campaign_picture(table.gm.by, png())
    address = table.campaign.picture_url
    assert table.reader.get(address).getvalue()[8:12] == b"WEBP"
    assert table.outsider.get(address).status_code == Client().get(address).status_code == 404
    configuring.configure(table.gm.by, {"recruiting": True})
    assert Client().get(address).getvalue()[8:12] == b"WEBP"
    assert table.reader.get(f"/pictures/barrow/{other.key}/").status_code == 404
    save(table, remove_picture="on")
    assert table.campaign.picture == "" and table.reader.get(address).status_code == 404


def test_saving_other_settings_keeps_both(table):
    key, colour = images.upload_campaign_picture(table.gm.by, png()).key, table.campaign.colour
    assert table.gm.send("gm/settings/", {"name": "Renamed", "pace": 24}).status_code == 302
    assert (table.campaign.picture, table.campaign.colour) == (key, colour)


def test_a_bad_picture_or_colour_is_refused_and_nothing_is_saved(table):
    answer = save(table, name="Renamed", image=SimpleUploadedFile("a.png", b"Not a picture"))
    assert answer.status_code == 422 and "That file is damaged" in answer.text
    assert "not one of the available choices" in save(table, colour="#f00", name="Renamed").text
    with pytest.raises(Refusal):
        images.upload_campaign_picture(table.player1.by, png())
    assert (table.campaign.name, table.campaign.images.count()) == ("Barrow", 0)


def test_campaigns_differ_in_colour_though_nobody_chose_one(table):
    for n in range(len(Colour) - 1):
        configuring.start(table.gm.user, name=f"Game {n}", game="dare")
    assert sorted(colours_on_my_games(table.gm)) == sorted(Colour.values)
    Campaign.objects.update(colour="")  # as an earlier release stored them
    assert sorted(colours_on_my_games(table.gm)) == sorted(Colour.values)


def luminance(colour):
    levels = [level / 255 for level in bytes.fromhex(colour)]
    r, g, b = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


@pytest.mark.parametrize("colour", Colour.values)
def test_each_colour_reads_as_text_and_under_text_in_light_and_dark(colour):
    rule = rf'"{colour}"\] {{ --light: #(\w+); --dark: #(\w+);'
    shades = re.search(rule, (CSS / "campaign.css").read_text()).groups()
    for token in ("paper", "raised", "sunken", "on-accent"):
        grounds = re.findall(rf"--{token}: #(\w+);", (CSS / "site.css").read_text())
        for pair in zip(shades, grounds, strict=True):
            low, high = sorted(map(luminance, pair))
            assert (high + 0.05) / (low + 0.05) >= 4.5, (token, pair)
