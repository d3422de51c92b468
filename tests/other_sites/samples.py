"""Small files of our own, in the shape that each site saves.

Each function gives a file's text. A page's posts are `Post`s, whose bodies are HTML.
Only a forum's page saved with `signed_in=False` gives a thread with no `doubt`.
"""

import io
import json
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from html import escape

from PIL import Image

START = datetime(2021, 3, 14, 15, 9, tzinfo=UTC)


@dataclass
class Post:
    number: int
    author: str
    html: str
    speaker: str = ""  # on Gamers' Plane
    after: str = ""  # HTML that follows the body: attachments, rolls or a notice
    classes: str = ""
    date: str = ""  # as printed, in place of `time`

    @property
    def time(self):
        return START + timedelta(minutes=self.number)


def png(colour="teal"):
    Image.new("RGB", (8, 8), colour).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def zipped(files):
    """A ZIP of a dict of paths to text or bytes."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return data.getvalue()


def discord_message(number, author, content, *, bot=False, webhook=False, **more):
    """`more` takes the export's own keys, such as `type`, `embeds` or `attachments`."""
    return {
        "id": str(discord_id(number)),
        "type": "Default",
        "timestamp": (START + timedelta(minutes=number)).isoformat(),
        "timestampEdited": None,
        "isPinned": False,
        "content": content,
        "author": {
            "id": "7001",
            "name": author,
            "discriminator": "4821" if bot else "0000",
            "nickname": "The first character" if webhook else author,
            "isBot": bot or webhook,
            "roles": [],
            "avatarUrl": "https://cdn.example.org/avatar.png",
        },
        **{key: [] for key in ("attachments", "embeds", "stickers", "reactions", "mentions")},
        **more,
    }


def discord_id(number):
    return 820_000_000_000_000_000 + (number << 22)


def discord_attachment(url):
    name = url.replace("\\", "/").rpartition("/")[2]
    return {"id": "9001", "url": url, "fileName": name, "fileSizeBytes": 100}


def discord_export(*messages, channel="5001", name="the-salt-road", kind="GuildTextChat"):
    export = {
        "guild": {"id": "4001", "name": "Lantern Table"},
        "channel": {"id": channel, "type": kind, "category": "Play", "name": name, "topic": None},
        "dateRange": {"after": None, "before": None},
        "messages": messages,
        "messageCount": len(messages),
    }
    return json.dumps(export, indent=2, ensure_ascii=False)


def discourse_topic(*posts, topic=12, title="The Salt Road", whispers=(), **more):
    """`whispers` are posts' numbers. With no `title`, it is a chunk as `posts.json` gives one."""
    stream = [
        {
            "id": 900 + post.number,
            "username": post.author,
            "created_at": f"{post.time:%Y-%m-%dT%H:%M:%S}.000Z",
            "cooked": post.html,
            "post_number": post.number,
            "post_type": 4 if post.number in whispers else 1,
            "topic_id": topic,
            "topic_slug": "the-salt-road",
            "hidden": post.classes == "hidden",
            "deleted_at": None,
        }
        for post in posts
    ]
    head = {"title": title, "archetype": "regular"} if title else {}
    return json.dumps({"post_stream": {"posts": stream}, "id": topic, **head, **more})


def _page(title, body, *, address="", root="", charset="utf-8"):
    canonical = f'<link rel="canonical" href="{escape(address)}">' if address else ""
    return (
        f'<!DOCTYPE html>\n<html {root}><head><meta charset="{charset}">\n'
        f"<title>{escape(title)}</title>{canonical}</head>\n<body>\n{body}\n</body></html>\n"
    )


def phpbb_hidden(html):
    return f'<dl class="hidebox"><dt>Hidden content</dt><dd>{html}</dd></dl>'


def phpbb_page(
    *posts,
    topic=12,
    title="The Salt Road",
    site="forum.example.org",
    start=0,
    signed_in=False,
    charset="utf-8",
):
    """A post with a `date` is printed with no zone, as before phpBB 3.3."""
    blocks = [
        f'<div id="p{post.number}" class="post bg1 {post.classes}"><div class="postbody">\n'
        f'<p class="author">by <strong><a class="username">{escape(post.author)}</a></strong> » '
        + (post.date or f'<time datetime="{post.time.isoformat()}">{post.time:%c}</time>')
        + f'</p>\n<div class="content">{post.html}</div>{post.after}\n'
        '<div class="signature">Sent from the crow\'s nest</div></div></div>\n'
        for post in posts
    ]
    link = f"viewtopic.php?t={topic}" + (f"&start={start}" if start else "")
    body = (
        f'<a href="./ucp.php?mode={"logout" if signed_in else "login"}">Account</a>\n'
        f'<h2 class="topic-title"><a href="./{escape(link)}">{escape(title)}</a></h2>\n'
    )
    address = f"https://{site}/{link}" if site else ""
    return _page(
        f"Lantern Table • {title}", body + "".join(blocks), address=address, charset=charset
    )


def xenforo_page(*posts, thread=12, title="The Salt Road", page=1, signed_in=False):
    blocks = [
        f'<article class="message message--post {post.classes}" id="js-post-{post.number}">\n'
        f'<h4 class="message-name"><a>{escape(post.author)}</a></h4>\n'
        '<header class="message-attribution">'
        f'<time class="u-dt" datetime="{post.time:%Y-%m-%dT%H:%M:%S%z}">Sunday</time></header>\n'
        f'<article class="message-body"><div class="bbWrapper">{post.html}</div></article>'
        f"{post.after}</article>\n"
        for post in posts
    ]
    address = f"https://forum.example.org/threads/the-salt-road.{thread}/"
    return _page(
        f"{title} | Lantern Table",
        f'<h1 class="p-title-value">{escape(title)}</h1>\n' + "".join(blocks),
        address=address + (f"page-{page}" if page > 1 else ""),
        root=f'id="XF" data-logged-in="{str(signed_in).lower()}"',
    )


def invision_page(*posts, topic=12, title="The Salt Road", page=1, signed_in=False):
    blocks = [
        f'<article id="elComment_{post.number}" class="ipsComment {post.classes}">\n'
        f"<aside><h3><a>{escape(post.author)}</a></h3></aside>\n"
        f'<div class="ipsComment_meta"><time datetime="{post.time:%Y-%m-%dT%H:%M:%SZ}"></time>'
        f'</div><div data-role="commentContent">{post.html}</div>{post.after}</article>\n'
        for post in posts
    ]
    account = f'<a id="{"elUserLink" if signed_in else "elUserSignIn"}">Account</a>'
    address = f"https://forum.example.org/topic/{topic}-the-salt-road/"
    return _page(
        f"{title} - Lantern Table",
        f'{account}<h1 class="ipsType_pageTitle">{escape(title)}</h1>\n' + "".join(blocks),
        address=address + (f"page/{page}/" if page > 1 else ""),
    )


def gamers_plane_note(to, html):
    return f'<div class="note"><div>Note to <span>{to}</span></div>{html}</div>'


def gamers_plane_private(to, html):
    return f'<div class="private"><div>Privately: {to}</div>{html}</div>'


def gamers_plane_roll(reason, dice, result, *, hidden=False):
    """For a post's `after`."""
    mark = '<span class="hidden">[Hidden Roll/Result]</span> ' if hidden else ""
    return (
        '<div class="rolls"><h4>Rolls</h4><div class="rollInfo"><div class="roll">'
        f'<p class="rollString">{mark}{reason} - ({dice})</p>'
        f'<div class="rollResults">{result}</div></div></div></div>'
    )


def gamers_plane_page(*posts, thread=12, title="The Salt Road", scripts_ran=True):
    """Once its scripts have run, its times are the reader's own. Until then they are UTC."""
    blocks = [
        f'<div class="postBlock postRight" data-postid="{post.number}"><div class="postNames">\n'
        + (f'<p class="charName">{escape(post.speaker)}</p>' if post.speaker else "")
        + f'<p class="posterName"><a class="username">{escape(post.author)}</a></p></div>\n'
        '<div class="postBody"><div class="postContent"><header class="postHeader">'
        f'<div class="postedOn convertTZ">{post.date or f"{post.time:%b %d, %Y %I:%M %p}"}</div>'
        f'</header>\n<div class="post">{post.html}</div>{post.after}</div>\n'
        '<div class="postActions"><a>Edit</a></div></div></div>\n'
        for post in posts
    ]
    body = (
        f'<div class="{"ng-scope" if scripts_ran else ""}">'
        f'<h1 class="headerbar">{escape(title)}</h1>\n{"".join(blocks)}'
        f'<form><input type="hidden" name="threadID" value="{thread}"></form></div>'
    )
    return _page(f"{title} | Gamers Plane", body)


def rpol_private(to, html):
    """A guess: no real page with a private line was found."""
    return f'<span class="privateline">Private to {to}: {html}</span>'


def rpol_page(*posts, game=77, thread=12, title="The Salt Road", clock=""):
    """`clock` is the zone in the page's header, such as "(GMT-5)"."""
    blocks = [
        f'<div class="message"><div class="messagedetails">\n'
        f'<span class="messageauthor"><a>{escape(post.author)}</a></span>\n'
        '<div class="authoringdetails"><div class="characterbio">Born 1 May 1999</div>\n'
        f"{post.date or f'{post.time:%a %d %b %Y<br>at %H:%M}'}</div></div>\n"
        f'<div class="messagecontent"><ul class="messageheader"><li><a href="/message.cgi?gi={game}'
        f'&amp;ti={thread}&amp;q={post.number}">quote</a></li><li>msg #{post.number}</li></ul>\n'
        f'<div class="messagebody" id="msg{post.number}">{post.html}</div></div></div>\n'
        for post in posts
    ]
    body = (
        f'<header><div class="time">09:00, 1st June 2021 {clock}</div></header>\n'
        f'<div class="threadheader"><h1>{escape(title)}.</h1></div>\n'
    )
    return _page(f"View RPoL: {title}", body + "".join(blocks))
