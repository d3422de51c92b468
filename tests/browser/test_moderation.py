"""The GM's moderation and the host's admin site, in a real browser."""

from playwright.sync_api import expect

from pbp.accounts.models import User
from pbp.actions.posts import reports
from tests.table import PASSWORD, Person


def link(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def from_menu(page, post, name):
    page.locator(f"#p-{post.key}").get_by_label("More").click()
    link(page, name)


def task(page, name, answer=None):
    link(page, name)
    if answer:
        page.get_by_role("textbox").fill(answer)
    press(page, name)


def new_host(table):
    User.objects.create_superuser("host", password=PASSWORD)
    return Person(table, "host")


def test_a_reported_post_is_hidden_from_the_queue_and_restored_from_the_thread(table, window):
    post = table.player1.write("Something cruel. [roll=Sneer]1d6[/roll]")
    gm, player = window(table.gm, "gm/queue/"), window(table.player2, "t/1/", phone=True)
    from_menu(player, post, "Report")
    player.get_by_label("What is wrong?").fill("That goes too far.")
    press(player, "Send the report")
    expect(player.get_by_text("Your report is sent.")).to_be_visible()

    expect(gm.get_by_role("region", name="Report 1")).to_contain_text("That goes too far.")
    gm.get_by_text("Hide it from the table").click()
    gm.get_by_label("Reason, for all to see").fill("Unkind")
    press(gm, "Hide the post")
    gm.get_by_label("More for this report").click()
    expect(gm.get_by_role("button", name="Restore the post")).to_be_visible()
    expect(gm.get_by_role("link", name="Queue")).to_have_text("Queue 1")
    press(gm, "Close the report")
    expect(gm.get_by_role("link", name="Queue")).to_have_text("Queue")
    expect(gm.get_by_text("Nothing is waiting.")).to_be_visible()

    player.goto(table.url("t/1/"))
    expect(player.locator("article")).to_contain_text("Hidden by the GM: Unkind")
    expect(player.locator("article")).to_contain_text("Sneer")
    assert "cruel" not in player.content()

    gm.goto(table.url("t/1/"))
    gm.evaluate("window.samePage = true")
    from_menu(gm, post, "Restore")
    press(gm, "Restore the text")
    expect(gm.locator("article > .prose")).to_contain_text("Something cruel.")
    assert "Something cruel." in table.player2.read()

    from_menu(gm, post, "Hide")
    gm.get_by_label("reason").fill("  ")
    press(gm, "Hide the text")
    expect(gm.get_by_role("alert")).to_contain_text("Give a reason")
    gm.get_by_label("reason").fill("On second thoughts")
    press(gm, "Hide the text")
    expect(gm.locator("article > .prose")).to_have_text("Hidden by the GM: On second thoughts")
    expect(gm.get_by_label("More")).to_be_focused()
    assert gm.evaluate("window.samePage")


def test_the_gm_views_as_a_player_and_can_change_nothing(table, window):
    table.gm.write("[private=player1]For one[/private] [private=player2]For two[/private]")
    gm = window(table.gm, "gm/members/")
    press(gm, "View as player1")
    link(gm, "The story")
    expect(gm.locator("article")).to_contain_text("For one")
    assert "For two" not in gm.content()
    gm.get_by_label("What happens next?").fill("In her name")
    press(gm, "Post")
    expect(gm.get_by_role("alert")).to_contain_text("read-only")
    assert len(table.posts()) == 1
    press(gm, "Stop viewing")
    link(gm, "Log")
    expect(gm.get_by_text("Viewed the campaign as player1")).to_be_visible()


def test_the_gm_undoes_an_award_in_the_log(table, window):
    before = table.player1.character.sheet
    table.gm.move("trophy", about=1)
    assert table.player1.character.sheet != before
    gm = window(table.gm, "gm/log/")
    link(gm, "Undo")
    expect(gm.get_by_role("form", name="Undo")).to_contain_text("Brisa")
    press(gm, "Undo it")
    expect(gm.locator(".log > li").first).to_contain_text("Undid:")
    expect(gm.locator(".log .badge")).to_have_text("Undone")
    assert table.player1.character.sheet == before
    assert "Undone:" in table.player2.read()


def test_the_host_signs_in_resets_a_password_and_suspends_a_user(table, window):
    new_host(table)
    admin = window(path="/admin/", phone=True)
    admin.get_by_label("Username").fill("host")
    admin.get_by_label("Password").fill(PASSWORD)
    press(admin, "Sign in")
    admin.get_by_label("Find a user").fill("PLAYER1")
    press(admin, "Find")
    link(admin, "player1")
    task(admin, "Issue a reset link")

    player = window(path=admin.locator("code.copy").inner_text())
    player.get_by_label("New password", exact=True).fill("something new")
    player.get_by_label("New password again").fill("something new")
    press(player, "Change password")
    link(player, "Sign in with it")
    player.get_by_label("Username").fill("player1")
    player.get_by_label("Password").fill("something new")
    press(player, "Sign in")
    expect(player.get_by_role("link", name="Notices")).to_be_visible()

    task(admin, "Suspend")
    expect(admin.get_by_text("player1 is suspended")).to_be_visible()
    player.goto(table.url("t/1/"))
    expect(player.get_by_role("heading", name="Sign in")).to_be_visible()


def test_the_host_follows_a_report_to_a_roll_and_seals_it(table, window):
    post = table.gm.write("Roll for it. [roll=A vile label]2d6[/roll]")
    reports.send(table.player1.by, post, "Look at that label.")
    admin = window(new_host(table), "/admin/")
    expect(admin.get_by_text("1 open.")).to_be_visible()
    link(admin.locator(".tasks h2"), "Reports")
    admin.locator("#result_list tbody a").click()
    report = admin.url
    admin.get_by_role("link", name="Entry").click()
    task(admin, "Seal this roll")
    expect(admin.get_by_text("Sealed by the host")).to_be_visible()
    admin.goto(report)
    task(admin, "Close the report", "The roll is sealed.")
    expect(admin.get_by_text("The report is closed.")).to_be_visible()

    thread = table.player1.read()
    assert "host has sealed" in thread
    assert "vile" not in thread
    assert "closed your report: The roll is sealed." in table.player1.read("/notices/")


def test_the_host_closes_the_site_and_lets_one_person_in(table, window):
    admin = window(new_host(table), "/admin/")
    link(admin.locator(".tasks h2"), "Sign-up policy")
    admin.get_by_label("By invitation only").check()
    press(admin, "Save")
    admin.goto("/admin/")
    link(admin, "sign-up link")
    admin.get_by_label("Who it is for").fill("Wren")
    press(admin, "Make it")

    wren = window(path="/accounts/signup/", phone=True)
    expect(wren.get_by_role("heading", name="By invitation only")).to_be_visible()
    wren.goto(admin.locator("code.copy").inner_text())
    wren.get_by_label("Username").fill("wren")
    wren.get_by_label("Password").fill(PASSWORD)
    press(wren, "Sign up")
    expect(wren.get_by_role("link", name="wren")).to_be_visible()
