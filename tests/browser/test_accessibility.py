"""Every kind of page, in both themes, on a narrow phone."""

import re
from types import SimpleNamespace

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pbp.accounts.models import User
from pbp.demo import seed
from tests.table import Person
from tests.web import routes

NARROW = {"width": 360, "height": 740}
AXE = Axe()
# Preloading would have axe add inline styles, which the site's policy forbids.
RUN_AXE = """async (only) => {
    document.getAnimations().forEach((fade) => fade.finish());
    const found = await axe.run({ ...only, preload: false, resultTypes: ["violations"] });
    return found.violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html}`));
}"""
COLOURS = {"runOnly": ["color-contrast", "link-in-text-block"]}  # all that a theme can change


def faults(page, path):
    """What is wrong with a page, in the light and in the dark."""
    found = []

    def note(message):
        # Chromium logs the status of a page that is meant to be an error.
        if message.type == "error" and message.location["url"] != page.url:
            found.append(message.text)

    page.on("console", note)
    page.emulate_media(color_scheme="light")
    status = page.goto(path).status
    assert status == (404 if path == "/nowhere/" else 200), path
    page.evaluate(
        "document.querySelectorAll('details:not(.pop)').forEach((fold) => fold.open = true)"
    )
    page.evaluate(AXE.axe_script)
    found += page.evaluate(RUN_AXE)
    page.emulate_media(color_scheme="dark")
    found += [f"in the dark, {each}" for each in page.evaluate(RUN_AXE, COLOURS)]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append("scrolls sideways")
    page.remove_listener("console", note)
    return [f"{path}: {each}" for each in found]


def check(page, paths):
    found = [fault for path in paths for fault in faults(page, path)]
    assert not found, "\n".join(found)


def is_page(response):
    return response.status_code == 200 and response.getvalue().startswith(b"<!doctype html>")


def test_every_page_of_the_site(table, window):
    site = routes.Furnished(table)
    left = {site.address(name, route) for name, route in routes.patterns()}
    left |= {table.url("search/?q=look"), table.url("t/1/?view=story")}
    for person, least in [(table.gm, 40), (table.player1, 1), (table.outsider, 1)]:
        pages = {path for path in left if is_page(person.get(path))}
        assert len(pages) >= least
        check(window(person, viewport=NARROW), sorted(pages))
        left -= pages


def test_the_pages_of_an_account(table, window):
    strangers = ["/", "/nowhere/", "/accounts/login/", "/accounts/signup/"]
    check(window(viewport=NARROW), [*strangers, "/accounts/password/reset/"])
    own = ["/accounts/email/", "/accounts/password/change/", "/accounts/logout/"]
    check(window(table.player1, viewport=NARROW), own)


def test_the_admin_site(table, window):
    User.objects.filter(pk=table.gm.user.pk).update(is_staff=True, is_superuser=True)
    user = f"accounts/user/{table.player1.user.pk}/change/"
    paths = ["", "accounts/user/", user, "rolls/entry/", "moderation/report/"]
    check(window(table.gm, viewport=NARROW), [f"/admin/{path}" for path in paths])


def test_each_games_own_pages_in_mid_play(window, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    seed.seed()
    shared = ["t/1/?page=last", "t/1/side/", "t/1/side/?side=1", "characters/1/"]
    step = "characters/new/steps/draft/?from=0&step=skills"
    for name, paths in [
        ("gm", [*shared, "t/1/side/?side=gm", "gm/", "gm/close/", "gm/rules/"]),
        ("player1", [*shared, "t/1/?page=1", "characters/1/edit/", step]),
    ]:
        person = Person(SimpleNamespace(slug="", url=str), name)
        pages = [f"/c/{game}/{path}" for game in ("torchbearer", "torg") for path in paths]
        check(window(person, viewport=NARROW), pages)
    designed = ["t/1/?page=last", "t/1/side/", "characters/3/", "characters/3/edit/"]
    gm = Person(SimpleNamespace(slug="", url=str), "gm")
    check(window(gm, viewport=NARROW), ["/c/custom/gm/", "/c/custom/gm/design/"])
    runner = Person(SimpleNamespace(slug="", url=str), "player3")
    chase = ["/c/torg/t/3/?page=last", "/c/torg/t/3/side/"]
    check(window(runner, viewport=NARROW), [*chase, *(f"/c/custom/{path}" for path in designed)])


def test_a_page_with_faults_is_caught(table, window):
    page = window(table.gm, viewport=NARROW)
    faulty = '<!doctype html><title>Bad</title><img src="/lost.png"><hr width="900">'
    page.route("**/bad/", lambda route: route.fulfill(body=faulty, content_type="text/html"))
    found = "\n".join(faults(page, "/bad/"))
    for fault in ("image-alt", "404", "sideways"):
        assert fault in found


def tab_to(page, control):
    expect(control).to_be_visible()
    for _ in range(80):
        if control.evaluate("(element) => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {control}")


def press(page, name, role="button"):
    tab_to(page, page.get_by_role(role, name=name).last)
    page.keyboard.press("Enter")


def type_in(page, label, text):
    tab_to(page, page.get_by_label(label, exact=True).last)
    page.keyboard.type(text)


def test_a_test_is_played_by_keyboard_alone(new_table, window, loaded_dice):
    table = new_table("torchbearer")
    gm = window(table.gm, "gm/")
    press(gm, "Call for a test", "link")
    type_in(gm, "Who", "Brisa")
    type_in(gm, "Skill or ability", "Will")
    type_in(gm, "Ob", "3")
    press(gm, "Call for a test")
    expect(gm.locator("#card-1")).to_be_visible()

    player = window(table.player1, "t/1/", viewport=NARROW)
    loaded_dice(*[1] * 12)
    press(player, "Roll")
    expect(player.locator("#announcer")).to_contain_text(re.compile("fails", re.I))
    assert player.evaluate("document.activeElement.closest('main') !== null")
    expect(player.locator("#facts .dice")).to_be_in_viewport()
    press(player, "Keep the roll")
    expect(player.locator("#send")).to_have_accessible_name("Post")
    expect(player.locator("#posts summary").get_by_text("Fails by 3")).to_be_in_viewport()

    gm.reload()
    press(gm, "Call a twist", "link")
    type_in(gm, "The twist, in a line", "The rope frays")
    gm.keyboard.press("Enter")
    expect(gm.get_by_text("No test is open.")).to_be_visible()
    assert "The rope frays" in table.player1.read()


def test_the_site_can_be_added_to_a_home_screen(table, window):
    page = window(table.player1, "/")
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], page.url)
    icons = [page.request.get(icon["url"]) for icon in manifest["manifest"]["icons"]]
    assert [icon.headers["content-type"] for icon in icons] == ["image/png"] * 2
