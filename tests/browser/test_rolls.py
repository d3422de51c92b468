import json
import re

import pytest
from playwright.sync_api import expect

from games.dice.verify import check
from pbp import ledger
from pbp.actions.dice import cup, log
from pbp.rolls.models import Entry, Log, Seed
from tests.games.dice.logs import INDEX

PLAIN_HTTP = "delete Crypto.prototype.subtle"
ROLL = "[roll]5D Ob3 reroll6[/roll]"


def post(page, text=ROLL):
    page.locator("#body").fill(text)
    page.locator("#send").click()


def nonce(page):
    expect(page.locator("#composer [name=nonce]")).to_have_value(re.compile("^[0-9a-f]{32}$"))
    return page.locator("#composer [name=nonce]").input_value()


def marks(page):
    return page.locator("#posts .roll-proof")


def cut_back_to(n):
    """What a host who holds the database can do."""
    head = Entry.objects.get(n=n).prev
    Entry.objects.filter(n__gte=n).delete()
    Log.objects.update(length=n, head=head)


@pytest.fixture
def witness(window, table):
    """A window that has checked two rolls, and the number of the second."""
    table.player2.write(ROLL)
    n = table.player2.write(ROLL).entries.get().n
    page = window(table.player1, "t/1/")
    expect(marks(page)).to_have_text(["✓ Checked"] * 2)
    return page, n


def test_a_roll_is_proven_to_its_roller_and_checked_by_others(window, table):
    player, gm = window(table.player1, phone=True), window(table.gm, "t/1/")
    player.add_init_script(PLAIN_HTTP)
    player.goto(table.url("t/1/"))
    first = nonce(player)
    with player.expect_request("**/reply/") as talk:
        post(player, "Only words.")
    assert first not in talk.value.post_data
    expect(player.locator("article")).to_have_count(1)
    player.reload()
    assert nonce(player) == first

    post(player)
    expect(marks(player)).to_have_text(["✓ Proven fair"])
    expect(marks(gm)).to_have_text(["✓ Checked"])
    assert table.rolls()[0]["nonce"] == first != nonce(player)

    expect(player.locator(".result .tick")).to_have_text("✓")
    player.locator(".result").click()
    marks(player).click()
    expect(player.locator("#verdict")).to_contain_text("nobody chose this result")
    with player.expect_download() as download:
        player.get_by_role("link", name="Download the log").click()
    assert check(download.value.path().read_bytes()).rollers[table.player1.seat.roller].entries == 1


def test_other_forms_follow_after_ones_own_roll(window, table):
    table.gm.move("call")
    player = window(table.player1, "t/1/")
    nonce(player)
    player.locator("#send").click()
    expect(marks(player)).to_have_text(["✓ Proven fair"])
    player.get_by_role("button", name="Just write").click()
    expect(player.locator("#send")).to_have_text("Post")
    post(player)
    expect(marks(player)).to_have_text(["✓ Proven fair"] * 2)


def test_a_failed_request_is_sent_again_with_the_same_nonce(window, table):
    player = window(table.player1, "t/1/")
    first = nonce(player)
    player.route("**/reply/", lambda route: route.abort(), times=1)
    post(player)
    expect(player.locator("#composer [role=alert]")).to_be_visible()
    player.locator("#send").click()
    expect(marks(player)).to_have_text(["✓ Proven fair"])
    assert [body["nonce"] for body in table.rolls()] == [first]


def test_a_second_tab_rolls_nothing_until_its_player_sends_again(window, table):
    first = window(table.player1, "t/1/")
    second = first.context.new_page()
    second.goto(table.url("t/1/"))
    assert nonce(first) == nonce(second)
    post(first)
    expect(marks(second)).to_have_text(["✓ Proven fair"])

    post(second, "Mine too [roll]d20[/roll]")
    used = Entry.objects.get(kind="roll").n
    expect(second.locator("#composer [role=alert]")).to_contain_text(f"used by entry {used}")
    expect(second.locator("#body")).to_have_value("Mine too [roll]d20[/roll]")
    assert len(table.rolls()) == 1
    second.locator("#send").click()
    expect(marks(second)).to_have_text(["✓ Proven fair"] * 2)


def test_a_roll_from_another_device_is_no_alarm_and_no_proof(window, table):
    laptop = window(table.player1, "t/1/")
    nonce(laptop)
    post(laptop, "[b]No dice here.[/b]")
    expect(laptop.locator("article")).to_have_count(1)
    table.player1.write(ROLL)
    table.player1.form().send(body=ROLL)
    expect(marks(laptop)).to_have_text(["✓ Checked", "No nonce"])
    expect(laptop.get_by_role("alert")).to_have_count(0)


def test_a_host_that_cheats_at_a_roll_is_caught(window, table, loaded_dice, monkeypatch):
    player = window(table.player1, "t/1/")

    def caught(why):
        nonce(player)
        post(player, "[roll]4d1000[/roll]")
        expect(player.locator("article").last.get_by_role("alert")).to_contain_text(why)

    loaded_dice(1, 1, 1, 1)
    caught("not the dice that the seed and the nonce give")

    Seed.objects.filter(seat=table.player1.seat).update(secret="0" * 64)
    caught("not one that the site promised")

    honest = cup.Cup._open

    def with_its_own_nonce(self):
        object.__setattr__(self._act.submission, "nonce", "chosen")
        return honest(self)

    monkeypatch.setattr(cup.Cup, "_open", with_its_own_nonce)
    caught("did not roll with the nonce")
    expect(marks(player)).to_have_text(["✗ Check failed"] * 3)


def test_a_result_line_that_differs_from_its_card_is_caught(window, table):
    table.player2.write("[roll]4d1000[/roll]")
    page = window(table.player1)

    def with_other_dice(route):
        answer = route.fetch()
        forged = re.sub(r'data-face="\d+">\d+', 'data-face="0">0', answer.text(), count=1)
        route.fulfill(response=answer, body=forged)

    page.route("**/t/1/", with_other_dice)
    page.goto(table.url("t/1/"))
    expect(page.locator(".result .tick")).to_have_text("✗")
    expect(page.locator("article").get_by_role("alert")).to_contain_text("not the roll in the log")


def test_a_card_that_differs_from_the_signed_log_is_caught(window, table):
    shown, relabelled, unsigned = (
        table.player2.write("[roll=Leap]d20[/roll]").entries.get() for _ in range(3)
    )
    table.gm.write(ROLL)
    shown.captions[0]["faces"][0] = shown.captions[0]["faces"][0] % 20 + 1
    relabelled.body = relabelled.body.replace("Leap", "Fall")
    unsigned.sig = shown.sig
    for entry in (shown, relabelled, unsigned):
        entry.save()
    page = window(table.player1, "t/1/")
    expect(marks(page)).to_have_text(["✗ Check failed"] * 3 + ["✓ Checked"])
    expect(page.get_by_role("alert").first).to_contain_text("not the roll in the log")


def test_rewritten_history_is_caught(witness, table):
    page, n = witness
    cut_back_to(n)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text(
        f"contradicts what this browser saw: entry {n}"
    )
    table.player2.write("[roll]d4[/roll]")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("contradicts")
    expect(marks(page)).to_have_text(["Proof"] * 2)


def test_a_restore_says_what_was_lost_until_it_is_acknowledged(witness, table):
    page, n = witness
    cut_back_to(n - 1)
    ledger.action(log.reopen)(table.gm.by, "restore")
    table.player2.write(ROLL)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text(f"Entries {n - 1} to {n} of the roll log")
    page.get_by_role("button", name="I understand").click()
    expect(marks(page)).to_have_text(["✓ Checked"])
    page.reload()
    expect(marks(page)).to_have_text(["✓ Checked"])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_new_key_earns_no_mark_until_it_is_accepted(witness, table):
    page, n = witness
    Log.objects.update(private_key="1" * 64)
    ledger.action(log.reopen)(table.gm.by, "import")
    table.player2.write(ROLL)
    expect(page.get_by_role("alert")).to_contain_text(
        json.loads(Entry.objects.get(n=n + 1).body)["key"]
    )
    expect(marks(page).last).to_have_text("Proof")
    page.get_by_role("button", name="Accept the new key").click()
    expect(marks(page)).to_have_text(["✓ Checked"] * 3)


def test_a_long_absence_is_caught_up_without_alarm(witness, table, monkeypatch):
    page, _ = witness
    page.goto("about:blank")
    monkeypatch.setattr("pbp.queries.roll_files.BATCH", 3)
    for _ in range(7):
        last = table.player2.write(ROLL).entries.get().n
    page.goto(table.url("rolls/"))
    page.wait_for_function(
        "([key, n]) => JSON.parse(localStorage[key]).head.n === n", arg=[table.url("log"), last]
    )
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_browser_draws_the_same_dice_as_the_server(window, table):
    drawn = window(table.player1, "rolls/").evaluate(
        """async (cases) => {
            const { stream } = await import("/static/js/rolls/format.js");
            return cases.map(({ seed, nonce, dice }) => {
                const draw = stream(seed, nonce);
                return dice.map(([sides]) => [sides, draw(sides)]);
            });
        }""",
        INDEX["streams"],
    )
    assert drawn == [case["dice"] for case in INDEX["streams"]]
