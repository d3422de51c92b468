"""Saved pages and Discourse's JSON: who wrote what and when, and what stays secret."""

import os
from datetime import UTC, datetime

import pytest

from games.refusal import Refusal
from pbp.other_sites.reading import SOURCES
from tests.other_sites import samples
from tests.other_sites.reading import ZONE, Brought, bring, records, save, source
from tests.other_sites.samples import Post

PAGES = {
    "discourse": samples.discourse_topic,
    "phpbb": samples.phpbb_page,
    "xenforo": samples.xenforo_page,
    "invision": samples.invision_page,
    "gamers_plane": samples.gamers_plane_page,
    "rpol": samples.rpol_page,
}
every_site = pytest.mark.parametrize("site", PAGES)


def one(tmp_path, site, html, **more):
    return bring(tmp_path, PAGES[site](Post(1, "ada", html, **more)))


@every_site
def test_pages_that_overlap_and_come_in_any_order_make_one_thread(tmp_path, site):
    posts = [Post(number, f"Zoë {number}", f"<b>Post</b> {number}") for number in (9, 10, 11)]
    later = {"phpbb": {"start": 2}, "xenforo": {"page": 2}, "invision": {"page": 2}}.get(site, {})
    ending = "json" if site == "discourse" else "html"
    pages = {
        f"a.{ending}": PAGES[site](*posts[1:], **later),
        f"b.{ending}": PAGES[site](*posts[:2]),
    }
    found = bring(tmp_path, pages).posts
    assert [(post.author, post.body) for post in found] == [
        (f"Zoë {number}", (f"[b]Post[/b] {number}",)) for number in (9, 10, 11)
    ]
    (thread,) = {post.thread for post in found}
    assert (thread.source, thread.title) == (site, "The Salt Road") and site in SOURCES
    zone = ZONE if site in ("gamers_plane", "rpol") else UTC
    assert found[0].time == posts[0].time.replace(tzinfo=zone)


@every_site
def test_two_threads_of_one_site_stay_apart(tmp_path, site):
    name = "topic" if site in ("discourse", "phpbb", "invision") else "thread"
    ids = {
        bring(tmp_path, PAGES[site](Post(1, "ada", "x"), **{name: number})).posts[0].thread.id
        for number in (1, 12)
    }
    assert len(ids) == 2


def test_the_same_topic_number_on_two_boards_is_two_threads(tmp_path):
    sites = ("a.example", "www.a.example", "a.example/old", "b.example", "")
    pages = {
        f"{n}.html": samples.phpbb_page(Post(1, "a", "x"), site=s) for n, s in enumerate(sites)
    }
    assert len(bring(tmp_path, pages).posts) == 4


@every_site
def test_only_a_page_that_anyone_could_read_may_start_open(tmp_path, site):
    has_guests = site in ("phpbb", "xenforo", "invision")
    post, more = Post(1, "ada", "x"), {"signed_in": True} if has_guests else {}
    assert bring(tmp_path, PAGES[site](post, **more)).posts[0].thread.doubt
    assert bool(bring(tmp_path, PAGES[site](post)).posts[0].thread.doubt) != has_guests


@every_site
@pytest.mark.parametrize(
    "around",
    [
        "{}",
        "<blockquote><cite>Ada {} wrote:</cite>said</blockquote>",
        "<details><summary>Map {}</summary>folded</details>",
        "<details><summary>Map</summary>{}</details>",
        "<table><tr><td>a</td><td>{}</td></tr></table>",
        "<pre><code>a\n{}\nb</code></pre>",
        "<a href='https://a.example'>a {}</a>",
    ],
)
def test_a_secret_stays_one_wherever_it_stands(tmp_path, site, around):
    brought = one(tmp_path, site, "seen " + around.format("<span class=private>the heir</span>"))
    assert "seen" in brought.public and "heir" not in brought.public and "heir" in brought.html


@pytest.mark.parametrize(
    "html",
    [
        samples.phpbb_hidden("heir"),
        "<div class='bbCodeBlock bbCodeBlock--hide bbCodeBlock--visible'>heir</div>",
        "<div class=gm-only>heir</div>",
        "<div data-whisper=bob>heir</div>",
        "<p hidden>heir</p>",
        "<p style='color:red; DISPLAY : none !important'>heir</p>",
        "<p style='visibility:hidden'>heir</p>",
        "<p style='opacity: 0.0'>heir</p>",
        "<p style='font-size: 0%'>heir</p>",
        "<p style='color: transparent'>heir</p>",
        "<p style='color: rgba(0, 0, 0, 0)'>heir</p>",
        "<p style='color:#000;background-color:#000'>heir</p>",
        "<table><tr><td>a</td></tr><tr hidden><td>heir</td><td></td></tr></table>",
        "<table><tbody hidden><tr><td>heir</td></tr></tbody></table>",
        "<ul><li>a</li><li hidden>heir</li></ul>",
        "<img hidden src='https://a.example/heir.png'>",
    ],
)
def test_what_an_add_on_or_a_style_hid_is_for_the_gms(tmp_path, html):
    brought = one(tmp_path, "phpbb", f"seen {html} too")
    assert "too" in brought.public and "heir" not in brought.public and "heir" in brought.html


def test_a_hidden_row_leaves_no_trace_in_its_table(tmp_path):
    table = "<table><tr><td>a</td><td></td></tr>{}</table>"
    hidden = one(tmp_path, "phpbb", table.format("<tr hidden><td>heir</td><td></td></tr>"))
    assert hidden.public == one(tmp_path, "phpbb", table.format("")).public


@pytest.mark.parametrize(
    "html",
    [
        "<p style='opacity: 0.8; font-size: 0.9em; width: 100%; border-width: 0'>seen</p>",
        "<div class='contentRow-minor--hideLinks responsive-hide'>seen</div>",
    ],
)
def test_mere_layout_hides_nothing(tmp_path, html):
    assert "seen" in one(tmp_path, "xenforo", html).public


@pytest.mark.parametrize(
    "site, more",
    [
        ("phpbb", {"after": "<p class='post-notice unapproved'>Waiting</p>"}),
        ("phpbb", {"classes": "deleted"}),
        ("xenforo", {"after": "<div class='messageNotice messageNotice--moderated'></div>"}),
        ("invision", {"classes": "ipsModerated"}),
        ("discourse", {"classes": "hidden"}),
    ],
)
def test_a_post_that_only_moderators_saw_is_for_the_gms(tmp_path, site, more):
    brought = one(tmp_path, site, "heir", **more)
    assert not brought.public and "heir" in brought.html


def test_the_attachments_of_a_post_with_a_secret_are_secret(tmp_path):
    box = "<dl class=attachbox><dd><img src='./download/file.php?id=4' alt='map'></dd></dl>"
    assert "file.php" in one(tmp_path, "phpbb", "seen", after=box).public
    brought = one(tmp_path, "phpbb", "seen" + samples.phpbb_hidden("x"), after=box)
    assert "file.php" not in brought.public and "file.php" in brought.html


def test_a_whisper_on_discourse_is_for_the_gms(tmp_path):
    topic = samples.discourse_topic(Post(1, "ada", "seen"), Post(2, "ada", "heir"), whispers=[2])
    brought = bring(tmp_path, topic)
    assert brought.public == "<p>seen</p>" and "heir" in brought.html


def test_a_chunk_of_discourse_borrows_its_topics_title(tmp_path):
    chunk = samples.discourse_topic(Post(3, "ada", "c"), Post(2, "ada", "b"), title="")
    first = samples.discourse_topic(Post(1, "ada", "a"), title="Salt!")
    posts = bring(tmp_path, {"a.json": chunk, "b.json": first}).posts
    assert [(post.thread.title, *post.body) for post in posts] == [("Salt!", x) for x in "abc"]


@pytest.mark.parametrize(
    "html, after",
    [
        (samples.gamers_plane_note("bob", "heir"), ""),
        (samples.gamers_plane_private("bob", "heir"), ""),
        ("<table><tr><td><div class=private>a</td><td>heir</div></td></tr></table>", ""),
        ("<ul><li><div class=note>a</li><li>heir</div></li></ul>", ""),
        ("", samples.gamers_plane_roll("Listen", "4dF", "heir", hidden=True)),
        (
            "",
            "<form><button><div class=cardWindow><img alt=heir src=a.png></div>"
            "<div class='eyeIcon hidden'></div></button></form>",
        ),
    ],
)
def test_notes_hidden_dice_and_cards_of_gamers_plane_are_for_the_gms(tmp_path, html, after):
    brought = one(tmp_path, "gamers_plane", f"seen {html}", after=after)
    assert brought.public == "<p>seen</p>" and "heir" in brought.html


def test_gamers_plane_gives_the_character_and_old_dice_as_unchecked_text(tmp_path):
    roll = samples.gamers_plane_roll("Climb", "1d20+2", "(14) + 2 = 16")
    brought = one(tmp_path, "gamers_plane", "Up!", speaker="Wren", after=roll)
    assert (brought.posts[0].author, brought.posts[0].speaker) == ("ada", "Wren")
    assert "Plane, not checked here</cite><p>Climb - (1d20+2)</p><p>(14) + 2 = 16" in brought.public


@pytest.mark.parametrize(
    "html",
    [
        samples.rpol_private("GM", "heir"),
        "<span class=unheard-of>heir</span>",
        "<font color=gray>Private to Wren: the<br>heir</font>",
        "<b>Secret to group 2:</b> the<br>heir",
        "<br>Private to GM: the<br>heir",
    ],
)
def test_a_private_line_of_rpol_is_for_the_gms_however_it_is_marked(tmp_path, html):
    brought = one(tmp_path, "rpol", f"<span class=blue>seen</span> {html}")
    assert "seen" in brought.public and "heir" not in brought.public and "heir" in brought.html


def test_a_roll_pasted_on_rpol_is_marked_as_unchecked(tmp_path):
    roll = "<span class=orange>08:09, Today: Wren rolled 7 using 1d6+1.&nbsp; Climb.</span>"
    assert "<cite>Rolled on RPoL, not checked here" in one(tmp_path, "rpol", roll).public


@pytest.mark.parametrize(
    "site, html, markup",
    [
        ("phpbb", "a<br>\nb<br><br>c<p>d</p>", "a\nb\n\nc\n\nd"),
        ("phpbb", "<span style='color:#c00; font-weight: bold'>a</span>", '[b][color="#c00"]a'),
        (
            "phpbb",
            "<blockquote><div><cite>Ada wrote:</cite>a</div></blockquote>",
            '"Ada"]a[/quote]',
        ),
        ("phpbb", "<img class=smilies src=a.gif alt=';)'>", ";)"),
        ("phpbb", "<ol start=3><li>a<li>b</ol>", '[list="3"][li]a[/li][li]b[/li][/list]'),
        ("phpbb", "<a href='/a?b=1'>c</a>", '[url="https://forum.example.org/a?b=1"]c[/url]'),
        ("phpbb", f"<a href='a?t=1&amp;sid={'f' * 32}'>c</a>", 'org/a?t=1"]c'),
        (
            "xenforo",
            "<div class=bbCodeSpoiler><button class=bbCodeSpoiler-button>Spoiler: Map</button>"
            "<div class=bbCodeSpoiler-content style='display:none'>a</div></div>",
            '[spoiler="Map"]a[/spoiler]',
        ),
        (
            "invision",
            "<div class=ipsSpoiler><div class=ipsSpoiler_header>Reveal</div>"
            "<div class=ipsSpoiler_contents style='display:none'>a</div></div>",
            "[spoiler]a[/spoiler]",
        ),
        (
            "gamers_plane",
            "<div class='spoiler closed'><div class=tag>[ <span>+</span><span>-</span> ] Map</div>"
            "<div class=hidden>a</div></div><div class=oocText><div>OOC:</div>b</div>",
            '[spoiler="Map"]a[/spoiler]\n[ooc]b[/ooc]',
        ),
        (
            "discourse",
            "<aside class=quote><div class=title><img class=avatar> Ada:</div>"
            "<blockquote><p>a</p></blockquote></aside>",
            '[quote="Ada"]a[/quote]',
        ),
    ],
)
def test_formatting_is_kept(tmp_path, site, html, markup):
    brought = one(tmp_path, site, html)
    assert markup in source(brought.posts[0].body) and brought.public == brought.html


def test_a_script_is_neither_text_nor_a_link(tmp_path):
    html = "<script>x()</script><a href='javascript:x()'>a</a>"
    assert one(tmp_path, "phpbb", html).html == "<p>a</p>"


@pytest.mark.parametrize(
    "date",
    [
        "Sun May 26, 2019 4:43 pm",
        "26 May 2019, 16:43",
        "May 26th, '19, 16:43",
        "Sunday, May 26th, 2019, 4:43 PM",
        "26. May 2019, 16:43",
        "26.05.2019, 16:43",
        "2019-05-26 16:43",
        "Today, 4:43 pm",
    ],
)
def test_a_time_with_no_zone_takes_the_one_given(tmp_path, date):
    save(tmp_path, {"a.html": samples.phpbb_page(Post(1, "May 1, 2001", "x", date=date))})
    expected = datetime(2019, 5, 26, 16, 43, tzinfo=ZONE)
    os.utime(tmp_path / "a.html", (0, expected.timestamp() + 3600))
    brought = Brought(list(records(tmp_path)))
    assert brought.posts[0].time == expected
    assert any("Today" in what for what in brought.left_out) == date.startswith("Today")


@pytest.mark.parametrize("date", ["01/02/2019 16:43", "26 Mai 2019, 16:43", "Feb 30, 2019 4:43 pm"])
def test_a_date_in_doubt_is_refused_with_the_cure(tmp_path, date):
    with pytest.raises(Refusal, match=f"thread.html has a post dated “{date}”.*Y-m-d H:i"):
        one(tmp_path, "phpbb", "x", date=date)


def test_a_page_that_tells_its_zone_is_believed(tmp_path):
    post = Post(1, "ada", "x")
    unrun = bring(tmp_path, samples.gamers_plane_page(post, scripts_ran=False))
    assert unrun.posts[0].time == post.time
    west = bring(tmp_path, samples.rpol_page(post, clock="(GMT-5)"))
    assert west.posts[0].time == post.time.replace(hour=20)


@pytest.mark.parametrize("encoding", ["windows-1251", "utf-8-sig", "utf-16"])
def test_a_page_is_read_in_its_own_encoding(tmp_path, encoding):
    page = samples.phpbb_page(Post(1, "Зоя", "Привет"), charset="windows-1251")
    (post,) = bring(tmp_path, {"a.html": page.encode(encoding)}).posts
    assert (post.author, post.body) == ("Зоя", ("Привет",))


def test_letters_that_cannot_be_read_are_told_of(tmp_path):
    page = samples.phpbb_page(Post(1, "ada", "Zoë"), charset="").replace("•", "").replace("»", "")
    ((what, count),) = bring(tmp_path, {"a.html": page.encode("latin-1")}).left_out.items()
    assert "encoding" in what and count == 1
