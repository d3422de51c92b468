"""DiscordChatExporter's JSON."""

import json

import pytest

from games.refusal import Refusal
from tests.other_sites.reading import bring, source
from tests.other_sites.samples import (
    START,
    discord_attachment,
    discord_export,
    discord_id,
    discord_message,
    png,
    zipped,
)


def one(tmp_path, content, **more):
    return bring(tmp_path, discord_export(discord_message(0, "ada", content, **more)))


def test_parts_of_a_channel_are_one_thread_and_its_threads_are_others(tmp_path):
    first, second, third = (discord_message(n, "ada", f"m{n}") for n in range(3))
    files = {
        "road [5001] [part 2].json": discord_export(second),
        "road [5001].json": "\ufeff" + discord_export(first),
        "side.json": discord_export(third, channel="6", name="side", kind="GuildPrivateThread"),
    }
    posts = bring(tmp_path, files).posts
    assert [(post.thread.id, *post.body) for post in posts] == [
        ("5001", "m0"),
        ("5001", "m1"),
        ("6", "m2"),
    ]
    assert (posts[0].author, posts[0].speaker, posts[0].time) == ("ada", "", START)
    assert "who could read" in posts[0].thread.doubt and "private thread" in posts[2].thread.doubt


def test_an_export_whose_keys_were_reordered_reads_the_same(tmp_path):
    export = json.loads(discord_export(discord_message(0, "ada", "a")))
    assert bring(tmp_path, json.dumps(dict(reversed(export.items())))).html == "<p>a</p>"


def test_system_notices_are_counted_and_left_out(tmp_path):
    brought = one(tmp_path, "Joined the server.", type="GuildMemberJoin")
    assert not brought.posts and brought.left_out == {"system notices": 1}


def test_a_webhook_speaks_as_its_character(tmp_path):
    brought = one(tmp_path, "I roll out of bed.", webhook=True)
    assert brought.posts[0].speaker == "ada" and brought.html == "<p>I roll out of bed.</p>"


@pytest.mark.parametrize(
    "content, markup",
    [
        ("***a*** __b__ ~~c~~ _d_", "[b][i]a[/i][/b] [u]b[/u] [s]c[/s] [i]d[/i]"),
        ("*a **b** c*", "[i]a [b]b[/b] c[/i]"),
        ("snake_case_name, 2 * 3 * 4, \\*a\\*", "snake\\_case\\_name, 2 \\* 3 \\* 4, \\*a\\*"),
        ("||a\nb|| c", "[ispoiler]a\nb[/ispoiler] c"),
        ("> a\n> b\nc", "[quote]a\nb[/quote]\nc"),
        (">>> a\nb", "[quote]a\nb[/quote]"),
        ("# A\n-# b", '[b]A[/b]\n[size="small"]b[/size]'),
        ("- a\n- b\nc", "[list][li]a[/li][li]b[/li][/list]\nc"),
        ("a `*b*` ```py\nc\n```", "a [code]*b*[/code] [code]\nc\n[/code]"),
        ("[a](<https://a.example/b>)", '[url="https://a.example/b"]a[/url]'),
        ("**https://a.example/_b_c**", "[b][url]https://a.example/_b_c[/url][/b]"),
        ("a <:grin:12> <t:1615734540:R>", "a \\:grin: 2021-03-14 15:09 UTC"),
    ],
)
def test_discords_markdown_becomes_ours(tmp_path, content, markup):
    assert source(one(tmp_path, content).posts[0].body) == markup


def test_a_mention_is_a_name_and_notifies_nobody(tmp_path):
    brought = one(tmp_path, "<@7> and @bob", mentions=[{"id": "7", "name": "bob"}])
    assert brought.html == "<p>@bob and @bob</p>"


def test_a_reply_says_what_it_answers_but_unfolds_no_spoiler(tmp_path):
    asked = discord_message(0, "ada", "Who is it? ||the heir||")
    answer = discord_message(1, "bob", "No!", reference={"messageId": str(discord_id(0))})
    reply = bring(tmp_path, discord_export(asked, answer)).posts[1]
    assert reply.body == ('[size="small"]Replying to ada: Who is it?[/size]\nNo!',)


def test_a_bots_dice_are_text_marked_as_unchecked(tmp_path):
    embed = {"title": "Wren climbs", "fields": [{"name": "Result", "value": "1d20 (14) = `14`"}]}
    asked = {"id": "1", "name": "check", "user": {"name": "bob"}}
    html = one(tmp_path, "", bot=True, type="20", embeds=[embed], interaction=asked).html
    assert "bob used /check" in html and "<cite>Rolled on Discord, not checked here" in html
    assert "Wren climbs" in html and "1d20 (14) = <code>14</code>" in html


def test_a_links_preview_is_left_out(tmp_path):
    embed = {"title": "The heir", "url": "https://a.example/b"}
    brought = one(tmp_path, "||https://a.example/b||", embeds=[embed])
    assert "heir" not in brought.html and sum(brought.left_out.values()) == 1


def test_a_forwarded_message_is_a_quote(tmp_path):
    brought = one(tmp_path, "", forwardedMessage={"content": "a"}, reference={"messageId": "1"})
    assert brought.posts[0].body == ('[quote="Forwarded"]a[/quote]',)


def test_pictures_come_from_the_zip_and_other_attachments_are_links(tmp_path):
    urls = ["a.json_Files\\SPOILER_map.png", "https://a.example/b.png", "https://a.example/c.pdf"]
    message = discord_message(0, "ada", "", attachments=[*map(discord_attachment, urls)])
    files = {"a.json": discord_export(message), "a.json_Files/SPOILER_map.png": png()}
    brought = bring(tmp_path, {"game.zip": zipped(files | {"a.json_Files/sheet.json": "[]"})})
    assert [picture.size for picture in brought.pictures] == [len(png())]
    assert brought.posts[0].body[0] == "[spoiler]"
    assert all(f'href="{url}"' in brought.html for url in urls[1:])


@pytest.mark.parametrize(
    "more, cause",
    [
        ({"timestamp": "soon"}, "message 1 is not as expected. timestamp"),
        ({"timestamp": "0001-01-01T00:00:00+14:00"}, "message 1 is not as expected. timestamp"),
        ({"id": str(2**63)}, "message 1 is not as expected. id"),
        ({"embeds": 3}, "message 1 is not as expected. embeds"),
        ({"reactions": ["x" * 1_300_000]}, "over 1 MB"),
        ({"reactions": json.loads("[" * 60 + "]" * 60)}, "nested over 50 deep"),
    ],
)
def test_a_message_that_no_exporter_wrote_is_refused_with_the_cause(tmp_path, more, cause):
    with pytest.raises(Refusal, match=f"thread.json.*{cause}"):
        one(tmp_path, "a", **more)
