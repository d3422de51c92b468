"""A channel or thread of Discord, as DiscordChatExporter writes it in JSON."""

import re
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from datetime import tzinfo

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from pbp.other_sites import discord_markdown, literal, pictures, times
from pbp.other_sites.body import LINE, ROOM_FOR_PARTS, Body
from pbp.other_sites.converting import dice_title
from pbp.other_sites.files import File
from pbp.other_sites.json_values import Values, checked
from pbp.other_sites.records import LeftOut, OldThread, Record

KEY, NAME = "discord", "Discord"
POSTS = "messages"

_DOUBT = "A Discord export does not say who could read the channel."
_DOUBTS = {
    "GuildPrivateThread": "This was a private thread on Discord.",
    "DirectTextChat": "These were direct messages on Discord.",
    "DirectGroupTextChat": "These were direct messages on Discord.",
}
# The exporter has no names for 20 and 23, the answers to a bot's commands.
_WRITTEN = {"Default", "Reply", "0", "19", "20", "23", "ChatInputCommand", "ContextMenuCommand"}
_DICE = re.compile(r"\b\d*+d(?:\d|[f%]\B)|\broll|🎲", re.I)
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|bmp|heic)$", re.I)
_REMEMBERED, _EXCERPT = 2000, 80  # messages that a reply can name; characters shown of one


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _Channel(_Part):
    id: str = Field(pattern=r"^[0-9]{1,20}$")
    type: str = ""
    name: str


class _User(_Part):
    id: str = ""
    name: str
    discriminator: str | None = None
    is_bot: bool = False


class _Media(_Part):
    url: str | None = None
    canonical_url: str | None = None
    file_name: str = ""


class _Words(_Part):
    """An embed's author, field or footer, or a sticker."""

    name: str | None = None
    value: str | None = None
    text: str | None = None


class _Embed(_Part):
    title: str | None = None
    url: str | None = None
    description: str | None = None
    author: _Words | None = None
    fields: list[_Words] = Field(default_factory=list)
    image: _Media | None = None
    images: list[_Media] = Field(default_factory=list)
    footer: _Words | None = None


class _Content(_Part):
    content: str | None = None
    attachments: list[_Media] = Field(default_factory=list)
    embeds: list[_Embed] = Field(default_factory=list)
    stickers: list[_Words] = Field(default_factory=list)


class _Reference(_Part):
    message_id: str | None = None


class _Interaction(_Part):
    name: str
    user: _User


class _Message(_Content):
    id: int = Field(ge=0, lt=2**63 - ROOM_FOR_PARTS)
    type: str = "Default"
    timestamp: times.Moment
    author: _User
    mentions: list[_User] = Field(default_factory=list)
    reference: _Reference | None = None
    forwarded_message: _Content | None = None
    interaction: _Interaction | None = None


def read(file: File, values: Values, head: Mapping[str, object], zone: tzinfo) -> Iterator[Record]:
    channel = checked(_Channel, head.get("channel"), file, "the channel")
    thread = OldThread(
        KEY, channel.id, literal.name(channel.name), _DOUBTS.get(channel.type, _DOUBT)
    )
    recent: OrderedDict[str, str] = OrderedDict()
    for number, value in enumerate((value for path, value in values if path == POSTS), 1):
        message = checked(_Message, value, file, f"message {number}")
        if message.type not in _WRITTEN:
            yield LeftOut("system notices")
            continue
        key, author = str(message.id), message.author
        # A webhook's `nickname` and avatar repeat those of the first character that it spoke as.
        is_character = author.is_bot and author.discriminator == "0000" and not message.interaction
        body = _body(file, message, recent, is_character=is_character)
        speaker, time = author.name if is_character else "", times.zoned(message.timestamp, zone)
        yield from body.posts(thread, key, message.id, author.name, speaker, time)
        recent[key] = _excerpt(message)
        if len(recent) > _REMEMBERED:
            recent.popitem(last=False)


def _excerpt(message: _Message) -> str:
    text = (message.content or "").partition("||")[0]  # a spoiler must stay folded
    words = " ".join(re.sub(r"[*~`]|^> ", "", text[: 2 * _EXCERPT]).split())
    words = words if len(words) <= _EXCERPT else words[:_EXCERPT].rpartition(" ")[0] + "…"
    return literal.name(message.author.name) + (f": {words}" if words else "")


def _body(file: File, message: _Message, recent: Mapping[str, str], *, is_character: bool) -> Body:
    body, names = Body(), {user.id: user.name for user in message.mentions}
    if message.reference and not message.forwarded_message:
        answered = recent.get(message.reference.message_id or "", "an earlier message")
        _remark(body, f"Replying to {answered}")
    if message.interaction:
        _remark(body, f"{message.interaction.user.name} used /{message.interaction.name}")
    is_dice = message.author.is_bot and _is_dice(message, is_character=is_character)
    with body.inside("quote", dice_title(NAME), when=is_dice):
        _content(body, file, message, names)
    if message.forwarded_message:
        with body.inside("quote", "Forwarded"):
            _content(body, file, message.forwarded_message, names)
    return body


def _is_dice(message: _Message, *, is_character: bool) -> bool:
    """A character may roll over in prose. Virtual tables send their dice by webhook, in embeds."""
    said = (
        [] if is_character else [message.content, message.interaction and message.interaction.name]
    )
    for embed in message.embeds:
        if not _is_preview(embed, message):
            said += [embed.title, embed.description, *(field.value for field in embed.fields)]
    return any(_DICE.search(text) for text in said if isinstance(text, str))


def _is_preview(embed: _Embed, message: _Content) -> bool:
    return bool(embed.url and embed.url.rstrip("/") in (message.content or ""))


def _remark(body: Body, words: str) -> None:
    with body.inside("size", "small"):
        body.text(words)
    body.gap(LINE)


def _content(body: Body, file: File, message: _Content, names: Mapping[str, str]) -> None:
    discord_markdown.write(body, message.content or "", names)
    for embed in message.embeds:
        if _is_preview(embed, message):
            body.left_out.append(LeftOut("previews of links (the links are kept)"))
            continue
        # Discord folds the preview of a folded link, whose address may since have changed.
        is_folded = bool(embed.url) and "||" in (message.content or "")
        with body.inside("spoiler" if is_folded else "quote"):
            _embed(body, file, embed, names)
    for attachment in message.attachments:
        body.gap(LINE)
        with body.inside("spoiler", when=attachment.file_name.startswith("SPOILER_")):
            if _PICTURE.search(attachment.file_name):
                _picture(body, file, attachment)
            else:
                body.link(literal.address(attachment.url or ""), f"(file: {attachment.file_name})")
                body.left_out.append(LeftOut("files other than pictures (named or linked instead)"))
    for sticker in message.stickers:
        body.gap(LINE)
        body.text(f"(sticker: {sticker.name})")


def _embed(body: Body, file: File, embed: _Embed, names: Mapping[str, str]) -> None:
    def line(text: str | None, *, bold: bool = False) -> None:
        with body.inside("b", when=bold):
            discord_markdown.write(body, text or "", names)
        body.gap(LINE)

    line(embed.author.name if embed.author else "")
    address = literal.address(embed.url or "")
    with body.inside("url", address, when=bool(address)):
        line(embed.title or address, bold=True)
    line(embed.description)
    for field in embed.fields:
        line(field.name, bold=True)
        line(field.value)
    for image in embed.images or filter(None, [embed.image]):
        _picture(body, file, image)
        body.gap(LINE)
    _remark(body, (embed.footer and embed.footer.text) or "")


def _picture(body: Body, file: File, media: _Media) -> None:
    url = media.url or ""
    pictures.show(body, file.beside(url), media.canonical_url or url, media.file_name)
