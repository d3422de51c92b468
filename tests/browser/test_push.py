"""Turning push on, a notification from the real service worker, and the offline page.

Subscribing for real would call an outside host, so the browser's part in that is stood in for.
"""

import json
import time

import pytest
from playwright.sync_api import expect

from pbp.push.models import Device
from pbp.writing.models import Draft
from tests.browser import scene
from tests.browser.conftest import QUIET, find_chromium
from tests.browser.test_accessibility import AXE, RUN_AXE
from tests.channels import push_service
from tests.channels.push_service import send

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Safari/604.1"
# Each `subscribe` takes the next of these subscriptions.
STAND_IN = """(all => {
    const held = () => localStorage.held ? {
        toJSON: () => (({ endpoint, ...keys }) => ({ endpoint, keys }))(all[localStorage.held]),
        unsubscribe: async () => localStorage.removeItem("held"),
    } : null;
    if (!self.PushManager) return;
    PushManager.prototype.getSubscription = async () => held();
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        localStorage.key = applicationServerKey;
        localStorage.held ??= localStorage.last = Number(localStorage.last ?? -1) + 1;
        return held();
    };
    navigator.setAppBadge = async (count) => { window.badge = count; };
})"""
INSTALLED = """{ const real = matchMedia;
    matchMedia = (query) => real(query.includes("standalone") ? "all" : query); }"""
SHOWN = "async () => (await registration.getNotifications()).map((it) => [it.title, it.body])"
NOTE_PUSH = """() => { self.pushed = new Promise((done) => {
    addEventListener("push", () => done(showing), { once: true });
    setTimeout(done, 15_000);
}); }"""
# No tool can tap the system's own notification, and only a real tap may open a window.
TAP = """async () => {
    const [notification] = await registration.getNotifications();
    const event = new NotificationEvent("notificationclick", { notification });
    let done, opened = null;
    event.waitUntil = (work) => (done = work);
    clients.openWindow = async (url) => (opened = url);
    dispatchEvent(event);
    await done;
    return opened;
}"""


@pytest.fixture(scope="module")
def browser(browser_type):
    """The whole of Chromium: its headless shell shows no notification."""
    whole = browser_type.launch(executable_path=find_chromium(), args=QUIET)
    yield whole
    whole.close()


@pytest.fixture
def service(settings):
    with push_service.running(settings) as running:
        yield running


@pytest.fixture
def on_phone(window, service):
    def open_on_phone(person, path, script="", **options):
        page = window(person, phone=True, **{"permissions": ["notifications"], **options})
        page.phones = [service.new_phone() for _ in range(3)]
        fields = json.dumps([phone.fields for phone in page.phones])
        page.context.add_init_script(f"{STAND_IN}({fields});{script}")
        page.goto(person.table.url(path))
        return page

    return open_on_phone


def until(page, condition):
    end = time.monotonic() + 15
    while not (found := condition()):
        assert time.monotonic() < end
        page.wait_for_timeout(50)
    return found


def post(page, text):
    page.locator("#body").fill(text)
    page.locator("#body").press("Control+Enter")
    expect(page.locator("article").last).to_contain_text(text)


def faults(page):
    page.evaluate(AXE.axe_script)
    return page.evaluate(RUN_AXE)


def deliver(page, text):
    """As the browser does with what its push service hands it."""
    tools, known = page.context.new_cdp_session(page), []
    tools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda it: known.extend(it["registrations"])
    )
    tools.send("ServiceWorker.enable")
    registration = until(page, lambda: known)[0]
    where = {"origin": registration["scopeURL"], "registrationId": registration["registrationId"]}
    [worker] = page.context.service_workers
    worker.evaluate(NOTE_PUSH)
    tools.send("ServiceWorker.deliverPushMessage", where | {"data": text})
    # Chromium may forget a notification that is listed while it is being shown.
    worker.evaluate("() => self.pushed")
    return worker, until(page, lambda: worker.evaluate(SHOWN))


def test_after_a_first_move_one_tap_turns_push_on_and_a_notification_leads_to_the_next(
    table, on_phone, live_server
):
    page = on_phone(table.player1, "t/1/")
    expect(page.locator("#onward a.no-js")).to_have_count(0)
    expect(page.locator("#push-offer")).to_have_count(0)
    post(page, "I open the door.")
    expect(page.get_by_role("button", name="Turn on notifications")).to_be_in_viewport()
    assert faults(page) == []
    page.get_by_role("button", name="Turn on notifications").click()
    expect(page.get_by_text("This device will be told.")).to_be_focused()
    assert page.evaluate("localStorage.key") == table.player1.get("/push/state/").json()["key"]

    page.goto(table.url("characters/"))
    page.wait_for_function("() => window.badge === 0")
    table.gm.move("call")
    send()
    [text] = page.phones[0].received
    page.context.service_workers[0].evaluate("navigator.setAppBadge = async (n) => self.badge = n")
    worker, [(title, body)] = deliver(page, text)
    assert title == "Barrow" and body.startswith("It is your move in “The story”\nBrisa to ")
    assert until(page, lambda: worker.evaluate("self.badge")) == 1
    assert worker.evaluate(TAP) is None
    expect(page).to_have_url(table.url("t/1/#unread"))
    expect(page.locator("#composer")).to_contain_text("A dare for Brisa")
    assert worker.evaluate(SHOWN) == []
    page.wait_for_function("() => window.badge === 1")
    scene.move(page, "Roll")
    scene.move(page, "Boast")
    page.wait_for_function("() => window.badge === 0")

    # With the game open in no tab, a tap opens one. Opening the game by hand clears it too.
    page.goto("/library/")
    page.wait_for_function("() => window.badge === 0")  # it has cleared away those of moves made
    deliver(page, text)
    assert worker.evaluate(TAP) == live_server.url + table.url("t/1/my-move/?card=1")
    until(page, lambda: worker.evaluate(SHOWN) == [])
    deliver(page, text)
    page.goto(table.url())
    until(page, lambda: worker.evaluate(SHOWN) == [])
    assert deliver(page, "not ours")[1] == [["pbp", "There is news in your games."]]


def test_a_subscription_is_renewed_when_it_changes_or_ends_and_dropped_on_signing_out(
    table, on_phone, service
):
    def is_at(phone):
        return Device.objects.filter(endpoint=phone.fields["endpoint"]).exists()

    page = on_phone(table.player1, "/push/")
    page.get_by_role("button", name="Turn on notifications").click()
    page.phones[0].answers.append((410, {}))
    page.get_by_role("button", name="Send a test").click()
    expect(page.get_by_role("alert")).to_contain_text("Its subscription has ended")
    until(page, lambda: is_at(page.phones[1]))
    page.get_by_label("Barrow").select_option(label="Nothing")
    page.get_by_role("button", name="Send a test").click()
    expect(page.get_by_text("The push service took a test")).to_be_visible()
    expect(page.get_by_label("Barrow").locator(":checked")).to_have_text("Nothing")
    assert len(page.phones[1].shown) == 1 and faults(page) == []

    changed = service.new_phone()
    page.context.service_workers[0].evaluate(
        """({ endpoint, ...keys }) => new Promise((waitUntil) => dispatchEvent(Object.assign(
            new Event("pushsubscriptionchange"),
            { waitUntil, newSubscription: { toJSON: () => ({ endpoint, keys }) } })))""",
        changed.fields,
    )
    assert is_at(changed)
    page.goto("/accounts/logout/")
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_function("() => !localStorage.held")
    assert not Device.objects.exists()


def test_an_iphone_is_told_of_the_home_screen_and_not_now_is_remembered(table, on_phone):
    options = {"user_agent": IPHONE, "has_touch": True}
    page = on_phone(table.player1, "t/1/", "delete window.PushManager", **options)
    post(page, "I open the door.")
    page.get_by_text("first put the site on your home screen").click()
    expect(page.locator("#push-offer").get_by_text("Add to Home Screen")).to_be_visible()
    expect(page.get_by_role("button", name="Turn on notifications")).to_be_hidden()
    page.get_by_role("button", name="Not now").click()
    expect(page.locator("#push-offer")).to_have_count(0)
    with page.expect_response("**/onward/") as onward:
        post(page, "I go in.")
    assert "push-offer" not in onward.value.text()
    assert page.context.service_workers == []


def test_a_browser_that_blocks_push_or_lacks_https_says_so(table, on_phone):
    page = on_phone(table.player1, "/push/", permissions=[])
    expect(page.get_by_text("This browser blocks notifications")).to_be_visible()
    page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    page.reload()
    expect(page.get_by_text("Notifications need HTTPS")).to_be_visible()
    expect(page.get_by_role("button", name="Turn on notifications")).to_be_hidden()


@pytest.fixture
def installed(table, on_phone):
    page = on_phone(table.player1, "t/1/", INSTALLED)
    page.wait_for_function("() => navigator.serviceWorker.controller && localStorage.campaigns")
    return page


def test_the_offline_page_keeps_a_draft_and_a_post_and_stores_no_readers_page(table, installed):
    page, box = installed, installed.locator("#body")
    table.gm.write("[private=Brisa]The Duke lies.[/private]")
    page.reload()
    box.fill("I listen")
    expect(page.get_by_text("Draft saved")).to_be_visible()
    page.context.set_offline(True)
    page.reload()
    expect(page.get_by_label("Your draft in Barrow")).to_have_value("I listen")
    assert "Duke" not in page.content() and faults(page) == []
    page.get_by_label("Your draft in Barrow").fill("I listen at the door")
    page.reload()
    page.get_by_label("Your draft in Barrow").focus()
    page.context.set_offline(False)
    page.get_by_role("link", name="Try again").click()
    expect(box).to_have_value("I listen at the door")
    until(page, Draft.objects.filter(body="I listen at the door").exists)

    page.context.set_offline(True)
    box.fill("I knock.")
    box.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Nothing is lost")
    page.goto("/")
    expect(page.get_by_label("Your draft in Barrow")).to_have_value("I knock.")
    page.context.set_offline(False)
    expect(page.get_by_role("heading", name="My games")).to_be_visible()
    page.goto(table.url("t/1/"))
    expect(box).to_have_value("I knock.")

    stored = page.evaluate("""async () => {
        const all = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
        const keys = await Promise.all(all.map((cache) => cache.keys()));
        return keys.flat().map(({ url }) => new URL(url).pathname);
    }""")
    assert [path for path in stored if not path.startswith("/static/")] == ["/offline/"]

    page.goto("/accounts/logout/")
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_function("() => localStorage.campaigns === '{}'")
    page.context.set_offline(True)
    page.goto(table.url("t/1/"))
    expect(page.get_by_role("heading")).to_have_text("The site cannot be reached")
    expect(page.locator("textarea:visible")).to_have_count(0)


def reworded_offline(page, text):
    page.context.set_offline(True)
    page.reload()
    page.get_by_label("Your draft in Barrow").fill(text)
    page.unroute_all()
    page.context.set_offline(False)
    page.get_by_role("link", name="Try again").click()
    expect(page.locator("#body")).to_have_value(text)
    until(page, Draft.objects.filter(body=text).exists)


def loses_its_answer(route):
    route.fetch()
    route.abort()


def test_what_arrived_with_no_answer_is_not_doubled_by_going_on_offline(table, installed):
    page, box = installed, installed.locator("#body")
    page.route("**/draft/", loses_its_answer)
    box.fill("One.")
    expect(page.get_by_text("Saved on this device only")).to_be_visible()
    reworded_offline(page, "One. Two.")
    expect(page.get_by_text("You have a different draft")).to_have_count(0)

    box.fill("One. Two. [roll]2d6[/roll]")
    until(page, Draft.objects.filter(body__endswith="[/roll]").exists)
    expect(page.get_by_text("Draft saved")).to_be_visible()
    page.route("**/reply/", loses_its_answer)
    page.route("**/poll/**", lambda route: route.abort())
    box.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("send it again")
    reworded_offline(page, "One. Two. [roll]2d6[/roll] Three.")
    box.press("Control+Enter")
    expect(page.get_by_role("button", name="Save it as an edit")).to_be_visible()
    assert (len(table.posts()), len(table.rolls())) == (1, 1)


def test_a_post_begun_in_an_empty_box_is_not_doubled_by_going_on_offline(table, installed):
    page, box = installed, installed.locator("#body")
    box.fill("I leap. [roll]2d6[/roll]")
    expect(page.get_by_text("Draft saved")).to_be_visible()
    page.route("**/reply/", loses_its_answer)
    page.route("**/poll/**", lambda route: route.abort())
    page.locator("#send").click()
    expect(page.get_by_role("alert")).to_contain_text("send it again")
    reworded_offline(page, "I leap. [roll]2d6[/roll] Twice.")
    page.locator("#send").click()
    expect(page.get_by_role("button", name="Save it as an edit")).to_be_visible()
    assert (len(table.posts()), len(table.rolls())) == (1, 1)


def test_a_whole_pages_form_that_is_sent_offline_is_handed_back_to_send_again(table, installed):
    page, text = installed, 'A "$&" </textarea> in Zoë’s hand'
    page.locator("#body").fill(text)
    page.context.set_offline(True)
    page.locator("#composer").evaluate("(form) => form.submit()")  # as a form without htmx goes
    expect(page.get_by_label("Your text")).to_have_value(text)
    page.context.set_offline(False)
    page.get_by_role("button", name="Send it again").click()
    expect(page.locator("article")).to_contain_text("in Zoë’s hand")
    assert [each.source for each in table.posts()] == [text]
