"""No page scrolls sideways on a phone, however long the names in it."""

import pytest
from django.urls import resolve

from tests.browser.test_accessibility import is_page
from tests.channels.servers import give_address
from tests.web.marking import Marked
from tests.web.test_escaping import addresses

LONGEST = {"party": 60, "address": 60} | dict.fromkeys(
    """gm player1 player2 hopeful campaign scene talk private hero ally foe voice pending quoted
    spoiler stakes void hiding report request""".split(),  # noqa: SIM905
    80,
)
# Each page is tried with its names unbroken, and then with spaces in them.
TOO_WIDE = """() => {
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    for (const panel of document.querySelectorAll(".tool")) panel.hidden = false;
    const edge = document.documentElement.clientWidth;
    const culprits = () => {
        if (document.documentElement.scrollWidth <= edge) return [];
        const out = (each) => each.getBoundingClientRect().right > edge;
        const spills = (each) => out(each) || each.scrollWidth > edge;
        const unclipped = document.querySelectorAll("body *:not(option, .clip, .campaign-name)");
        const wide = [...unclipped].filter(spills);
        const inner = wide.filter((each) => !wide.some((other) => other.parentNode === each));
        const named = (each) => `${each.localName}.${each.className}`;
        return ["sideways", ...inner.map((each) => `${named(each.parentNode)} > ${named(each)}`)];
    };
    const found = culprits();
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const long = [];
    while (texts.nextNode()) {
        const text = texts.currentNode;
        const short = text.data.match(/^\\s*(\\w{2,8})\\s*$/);
        const range = new Range();
        range.selectNode(text);
        const lines = new Set(short && [...range.getClientRects()].map((line) => line.top));
        if (lines.size > 1) found.push(`${text.parentNode.outerHTML.slice(0, 60)} is squeezed`);
        if (text.data.includes("mmmmmm")) long.push(text);
    }
    for (const text of long) text.data = text.data.replaceAll("mmmmmm", "mmmmm ");
    return [...new Set([...found, ...culprits()])];
}"""


class Long(Marked):
    def mark(self, name):
        return name.replace("-", "").ljust(LONGEST.get(name, 30), "m")


def one_of_each(person, paths):
    pages = {}
    for path in paths:
        if "<" in path:  # a hole that its feature fills, in an address of its own
            continue
        route = resolve(path.partition("?")[0]).url_name
        if route not in pages and is_page(person.get(path)):
            pages[route] = path
    return list(pages.values())


def too_wide(page, paths):
    found = {}
    for path in paths:
        page.goto(path, wait_until="domcontentloaded")
        if culprits := page.evaluate(TOO_WIDE):
            found[path] = culprits
    return found


@pytest.mark.parametrize("game", ["dare", "torchbearer", "torg"])
def test_no_page_scrolls_sideways(game, new_table, window, loaded_dice, settings, tmp_path):
    settings.MEDIA_ROOT, settings.RATE_LIMITS = tmp_path, False
    marked = Long(table := new_table(game), loaded_dice)
    scene = table.url("t/1/?page=last")
    paths = [scene, *map(table.url, ("characters/1/", "characters/1/edit/", "gm/", "gm/close/"))]
    if game == "dare":  # the other pages are the same in every game
        paths = one_of_each(table.gm, addresses(marked))
        assert len(paths) > 40
    gm = window(table.gm, phone=True)
    found = too_wide(gm, paths)
    few = [scene, "/", "/notices/", table.url()] if game == "dare" else [scene]
    found |= too_wide(window(table.player1, phone=True), [f"{path}#player" for path in few])

    gm.goto(table.url("gm/members/"))
    gm.get_by_role("button", name=f"View as {table.player1.seat.name}").click()
    gm.wait_for_url(f"**{table.url()}")
    found |= too_wide(gm, [f"{scene}#viewing"])
    assert not found, "\n".join(f"{path}: {culprits}" for path, culprits in found.items())
    banner = gm.get_by_role("complementary", name="Viewing as a player")
    assert banner.bounding_box()["height"] < 100
    banner.get_by_role("button", name="Stop viewing").click()
    gm.wait_for_url("**/gm/members/")


def test_an_unconfirmed_address_is_not_squeezed_by_its_buttons(table, window, settings):
    settings.MAIL = True
    give_address(table.gm, verified=False)
    page = window(table.gm, phone=True)
    page.goto("/accounts/email/")
    assert page.get_by_role("button", name="Send the link again").is_visible()
    assert page.locator(".list .grow").bounding_box()["height"] < 30
