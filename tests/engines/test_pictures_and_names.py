"""The zoom's dialog and history, and the list of names, in Firefox and WebKit."""

from selenium.webdriver import Keys

from pbp.actions.posts import images
from tests.web.routes import png


def test_a_picture_zooms_and_back_closes_it(tab, table, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    table.gm.write(f"![A map]({table.url(f'i/{images.upload(table.gm.by, png()).key}/')})")
    tab.open("t/1/")
    tab.click(".prose img")
    tab.expect(".zoom", "open", True)
    tab.type("=", ".zoom button")
    assert tab.run("return document.querySelector('.zoom img').getBoundingClientRect().width") == 12
    tab.run("setTimeout(() => history.back())")
    tab.expect(".zoom", "open", False)
    assert tab.driver.current_url.endswith("/t/1/")


def test_a_name_is_offered_under_the_cursors_line_and_completed(tab):
    tab.open("t/1/")
    tab.type("Well, @zo")
    tab.expect("#names li", "textContent", "Zoë O’Hara")
    assert 15 < tab.find("#names").rect["y"] - tab.find("#body").rect["y"] < 60
    tab.type(Keys.ENTER)
    tab.expect("#body", "value", "Well, @Zoë O’Hara ")
