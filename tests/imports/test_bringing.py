"""From the upload to the posts, and taking them out again."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.utils import timezone

from games.refusal import Refusal
from pbp import audience, sweep
from pbp.actions.posts import moving
from pbp.actions.threads.arranging import arrange_thread
from pbp.actions.threads.readers import set_readers
from pbp.imports.models import Import, Job
from pbp.limits import counting
from pbp.notices.models import Notice
from pbp.other_sites import reading
from pbp.other_sites.records import OldPost, OldThread
from pbp.queries import storage, threads
from pbp.reactions.models import Reaction
from pbp.rolls.models import Entry
from pbp.threads.models import Part, Post
from pbp.transfer.old_games import staging, storing
from pbp.writing.models import Image
from tests.imports.bringing import (
    PAGE,
    bring,
    forum,
    press,
    preview,
    remove,
    thread_of,
    words,
    work,
)
from tests.other_sites import samples
from tests.web.test_custom_transfers import exported, imported

pytestmark = pytest.mark.usefixtures("unchecked_queries")


def story(table, thread):
    """What each post says, page by page, as a player reads it."""
    thread.refresh_from_db()
    pages = (f"t/{thread.number}/?page={n}" for n in range(1, thread.last_page + 1))
    return [re.findall(r"(?:Old|New) words (\d+)", table.player1.read(page)) for page in pages]


def in_pages(*numbers):
    return [[str(n) for n in numbers[at : at + 25]] for at in range(0, len(numbers), 25)]


def with_pictures():
    picture = '<img class="postimage" src="page_files/{}" alt="A chart">'.format
    page = samples.phpbb_page(
        samples.Post(1, "Ada", f"Look: {picture('open.png')} {picture('broken.png')}"),
        samples.Post(2, "Ada", f"Again: {picture('open.png')}"),
        samples.Post(3, "Ada", samples.phpbb_hidden(picture("hidden.png"))),
    )
    pictures = {"open": samples.png(), "hidden": samples.png("red"), "broken": b"no picture"}
    files = {f"page_files/{name}.png": content for name, content in pictures.items()}
    return samples.zipped({"page.html": page, **files})


def test_the_preview_says_what_would_happen_and_stores_nothing(table):
    chat = samples.discord_export(
        samples.discord_message(1, "Brisa", "I **run**.", webhook=True),
        samples.discord_message(2, "bo", "", type="GuildMemberJoin"),
    )
    before = table.campaign.threads.count(), table.campaign.events.count()
    files = samples.zipped({"a.html": forum(1, 2), "b.json": chat})
    shown = preview(table, files, ending="zip")
    for said in (
        "3 posts from Discord and phpBB",
        "The Salt Road 2 posts, 14 Mar 2021 to 14 Mar 2021.",
        "Only the GMs can read it, until you open it. A Discord export does not say",
        "Ada_77 (2) · Brisa (1)",
        "System notices: 1",
        "Old words 2.",
    ):
        assert said in shown
    assert "<strong>run</strong>" in table.gm.read(PAGE)
    press(table.gm, "discard")
    assert (table.campaign.threads.count(), table.campaign.events.count()) == before
    assert not (Job.objects.exists() or Post.objects.exclude(imported=None).exists())


def test_pages_in_any_order_become_one_thread_and_a_second_time_add_nothing(table):
    thread = thread_of(bring(table, forum(*range(20, 31)), forum(*range(1, 23))))
    assert story(table, thread) == in_pages(*range(1, 31))
    assert thread.posts.earliest("id").created == samples.START + timedelta(minutes=1)
    assert "Every post in those files is here already" in preview(table, forum(3, 4))
    assert "confirm" not in table.gm.form("decide", PAGE).buttons
    assert "Imported 30 posts from phpBB" in table.gm.read("gm/log/")


def test_earlier_pages_that_come_later_are_put_in_order_and_keep_what_hangs_on_them(table):
    thread = thread_of(bring(table, forum(1, *range(20, 50))))
    post = thread.posts.get(source="Old words 25.")
    table.player1.send(f"p/{post.key}/react/", {"reaction": "love.on"})
    table.player1.send("bookmarks/", {"post": post.key, "do": "add"})
    assert "will be put in order" in preview(table, forum(*range(1, 21), 50))
    press(table.gm, "confirm")
    work()
    assert story(table, thread) == in_pages(*range(1, 51))
    assert "Old words 25." in table.player1.read("bookmarks/")
    assert Reaction.objects.get().post.key == post.key
    assert table.player1.read("search/?q=words+25").count("<mark>25</mark>") == 1


def test_old_posts_are_never_moved_past_what_was_written_here(table):
    thread = thread_of(bring(table, forum(5, 6)))
    table.player1.write("New words 7", thread.number)
    assert "after what people have written" in preview(table, forum(8))
    press(table.gm, "discard")
    assert "they will come at its end" in preview(table, forum(1))
    press(table.gm, "confirm")
    work()
    assert story(table, thread) == in_pages(5, 6, 7, 1)


def test_posts_that_may_hold_unmarked_secrets_never_join_a_thread_that_players_read(table):
    thread = thread_of(bring(table, forum(1, signed_in=True)))
    assert table.player1.get(f"t/{thread.number}/").status_code == 404
    assert thread_of(bring(table, forum(2, signed_in=True))) == thread
    set_readers(table.gm.by, thread, audience.EVERYONE)
    later = thread_of(bring(table, forum(2, 3, signed_in=True)))
    assert (later.title, later.audience) == ("The Salt Road (continued)", audience.GMS)
    assert story(table, thread) == in_pages(1, 2)


def test_they_do_join_it_if_the_gm_has_checked_them_or_their_site_marks_every_secret(table):
    def chat(n):
        return samples.discord_export(samples.discord_message(n, "bo", f"Old words {n}"))

    topic = thread_of(bring(table, forum(1, signed_in=True)))
    channel = thread_of(bring(table, chat(1), ending="json"))
    for thread in (topic, channel):
        set_readers(table.gm.by, thread, audience.EVERYONE)
    assert "Add them to “The Salt Road” instead" in preview(table, forum(2, signed_in=True))
    table.gm.form("decide", PAGE).pressing("confirm").send(checked="on")
    work()
    assert "its players can read them at once" in preview(table, chat(2), ending="json")
    press(table.gm, "confirm")
    work()
    assert story(table, topic) == story(table, channel) == in_pages(1, 2)


def test_nothing_is_rolled_nobody_is_told_and_only_real_posts_are_unread(table):
    thread = thread_of(bring(table, forum(1)))
    table.gm.write("New words 2", thread.number)
    assert sweep.once() == []
    before = Entry.objects.count(), Notice.objects.count()
    typed = "@player1 [roll]1d6[/roll] [private=Brisa]Old words 99[/private]"
    bring(table, forum(*range(3, 60)), samples.phpbb_page(samples.Post(60, "gm", typed)))
    assert sweep.once() == []
    assert (Entry.objects.count(), Notice.objects.count()) == before
    late = table.seat("latecomer")
    for person in (table.player1, late):
        assert [t.unread for t in threads.listed(person.viewer) if t == thread] == [1]
        assert re.findall(r"(\d+\+?) new", person.read("")) == ["1"]
        assert re.findall(r"(\d+\+?) (?:new|unread)", person.read("/")) == ["1"]
        assert "Since you were here" not in person.read("")
    assert typed in words(table.player2.read(f"t/{thread.number}/?page=last"))


@pytest.mark.parametrize(
    ("body", "public"),
    [
        ("Open [roll]1d6[/roll] <b>", True),
        ("Open [gm]<b> and [/quote][psst=gm]never closed", False),
    ],
)
def test_text_that_a_reader_got_wrong_is_kept_as_typed_and_fails_closed(
    table, monkeypatch, body, public
):
    when = datetime(1066, 1, 1, tzinfo=UTC)
    post = OldPost(OldThread("phpbb", "1", "\0"), "1", -1, "\u202eA\0" * 99, "", when, (body,))
    monkeypatch.setattr(reading, "read", lambda *given: iter([post]))
    page = f"t/{thread_of(bring(table, 'anything')).number}/"
    assert body in words(table.gm.read(page))
    assert ("Open" in words(table.player1.read(page))) == public
    assert not Entry.objects.filter(kind="roll").exists()
    assert Post.objects.exclude(imported=None).get().imported == "A" * 80


def test_pictures_are_stored_once_and_only_their_readers_fetch_them(table):
    made = bring(table, with_pictures(), ending="zip")
    shown, hidden = (table.url(f"i/{each.key}/") for each in Image.objects.order_by("pk"))
    assert table.player1.read(f"t/{thread_of(made).number}/").count(f'src="{shown}" width="8"') == 2
    assert [table.player1.get(each).status_code for each in (shown, hidden)] == [200, 404]
    assert table.cogm.get(hidden).status_code == 200
    assert table.gm.read("/accounts/storage/").count("In an imported post") == 2
    assert "Pictures that could not be read: 1" in table.gm.read(f"{PAGE}{made.key}/")


def test_removing_an_import_leaves_the_campaign_and_the_quota_as_they_were(
    table, committed, stored_files, tmp_path
):
    def standing():
        sizes = storage.by_kind(table.gm.user.pk)
        del sizes["Records of moves, dice and sheets"]
        return sizes, Post.objects.count(), Part.objects.count(), table.campaign.threads.count()

    before = standing()
    with committed():
        made = bring(table, with_pictures(), ending="zip")
    assert stored_files() == ["picture", "picture"]
    assert standing()[0]["Posts"] > before[0]["Posts"]
    thread = thread_of(made)
    set_readers(table.gm.by, thread, audience.GMS)
    arrange_thread(table.gm.by, thread, "Renamed", "talk")
    form = table.gm.form("remove", f"{PAGE}{made.key}/remove/")
    with committed():
        assert [form.send().status_code for _ in range(2)] == [302, 302]
        work()
    assert (standing(), stored_files(), Import.objects.count()) == (before, [], 0)
    assert "<mark>" not in table.gm.read("search/?q=Look")
    assert table.gm.read("gm/log/").count("Removed an import of 3 posts from phpBB") == 1
    file = exported(table.campaign, tmp_path / "export.zip")
    table.campaign.delete()
    assert imported(file).threads.count() == before[3]


def test_a_removal_keeps_what_people_wrote_and_closes_up_the_pages(table):
    made = bring(table, with_pictures(), ending="zip")
    thread = thread_of(made)
    quote = table.player1.get(
        f"p/{thread.posts.earliest('id').key}/quote/", headers={"HX-Request": "true"}
    )
    assert quote.text.startswith('[quote="Ada (imported)"]')
    table.player1.write(f"{quote.text}New words 4", thread.number)
    table.gm.write("[gm]A note.[/gm]", thread.number)
    bring(table, forum(*range(5, 35)))
    table.player2.read(f"t/{thread.number}/?page=1")
    table.player2.read(f"t/{thread.number}/?page=2")
    table.player1.write("New words 35", thread.number)
    moving.move_post(table.gm.by, thread.posts.get(source__startswith="Again"), table.thread(1))
    remove(table, made)
    assert story(table, thread) == in_pages(*range(4, 36))
    assert list(thread.posts.order_by("id").values_list("seq", flat=True))[:3] == [1, 1, 2]
    assert table.thread(1).length == table.thread(1).posts.filter(audience="").count()
    assert [t.unread for t in threads.listed(table.player2.viewer) if t == thread] == [1]
    assert table.player2.get(f"i/{Image.objects.get().key}/").status_code == 200
    counted = storage.by_kind(table.gm.user.pk)
    counting.recount(connection)
    assert storage.by_kind(table.gm.user.pk) == counted


def test_an_import_travels_in_an_export_and_can_be_added_to_and_removed_there(table, tmp_path):
    made = bring(table, with_pictures(), ending="zip")
    number = thread_of(made).number
    before = words(table.gm.read(f"t/{number}/")).partition("Look")[0]
    preview(table, forum(9))
    file = exported(table.campaign, tmp_path / "export.zip")
    table.campaign.delete()
    table._campaign = imported(file)
    table.campaign.seats.filter(role="gm").update(user=table.gm.user)
    assert before.endswith("Ada Imported, unclaimed · 14 Mar 2021 ")
    assert "Ada Imported, unclaimed · 14 Mar 2021 Look" in words(table.gm.read(f"t/{number}/"))
    assert "3 posts are here already" in preview(table, with_pictures(), ending="zip")
    press(table.gm, "discard")
    remove(table, Import.objects.get())
    assert not (Image.objects.exists() or table.campaign.threads.filter(number=number).exists())


@pytest.mark.parametrize(
    ("limit", "said"), [("MOST_POSTS", "can have 2 posts"), ("MOST_NAMES", "can have 2 names")]
)
def test_an_import_past_a_limit_is_refused_with_the_limit(table, monkeypatch, limit, said):
    monkeypatch.setattr(staging, limit, 2)
    assert said in preview(table, *(forum(n, author=f"Author {n}") for n in range(3)))


def test_a_file_that_is_not_understood_is_refused_and_another_can_be_chosen(table):
    assert "saved0.html holds no thread that can be read. Bring" in preview(table, "<p>Hello")
    assert "1 post from phpBB" in preview(table, forum(1))


def test_a_full_quota_stops_an_import_which_goes_on_once_there_is_room(
    table, settings, monkeypatch
):
    posts = [samples.Post(n, "Ada", f"Old words {n} " + "a & b " * 1000) for n in range(1, 41)]
    monkeypatch.setattr(storing, "BATCH_BYTES", 50_000)
    preview(table, samples.phpbb_page(*posts))
    press(table.gm, "confirm")
    table.gm.write("x " * 45_000)
    table.gm.write("y " * 45_000)
    settings.QUOTA_MB = 1
    work()
    assert "its storage quota is 1 MB" in table.gm.read(PAGE)
    assert 0 < Import.objects.get().length < 40
    settings.QUOTA_MB = 10
    press(table.gm, "again")
    work()
    assert story(table, thread_of(Import.objects.get(whole=True))) == in_pages(*range(1, 41))


class Killed(BaseException):
    pass


@pytest.fixture
def killed_after_a_batch(table, monkeypatch):
    """An import of 30 posts, whose process died with 10 of them stored."""

    def die(lease, **options):
        raise Killed

    preview(table, forum(*range(1, 31)))
    form = table.gm.form("decide", PAGE).pressing("confirm")
    assert [form.send().status_code for _ in range(2)] == [302, 302]
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(storing, "BATCH_POSTS", 10)
        patch.setattr(storing.Lease, "rest", die)
        work()
    assert Import.objects.get().length == 10


def test_a_killed_import_goes_on_when_its_lease_ends_and_adds_nothing_twice(
    table, killed_after_a_batch
):
    work()
    assert Import.objects.get().length == 10
    work(timezone.now() + timedelta(minutes=3))
    assert story(table, thread_of(Import.objects.get())) == in_pages(*range(1, 31))
    assert "Imported 30 posts" in table.gm.read("gm/log/")


def test_a_stopped_import_keeps_its_posts_and_its_old_worker_adds_no_more(
    table, killed_after_a_batch
):
    old = storing.Lease(Job.objects.get())
    press(table.gm, "stop")
    with pytest.raises(storing.jobs.Taken):
        old.turn.admit(0)
    work()
    assert "10 posts from phpBB Stopped early" in words(table.gm.read(PAGE))
    assert story(table, thread_of(bring(table, forum(*range(1, 31))))) == in_pages(*range(1, 31))


def test_an_import_stops_once_its_gm_is_a_gm_no_longer(table, killed_after_a_batch):
    table.campaign.seats.filter(user=table.gm.user).update(role="player")
    work(timezone.now() + timedelta(minutes=3))
    assert "is no longer a GM here. 10 posts had been added" in words(table.cogm.read(PAGE))


def test_a_stale_preview_neither_confirms_nor_discards_another_import(table):
    preview(table, forum(1))
    stale = [table.gm.form("decide", PAGE).pressing(each) for each in ("confirm", "discard")]
    press(table.gm, "discard")
    preview(table, forum(2))
    for form in stale:
        form.send()
    assert Job.objects.get().state == "ready"
    with pytest.raises(Refusal, match="Only a GM"):
        storing.jobs.confirm(table.player1.by, Job.objects.get().key)
