import pytest
from playwright.sync_api import expect

from pbp.accounts.models import User
from pbp.moderation import reports
from tests.table import PASSWORD, Person


@pytest.fixture
def host(table):
    User.objects.create_superuser("host", password=PASSWORD)
    return Person(table, "host")


def do(page, task, answer=None):
    page.get_by_role("link", name=task, exact=True).click()
    if answer:
        page.get_by_role("textbox").fill(answer)
    page.get_by_role("button", name=task).click()


def test_the_host_signs_in_resets_a_password_and_suspends_a_user(table, host, window):
    admin = window(path="/admin/", phone=True)
    admin.get_by_label("Username").fill("host")
    admin.get_by_label("Password").fill(PASSWORD)
    admin.get_by_role("button", name="Sign in").click()
    admin.get_by_label("Find a user").fill("PLAYER1")
    admin.get_by_role("button", name="Find").click()
    admin.get_by_role("link", name="player1").click()
    do(admin, "Issue a reset link")

    player = window(path=admin.locator("code.copy").inner_text())
    player.get_by_label("New password", exact=True).fill("something new")
    player.get_by_label("New password again").fill("something new")
    player.get_by_role("button", name="Change password").click()
    player.get_by_role("link", name="Sign in with it").click()
    player.get_by_label("Username").fill("player1")
    player.get_by_label("Password").fill("something new")
    player.get_by_role("button", name="Sign in").click()
    expect(player.get_by_role("link", name="Notices")).to_be_visible()

    do(admin, "Suspend")
    expect(admin.get_by_text("player1 is suspended")).to_be_visible()
    player.goto(table.url("t/1/"))
    expect(player.get_by_role("heading", name="Sign in")).to_be_visible()


def test_the_host_follows_a_report_to_a_roll_and_seals_it(table, host, window):
    post = table.gm.write("Roll for it. [roll=A vile label]2d6[/roll]")
    reports.send(table.player1.by, post, "Look at that label.")
    admin = window(host, "/admin/")
    expect(admin.get_by_text("1 open.")).to_be_visible()
    admin.locator(".tasks h2").get_by_role("link", name="Reports").click()
    admin.locator("#result_list tbody a").click()
    report = admin.url
    admin.get_by_role("link", name="Entry").click()
    do(admin, "Seal this roll")
    expect(admin.get_by_text("Sealed by the host")).to_be_visible()
    admin.goto(report)
    do(admin, "Close the report", "The roll is sealed.")
    expect(admin.get_by_text("The report is closed.")).to_be_visible()

    player = window(table.player1, "t/1/")
    expect(player.locator("article")).to_contain_text("host has sealed")
    assert "vile" not in player.content()
    player.get_by_role("link", name="Notices").click()
    expect(player.get_by_text("closed your report: The roll is sealed.")).to_be_visible()


def test_the_host_closes_the_site_and_lets_one_person_in(host, window):
    admin = window(host, "/admin/")
    admin.locator(".tasks h2").get_by_role("link", name="Sign-up policy").click()
    admin.get_by_label("By invitation only").check()
    admin.get_by_role("button", name="Save", exact=True).click()
    admin.goto("/admin/")
    admin.get_by_role("link", name="sign-up link", exact=True).click()
    admin.get_by_label("Who it is for").fill("Wren")
    admin.get_by_role("button", name="Make it").click()

    wren = window(path="/accounts/signup/", phone=True)
    expect(wren.get_by_role("heading", name="By invitation only")).to_be_visible()
    wren.goto(admin.locator("code.copy").inner_text())
    wren.get_by_label("Username").fill("wren")
    wren.get_by_label("Password").fill(PASSWORD)
    wren.get_by_role("button", name="Sign up").click()
    expect(wren.get_by_role("link", name="wren")).to_be_visible()
