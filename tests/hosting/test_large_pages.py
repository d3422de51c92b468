"""However much is stored, a real server with little memory sends pages of about 2 MB at most."""

import re
from contextlib import closing
from html import unescape

import pytest

from pbp import markup
from pbp.markup.limits import MAX_HTML
from tests.hosting.sites import Site, Visitor

HOME = "/c/trait/"
GROWTH = 40  # MB. Each kind of row comes to more than this in all.


@pytest.fixture(scope="module")
def server(furnished, tmp_path_factory):
    with closing(Site(tmp_path_factory.mktemp("swamped") / "data", like=furnished)) as site:
        site.run(1_000_000, module="tests.hosting.swamp")
        server = site.serve(memory=450)
        server.site = site
        server.people = {
            name: Visitor(server, furnished.sessions[name]) for name in ("gm", "player1")
        }
        for person in server.people.values():
            person.http.headers["Accept-Encoding"] = "identity"
            person.read(HOME + "t/2/")  # so that the templates are loaded
        yield server


@pytest.fixture
def lean(server):
    """The people, for requests that must take little memory."""
    server.forget_peak()
    before = server.peak
    yield server.people
    assert server.peak - before < GROWTH


def rest_of(page):
    found = re.search(r'<a href="([^"]+)" rel="next">The rest', page)
    return found and unescape(found[1])


@pytest.mark.parametrize(
    ("who", "path"),
    [
        ("player1", "t/1/?page=1"),
        ("player1", "p/tiny1500/"),
        ("player1", "p/edited/history/"),
        ("gm", "gm/queue/"),
        ("gm", "p/split/secrets/"),
    ],
)
def test_a_long_list_is_cut_and_leads_to_its_rest(lean, who, path):
    first = lean[who].get(HOME + path)
    rest = rest_of(first.text)
    second = lean[who].get(rest if rest.startswith("/") else HOME + path + rest)
    for page in (first, second):
        assert page.status_code == 200
        assert 200_000 < len(page.content) < 2_000_000
    assert re.search(r'rel="prev">(Back|Earlier)', second.text)


def test_huge_drafts_are_all_listed_at_once_and_each_opens_whole(lean):
    listed = lean["player1"].get(HOME + "drafts/")
    whole = re.findall(r'<a href="([^"]+)"[^>]*>Read all', listed.text)
    assert len(whole) == 60 and len(listed.content) < 2_000_000
    page = lean["player1"].get(HOME + "drafts/" + whole[-1])
    assert "🎲" * 200_000 in page.text and len(page.content) < 2_000_000


@pytest.mark.parametrize(
    ("path", "shows"),
    [
        (HOME + "t/1/?page=last", "your drafts"),
        (HOME + "t/1/poll/?through=1&end=1", "<article"),
        (HOME + "p/edited/menu/", "history/"),
        (HOME + "p/large7/delete/", "Psst, again."),
        (HOME + "search/?q=psst&page=151", "Psst"),
        ("/notices/", "Psst"),
    ],
)
def test_other_pages_stay_small(lean, path, shows):
    page = lean["player1"].read(path)
    assert shows in page
    assert len(page.encode()) < 2_000_000


@pytest.mark.parametrize(
    "path",
    [
        HOME + "story/?format=html&threads=1&secrets=on",
        HOME + "story/?format=epub&threads=1&secrets=on",
        "/accounts/data.json",
    ],
)
def test_a_download_is_streamed(lean, path):
    response = lean["player1"].get(path, stream=True)
    assert response.status_code == 200
    least = 100_000 if "epub" in path else GROWTH * 10**6
    assert sum(map(len, response.iter_content(2**20))) > least


def with_html_of(size):
    """A link that is held open, and then plain words to make up the size."""
    text = f"[url=https://a.test/{'a' * 900}]" + "é\n\n" * 1000 + "[/url]a"
    return text + "a" * (size - sum(len(part.html.encode()) for part in markup.parse(text).parts))


def test_a_post_may_have_a_megabyte_of_html_and_no_more(server):
    gm, over = server.people["gm"], with_html_of(MAX_HTML + 1)
    form = gm.form(HOME + "t/2/")
    refused = form.send(body=over)
    key = form.send(body=with_html_of(MAX_HTML)).headers["Location"].partition("#p-")[2]
    edit = gm.form(f"{HOME}p/{key}/edit/", None)
    move = gm.form(HOME + "t/1/?page=last")
    button = next(name for name, attrs in move.buttons.items() if attrs.get("name") == "move")
    answers = [
        refused,
        form.send(body=over, show_preview=1),
        edit.send(body=over),
        edit.send(body=over, show_preview=1),
        move.pressing(button).send(body=over),
    ]
    for answer in answers:
        assert "the limit is 1 MB of HTML" in answer.text
        assert over in answer.text


def test_a_post_that_a_release_took_opens_and_can_be_taken_down(server):
    gm = server.people["gm"]
    page = gm.read(HOME + "p/released0/")
    assert (page.count("<article"), len(page) > 3_000_000) == (1, True)
    assert gm.form(HOME + "gm/posts/released0/move/", None).send(to=2).status_code == 302
    assert gm.form(HOME + "p/released0/delete/", None).send().status_code == 302
    assert "Deleted by its author" in gm.read(HOME + "p/released0/")


def test_a_swamped_campaign_moves_to_another_site_in_little_memory(server, prepared, new_site):
    file = server.site.folder.with_name("swamped.zip")
    other = new_site(like=prepared)
    for site, command in ((server.site, ("export", "trait", file)), (other, ("import", file))):
        done, peak = site.measure(*command, memory=300)
        assert done.returncode == 0, done.stderr
        assert peak < 150
    assert other.column("SELECT MAX(LENGTH(html)) FROM threads_part")[0] > 2_900_000
