"""A GM brings a folder in pieces, over a connection that drops."""

from playwright.sync_api import expect

from pbp.actions.imports import uploading
from pbp.imports.models import Job
from pbp.web.gm import imports
from tests.imports.bringing import PAGE, forum, work
from tests.other_sites import samples


def test_a_folder_goes_up_in_pieces_and_goes_on_after_a_reload(
    table, window, monkeypatch, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    for module in (uploading, imports):
        monkeypatch.setattr(module, "PIECE_BYTES", 500)
    (folder := tmp_path / "The Salt Road").joinpath("one_files").mkdir(parents=True)
    picture = '<img class="postimage" src="one_files/chart.png" alt="A chart">'
    (folder / "one.html").write_text(samples.phpbb_page(samples.Post(1, "Ada", picture)), "utf-8")
    (folder / "two.html").write_text(forum(2, 3, 4, 5), "utf-8")
    (folder / "one_files/chart.png").write_bytes(samples.png())
    page, sent = window(table.gm, PAGE, phone=True), []

    def unreliable(route):
        sent.append(route)
        if len(sent) == 2:  # the first piece arrives, and its answer is lost
            route.fetch()
            route.abort()
        elif len(sent) == 5:
            route.fulfill(status=401, content_type="text/plain", body="You are signed out.")
        else:
            route.continue_()

    def send():
        page.get_by_label("Or a folder").set_input_files(folder)
        page.get_by_role("button", name="See a preview").click()

    page.route("**/import/send/", unreliable)
    send()
    expect(page.get_by_role("alert")).to_contain_text("You are signed out.")
    first = Job.objects.get().pieces
    page.reload()
    expect(page.get_by_text("choose the same files and it goes on")).to_be_visible()
    send()
    expect(page.locator("#progress")).to_contain_text("Reading the files")
    pieces = Job.objects.get().pieces
    assert len(pieces) > len(first) == 2 and pieces[:2] == first
    work()
    page.get_by_role("button", name="Import 5 posts").click()
    expect(page.locator("#progress")).to_contain_text("Adding the posts")
    work()
    page.get_by_role("link", name="The Salt Road").click()
    expect(page.locator("article.post")).to_have_count(5)
    expect(page.get_by_alt_text("A chart")).to_have_js_property("naturalWidth", 8)
