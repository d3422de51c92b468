"""A thread's page that is too large for its reader is shown a portion at a time."""

import re
from html import unescape

import pytest

from pbp.actions.accounts import erasing
from pbp.queries.post_sizes import POST
from pbp.queries.sizes import PAGE_BYTES
from pbp.threads.models import Bookmark, Part
from pbp.web.templating import drawn_blocks

pytestmark = pytest.mark.usefixtures("unchecked_queries")
THIRD = PAGE_BYTES // 3 - POST


def swell(post, size=THIRD):
    """To so many bytes, in its first part."""
    first, *rest = post.parts.filter(current=True).order_by("id")
    room = size - sum(len(part.html.encode()) for part in rest) - len("<p></p>")
    html = f"<p>{'é' * (room // 2)}{'e' * (room % 2)}</p>"
    Part.objects.filter(pk=first.pk).update(html=html)
    return post.key


def whisper(table, size=THIRD):
    return swell(table.gm.write("[private=player1]Psst.[/private]"), size)


def keys(page):
    return re.findall(r'<article id="p-(\w+)"', page)


def link(page, words):
    found = re.search(rf'<a href="([^"]+)"[^>]*>{words}', page)
    return found and unescape(found[1])


def poll(person, page, **more):
    """As story.js asks."""
    blocks = re.findall(r'id="([ps]-\w+)"[^>]* data-block="(\w+)"', page)
    query = {"through": 1, "blocks": " ".join(map(".".join, blocks)), **more}
    return person.get("t/1/poll/", data=query).content.decode()


@pytest.fixture
def seven(table):
    """Three portions for player1, and nothing for player2."""
    return [whisper(table) for _ in range(7)]


def test_a_page_is_cut_one_byte_past_its_room(table):
    posts = [whisper(table) for _ in range(3)]
    assert keys(page := table.player1.read("t/1/?page=1")) == posts
    assert link(page, "The rest") is None
    swell(table.posts()[0], THIRD + 1)
    assert keys(page := table.player1.read("t/1/?page=1")) == posts[:2]
    assert keys(table.player1.read(link(page, "The rest of page 1"))) == posts[2:]


def test_the_links_lead_through_every_post_and_back(table, seven):
    pages = [table.player1.read("t/1/?page=1&view=story")]
    while rest := link(pages[-1], "The rest of page 1"):
        assert "view=story" in rest
        pages.append(table.player1.read(rest))
    assert list(map(keys, pages)) == [seven[:3], seven[3:6], seven[6:]]
    assert ["data-at-end" in page for page in pages] == [False, False, True]
    assert ['name="at_end"' in page for page in pages] == [False, False, True]
    assert keys(table.player1.read(link(pages[2], "Earlier posts"))) == seven[3:6]
    assert keys(table.player1.read(link(pages[1], "Show everything"))) == seven[3:6]


def test_what_a_reader_cannot_see_moves_none_of_their_cuts(table):
    public = []
    for _ in range(4):
        post = table.gm.write("Aloud.\n\n[private=player1]Psst.[/private]")
        post.parts.exclude(audience="").update(html="")
        public.append(swell(post))
        whisper(table, 100)

    def seen():
        paths = ["t/1/?page=1", "t/1/?page=last", f"t/1/?page=1&at={table.posts()[-1].key}"]
        pages = [table.player2.read(path) for path in paths]
        stories = [page[page.index('<div id="story">') : page.index("<form")] for page in pages]
        places = [table.player2.get(f"p/{key}/").url for key in public]
        return stories, places, keys(poll(table.player2, pages[0], end=1))

    seen()  # which reads the posts, and so takes away the mark above the first unread
    table.player2.send("t/1/read/")
    before = seen()
    Part.objects.exclude(audience="").update(html="x" * THIRD)
    assert seen() == before
    assert list(map(keys, before[0])) == [public[:3], public[3:], public[:3]]
    table.gm.send(f"gm/members/{table.player2.seat.number}/view/")
    assert keys(table.gm.read("t/1/?page=1")) == public[:3]


def test_a_link_to_a_post_and_a_new_post_lead_to_its_portion(table, seven):
    assert table.player1.get(f"p/{seven[1]}/").url.endswith(f"?page=1#p-{seven[1]}")
    assert keys(table.player1.read(f"p/{seven[4]}/")) == seven[3:6]
    form = table.player1.form(path="t/1/?page=1")
    assert keys(form.send(body="[gm]Unclosed").content.decode()) == seven[6:]
    place = form.send(body="Here.").url
    assert keys(table.player1.read(place)) == [seven[6], table.posts()[-1].key]
    assert "at=" not in table.player2.get(f"p/{table.posts()[-1].key}/").url


def test_only_what_was_shown_is_read(table, seven):
    assert 'id="behind"' in table.player1.read("t/1/?page=last")
    assert not Bookmark.objects.filter(seat=table.player1.seat).exists()
    visits = [table.player1.read("t/1/") for _ in range(4)]
    assert list(map(keys, visits)) == [seven[:3], seven[3:6], seven[6:], seven[6:]]
    assert ['id="unread"' in page for page in visits] == [True, True, True, False]


def test_polls_bring_a_flood_a_portion_at_a_time(table):
    first = table.gm.write("Aloud.").key
    page = table.player1.read()
    flood = [whisper(table) for _ in range(7)]
    for _ in range(5):
        answer = poll(table.player1, page, end=1)
        assert len(answer.encode()) < 2_000_000
        assert "delete:" not in answer
        page += answer
        if 'data-revision=""' not in answer:
            break
    assert keys(page) == [first, *flood]
    assert keys(poll(table.player1, page, end=1)) == []
    older = table.player1.read(f"t/1/poll/?after={first}")
    assert (keys(older), 'data-revision=""' in older) == (flood[:1], True)


def test_a_cut_page_gets_each_post_once_though_the_cut_moves(table, seven):
    page = table.player1.read("t/1/?page=1")
    following = unescape(re.search(r'data-append="([^"]+)"', page)[1])
    rest = re.search(r'data-rest="(\w+)"', page)[1]
    swell(table.posts()[0], 100)
    swell(table.posts()[1], 100)
    assert keys(poll(table.player1, page, rest=rest)) == seven[:2]
    appended = table.player1.read(following)
    assert keys(appended) == seven[3:4]
    assert f'data-rest="{seven[4]}"' in appended


def test_dice_count_towards_a_page_and_a_sealed_roll_does_not(table):
    rolls = " ".join(["[roll]100d6[/roll]"] * 20)
    for _ in range(7):
        table.gm.write(f"[gm]{rolls}[/gm]")
    for path, rest in (("t/1/?page=1", "The rest"), ("rolls/", "Older")):
        assert len(page := table.gm.read(path)) < 2_000_000
        assert link(page, rest)
        assert link(table.player1.read(path), rest) is None


def test_drawn_blocks_are_kept_only_up_to_so_many_bytes(monkeypatch):
    monkeypatch.setattr(drawn_blocks, "_inputs", lambda block: block)
    kept, drawn = drawn_blocks.DrawnBlocks(keep=True), []

    def draws(blocks):
        drawn.clear()
        list(kept(blocks, "slug", lambda block, slug: drawn.append(block) or "🎲" * 9000))
        return len(drawn)

    fit = drawn_blocks.KEPT // 36_100
    assert [draws(range(fit)), draws(range(fit))] == [fit, 0]
    assert [draws(range(fit, fit + 2)), draws([0])] == [2, 1]


def test_a_post_past_the_limit_can_be_quoted_hidden_and_lose_its_author(table):
    post = table.player1.write("By player1.")
    post.source = f"[url=https://a.test/{'a' * 1500}]" + "player1\n\n" * 1900
    post.save()
    swell(post, 3_000_000)
    assert "[quote=" in table.gm.read(f"p/{post.key}/quote/")
    assert (
        table.gm.send(f"p/{post.key}/hide/", {"reason": "Huge", "nonce": "a" * 32}).status_code
        == 302
    )
    assert len(table.gm.read(f"p/{post.key}/history/").encode()) > 3_000_000
    erasing.erase(table.player1.user)
    assert "Hidden by the GM: Huge" in (page := table.gm.read())
    assert "player1" not in page
