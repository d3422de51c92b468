"""A post's HTML, as our markup."""

from __future__ import annotations

import base64
import hashlib
import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode

from pbp.other_sites import hiding, literal, pictures
from pbp.other_sites.body import LINE, PARAGRAPH, SECRET, SPACE, Body
from pbp.other_sites.files import File

_STYLES = {
    **dict.fromkeys(("b", "strong", "dt", "h1", "h2", "h3", "h4", "h5", "h6"), "b"),
    **dict.fromkeys(("i", "em"), "i"),
    **dict.fromkeys(("s", "strike", "del"), "s"),
    "u": "u",
    "ins": "u",
    "sub": "sub",
    "sup": "sup",
    "center": "center",
    "table": "table",
}
_PARTS = {"li", "td", "th"}
_GAPS = {
    **dict.fromkeys(("p", "h1", "h2", "h3", "h4", "h5", "h6"), PARAGRAPH),
    **dict.fromkeys(("div", "dl", "dt", "dd", "aside", "section", "article", "header"), LINE),
    **dict.fromkeys(("footer", "figure", "figcaption", "fieldset", "legend", "caption"), LINE),
    **dict.fromkeys(("pre", "summary", "cite", "address", "form", "option"), LINE),
}
_NOT_CONTENT = {"script", "style", "svg", "noscript", "template", "head", "input"}
_EMBEDDED = {"iframe", "video", "audio", "source", "embed"}
_WHITE = re.compile(r"[ \t\r\n\f]{2,}+|[\t\r\n\f]")
_EMOJI = re.compile(r"emoji|smilie|emoticon", re.I)
_AFTER_A_NAME = re.compile(r"(?:^.*\d.*, (?=.* said:$))|(?: (?:wrote|said|says):\W*|:)$|^Quote:?$")
_SPOILER_WORD = re.compile(r"^(?:\[[ +-]*+\] *+)?(?:Spoiler(?:: *+|$))?")
_COLOUR = re.compile(r"#[\da-f]{3,6}|[a-z]{3,20}|rgb\((\d{1,3}),(\d{1,3}),(\d{1,3})\)")
_INLINE_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp|avif);base64,")

Step = LexborNode | Callable[[], None]


@dataclass(frozen=True)
class Dialect:
    """CSS selectors for what a site's own classes mean. Each kind's `title` lies inside it."""

    site: str
    dropped: str = ""  # buttons, labels and copies
    secret: str = ""  # beyond what `hiding` finds
    folded: str = ""  # hidden only until any reader opens it
    quote: str = "blockquote"
    spoiler: str = "details"
    inline_spoiler: str = ""
    title: str = "summary"
    ooc: str = ""
    dice: str = ""


def dice_title(site: str) -> str:
    return f"Rolled on {site}, not checked here"


class Converter:
    def __init__(self, dialect: Dialect, file: File, address: str) -> None:
        self._dialect = dialect
        self._file = file
        self._address = address  # of the page, if it is known
        self._body = Body()
        self._kinds: dict[str, set[int]] = {}
        self._titles: dict[int, str] = {}
        self._verbatim: list[bool] = []  # for each open `pre` or `code`, whether it is a block

    def write(self, body: Body, root: LexborNode, secrets: Iterable[LexborNode] = ()) -> None:
        """`secrets` are those that the site's reader found and no selector can."""
        self._body = body
        self._kinds = {
            kind: {node.mem_id for node in root.css(selector)} if selector else set()
            for kind, selector in vars(self._dialect).items()
            if kind not in ("site", "title")
        }
        self._kinds["secret"] |= {node.mem_id for node in secrets}
        self._titles, self._kinds["title"] = {}, set()
        for title in root.css(self._dialect.title):
            self._take_title(title, root)
        steps: list[Step] = [root]  # not recursion: a page may be nested to any depth
        while steps:
            step = steps.pop()
            if not isinstance(step, LexborNode):
                step()
            elif step.is_text_node:
                with body.inside(SECRET, when=self._is("secret", step)):
                    self._text(step.text_content or "")
            elif step.is_element_node:
                steps += reversed(self._element(step))

    def _is(self, kind: str, node: LexborNode) -> bool:
        return node.mem_id in self._kinds[kind]

    def _is_secret(self, node: LexborNode) -> bool:
        if self._is("secret", node):
            return True
        return not self._is("folded", node) and hiding.is_hidden(node.attributes)

    def _plain(self, node: LexborNode) -> str | None:
        """The text inside an element, unless any of that is secret."""
        pieces, rest = [], [*node.iter(include_text=True)][::-1]
        while rest:
            if self._is_dropped(each := rest.pop()):
                continue
            if self._is_secret(each):
                return None
            pieces.append("\n" if each.tag == "br" else each.text_content or "")
            rest += [*each.iter(include_text=True)][::-1]
        return "".join(pieces)

    def _is_dropped(self, node: LexborNode) -> bool:
        return node.tag in _NOT_CONTENT or self._is("dropped", node)

    def _take_title(self, title: LexborNode, root: LexborNode) -> None:
        """A title that holds a secret, or is too long, stays where it is as ordinary text."""
        owner: LexborNode | None = title
        while owner and not (self._is("quote", owner) or self._is("spoiler", owner)):
            if owner.mem_id == root.mem_id or self._is_secret(owner):
                return
            owner = owner.parent
        if not owner or owner.mem_id in self._titles or (text := self._plain(title)) is None:
            return
        words = " ".join(text.split())
        if len(words) <= literal.LONGEST_NAME:
            frill = _AFTER_A_NAME if self._is("quote", owner) else _SPOILER_WORD
            self._titles[owner.mem_id] = literal.argument(frill.sub("", words))
            self._kinds["title"].add(title.mem_id)

    def _text(self, text: str) -> None:
        if self._verbatim:
            self._body.code(text, block=self._verbatim[-1])
        else:
            self._body.text(_WHITE.sub(" ", text))

    def _element(self, node: LexborNode) -> list[Step]:
        if self._is_dropped(node) or self._is("title", node):
            return []
        body, name, attributes = self._body, node.tag or "", node.attributes
        if name == "br":
            return [body.line_break]
        tags = self._tags(node, name, attributes)
        if self._is_secret(node):  # a cell keeps its column, so its secret goes inside it
            tags.insert(name in _PARTS, (SECRET, ""))
        body.gap(gap := _GAPS.get(name, ""))
        for tag in tags:
            body.open(*tag)
        return [*self._content(node, name), *[body.close] * len(tags), partial(body.gap, gap)]

    def _content(self, node: LexborNode, name: str) -> list[Step]:
        if name == "img":
            return [partial(self._picture, node)]
        if name == "hr":
            return [self._body.rule]
        children: list[Step] = list(node.iter(include_text=True))
        is_code = name in ("pre", "code") and not self._verbatim
        if is_code and not node.css_first("img, a, table, li"):
            block = name == "pre" or node.css_first("br") is not None
            if (text := self._plain(node)) is not None:
                return [partial(self._body.code, text, block=block)]
            return [partial(self._verbatim.append, block), *children, self._end_code]
        if name in _EMBEDDED:
            source = node.attributes.get("src") or node.attributes.get("data-embed-src")
            children = [] if name == "iframe" else children
            if address := self._absolute(source):
                return [partial(self._body.gap, SPACE), partial(self._body.link, address)]
        return children

    def _end_code(self) -> None:
        self._verbatim.pop()

    def _tags(self, node: LexborNode, name: str, given: hiding.Attributes) -> list[tuple[str, str]]:
        if name in _PARTS or name == "tr":
            return [(name, "")]
        tags = [(_STYLES[name], "")] if name in _STYLES else []
        if name in ("ul", "ol"):
            start = re.fullmatch(r"[0-9]{1,9}", given.get("start") or "1")
            return [("list", "" if name == "ul" else start[0] if start else "1")]
        if name == "table":
            return tags
        if self._is("dice", node):
            tags.append(("quote", dice_title(self._dialect.site)))
        elif self._is("ooc", node):
            tags.append(("ooc", ""))
        elif self._is("inline_spoiler", node):
            tags.append(("ispoiler", ""))
        elif self._is("spoiler", node):
            tags.append(("spoiler", self._titles.get(node.mem_id, "")))
        elif self._is("quote", node):
            tags.append(("quote", self._titles.get(node.mem_id, "")))
        # A picture that came in the files needs no link to a larger copy on the old site.
        elif name == "a" and (address := self._absolute(given.get("href"))):
            picture = node.css_first("img")
            if not (picture and self._file_of(picture) and not node.text().strip()):
                tags.append(("url", address))
        return tags + _looks(given) if given else tags

    def _absolute(self, reference: str | None) -> str:
        if not reference or reference.startswith("#"):
            return ""
        with suppress(ValueError):
            return literal.address(urljoin(self._address or "https:", reference.strip()))
        return ""

    def _file_of(self, picture: LexborNode) -> File | None:
        source = (picture.attributes.get("src") or "").strip()
        if not (inline := _INLINE_PICTURE.match(source)):
            return self._file.beside(source)
        with suppress(ValueError):
            data = base64.b64decode(source[inline.end() :])
            key = hashlib.sha256(data).hexdigest()
            is_placeholder = len(data) < 200 and "data-src" in picture.attributes
            found = replace(self._file, key=key, size=len(data), open=lambda: io.BytesIO(data))
            return None if is_placeholder else found
        return None

    def _picture(self, node: LexborNode) -> None:
        given = node.attributes
        words = given.get("alt") or given.get("title") or ""
        if _EMOJI.search(f"{given.get('class')} {' '.join(given)}") or "/smilies/" in (
            given.get("src") or ""
        ):
            self._body.text(words)
            return
        file = self._file_of(node)
        source = (
            given.get("data-url") or given.get("data-src") or ("" if file else given.get("src"))
        )
        pictures.show(self._body, file, self._absolute(source), "" if "://" in words else words)


def _looks(attributes: hiding.Attributes) -> list[tuple[str, str]]:
    style = hiding.styles(attributes)
    lines = style.get("text-decoration", "")
    wanted = {
        "b": style.get("font-weight") in ("bold", "600", "700", "800", "900"),
        "i": style.get("font-style") == "italic",
        "u": "underline" in lines,
        "s": "line-through" in lines,
        "center": style.get("text-align") == "center",
        "right": style.get("text-align") == "right",
    }
    tags = [(name, "") for name, is_wanted in wanted.items() if is_wanted]
    if colour := _COLOUR.fullmatch(style.get("color") or (attributes.get("color") or "").lower()):
        mixed = colour[1] and "#" + "".join(
            f"{min(int(each), 255):02x}" for each in colour.groups()
        )
        tags.append(("color", mixed or colour[0]))
    return tags
