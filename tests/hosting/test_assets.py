"""The styles and scripts as a real server sends them: joined, minified, and still working."""

import re

import pytest
from playwright.sync_api import expect

from pbp.web import assets, script_joining
from tests.browser.conftest import browser_type_launch_args  # noqa: F401
from tests.hosting.sites import ROOT, Visitor

SOURCES = ROOT / "static"
# Every rule as the browser understood it. Values that it keeps as typed lose only their spaces.
RULES = r"""texts => texts.map((text) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    return [...sheet.cssRules].map(({ cssText }) => cssText.replace(/\s*([,(){};])\s*/g, "$1"));
})"""


def test_a_template_inside_a_template_is_left_as_written_and_we_have_none():
    nested = "const a = `x ${list.map((b) => `  ${b}  `)}`;  // why\n"
    assert assets.minified("js/a.js", nested) == nested
    assert assets.minified("js/a.js", "const a = `x  ${b}`;  // why\n") == "const a=`x  ${b}`;"
    scripts = (SOURCES / "js").rglob("*.js")
    assert not [path.name for path in scripts if assets.NESTED_TEMPLATE.search(path.read_text())]


def test_joined_modules_keep_their_names_apart_and_run_once_when_asked_for(page):
    sources = {
        "a.js": 'import { next } from "./in/count.js";\nconst own = "a";\nran.push(own + next());',
        "b.js": 'import { next } from "./in/count.js";\nconst own = "b";\nran.push(own + next());',
        "c.js": 'ran.push("c");',
        "in/count.js": "let own = 0;\nexport const next = () => ++own;",
    }
    files = script_joining.join(["a.js", "b.js", "c.js"], sources.get)

    def serve(route):
        script = files.get(route.request.url.removeprefix("http://scripts.test/"))
        route.fulfill(body=script or "", content_type="text/javascript" if script else "text/html")

    page.route("**/*", serve)
    page.goto("http://scripts.test/")
    ran = page.evaluate("""async () => {
        window.ran = [];
        for (const name of ["/b.js", "/a.js", "/b.js"]) await import(name);
        return [...ran, (await import("/in/count.js")).next()];
    }""")
    assert ran == ["b1", "a2", 3]
    with pytest.raises(ValueError, match="export let"):
        script_joining.join(["a.js"], lambda name: "export let changing = 1;")


def test_minifying_changes_no_rule_of_any_stylesheet(page):
    for path in (SOURCES / "css").glob("*.css"):
        source = path.read_text()
        written, sent = page.evaluate(RULES, [source, assets.minified(path.name, source)])
        assert written and sent == written, path.name


def test_collecting_twice_joins_the_stylesheets_once(site):
    def joined():
        return (site.folder / "static" / "css" / "site.css").read_text()

    first = joined()
    site.manage("collectstatic", "--no-input")
    assert joined() == first
    for name in assets.ON_EVERY_PAGE:
        assert first.count(assets.minified(name, (SOURCES / name).read_text())) == 1


def test_the_minified_scripts_post_a_roll_and_check_it(site, page):
    server, errors, fetched = site.serve(), [], []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("response", lambda response: fetched.append((response.url, response.status)))
    page.goto(f"{server.url}/accounts/login/?next=/c/torchbearer/t/2/")
    linked = re.findall(r'href="/static/css/(\w+)', page.content())
    assert linked == ["site", "lists"]
    page.locator("[name=login]").fill("player1")
    page.locator("[name=password]").fill("demo-password")
    page.locator("[name=password]").press("Enter")
    page.wait_for_url("**/t/2/")
    page.evaluate("window.stayed = true")
    page.locator("#composer [name=body]").fill("Minified, and [roll]2d6[/roll]")
    page.locator("#composer [name=body]").press("Control+Enter")
    expect(page.locator("article").last).to_contain_text("Minified, and")
    assert page.evaluate("window.stayed")
    page.goto(f"{server.url}/c/torchbearer/rolls/")
    expect(page.locator("main")).to_contain_text("✓ Proven fair")

    ours = {url: status for url, status in fetched if re.search("/static/(css|js)/", url)}
    assert not errors and set(ours.values()) == {200}
    names = {re.sub(r".*/static/|\.[0-9a-f]{12}", "", url) for url in ours}
    assert names >= {f"js/{name}" for name in (*assets.ENTRIES, "joined.js", "rolls/checker.js")}
    assert "js/live.js" not in names
    for url in ours:
        assert re.search(r"\.[0-9a-f]{12}\.(css|js)$", url)
        text = Visitor(server).get(url.removeprefix(server.url)).text
        assert not re.search(r"^\s*(//|/\*)", text, re.M), url
