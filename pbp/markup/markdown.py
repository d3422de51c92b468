"""markdown-it, set up for prose. Its own link rules are slow on brackets, so these replace them."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from games.fields import fold
from pbp.markup import tags
from pbp.markup.limits import MAX_CELLS, MAX_DEPTH

SLOT = "\ufffc"  # stands each side of a number, where the outline took something out

_PLAIN = re.compile(r"(?:[^\n\\*_~\[!<|hHwW]++|\B[hHwW]|(?!(?i:https?://|www\.))[hHwW])++")
_ADDRESS = r"(?:[^\s()<>\[\]\ufffc]|\([^\s()<>\[\]\ufffc]*+\))++"
_LINK = re.compile(
    r"(?P<image>!)?\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]"
    rf"(?:\( *+<?(?P<address>{_ADDRESS})>?(?: ++\"(?P<title>[^\"\n\ufffc]*+)\")? *+\)"
    r"|\[(?P<reference>[^\[\]]*+)\])?"
)
_DEFINITION = re.compile(r"^ *+\[([^\[\]\n\ufffc]++)\]: *+(https?://[^\s\ufffc]++) *+$", re.M)
_BRACKETED = re.compile(r"\[([^\[\]\n]++)\](?!: *+https?://)")
_BARE = re.compile(rf"<((?:https?://|mailto:){_ADDRESS})>|(?:https?://|www\.){_ADDRESS}", re.I)
_ENCLOSED = re.compile(r"\s*+([^\s\[\ufffc]++)\s*+\[\s*+/\s*+(url|img)\s*+\]", re.I)
_ALLOWED = re.compile(r"(?:https?://[^\s/]|mailto:\S|/(?![/\\]))\S*+", re.I)
_INSIDE_WORD = re.compile(r"(?<=[0-9A-Za-zÀ-ӿ])\*++(?=[0-9A-Za-zÀ-ӿ])")
_TIMES = re.compile(r"(?<=\d)\*++(?=\d)")
_TABLE_RULE = re.compile(r"^(?=.*-)[-:|> \t]++$", re.M)
ONLY_WORDS = re.compile(r"(?!.*www\.)[^\W\d_][^\n\\*_~\[<|:]*+(?<!\s)", re.I)  # no markup at all
_BLANK_LINE = re.compile(r"^[\s\u200b](?<!\n)(?:[^\S\n]|\u200b)*+$", re.M)
# Markdown would make an empty list, heading or quote of these, and "42." or ">_<" would be lost.
_LONE_MARKER = re.compile(
    r"^([ \t]*+(?:> ++)*+(?:\d{1,9}(?=[.)] *+$))?)"
    r"(?=(?<=\d)[.)]|(?:[-+*]|#{1,6}) *+$|>[_.]<|>:[()])",
    re.M,
)


def address(typed: str) -> str | None:
    """Where a link may lead: the web, a mail address or a page of this site."""
    if typed[:4].lower() == "www.":
        typed = "https://" + typed
    return typed if _ALLOWED.fullmatch(typed) else None


def _push(state: StateInline, kind: str, content: str = "", **meta: object) -> None:
    token = state.push(kind, "", 0)
    token.content, token.meta = content, meta


def _link(state: StateInline) -> int | None:
    match = _LINK.match(state.src, state.pos, state.posMax)
    if not match or not match["label"].strip() + (match["image"] or ""):
        return None
    if match["address"]:
        target = address(match["address"])
    else:
        target = state.env.get(fold(match["reference"] or match["label"])) if state.env else None
    if not target or (match["image"] and SLOT in match["label"]):
        return None
    if match["image"]:
        _push(state, "picture", match["label"], address=target)
        return match.end()
    token = state.push("link_open", "a", 1)
    token.meta = {"address": target, "title": match["title"]}
    limit = state.posMax
    state.pos, state.posMax = match.span("label")
    state.md.inline.tokenize(state)
    state.posMax = limit
    state.push("link_close", "a", -1)
    return match.end()


def _tag(state: StateInline) -> int | None:
    match = tags.TAG.match(state.src, state.pos, state.posMax)
    if not match or not (tag := tags.Tag.read(match)).known:
        return None
    if tag.name == "img" or (tag.name == "url" and tag.value is None and not tag.closing):
        inner = _ENCLOSED.match(state.src, match.end(), state.posMax)
        if inner and (target := address(inner[1])):
            if tag.name == "img":
                _push(state, "picture", tag.argument, address=target)
            else:
                _push(state, "address", inner[1], address=target)
            return inner.end()
    if tag.name not in tags.STYLES and tag.name != "hr":
        return None
    _push(state, "tag", tag=tag)
    return match.end()


def _bare_address(state: StateInline) -> int | None:
    if not (match := _BARE.match(state.src, state.pos, state.posMax)):
        return None
    typed = match[1] or match[0].partition("||")[0].rstrip(".,;:!?*_~'\"”’…")
    if not (target := address(typed)):
        state.pending += match[0]
        return match.end()
    _push(state, "address", typed, address=target)
    return match.end() if match[1] else state.pos + len(typed)


def _bars(state: StateInline) -> int | None:
    if not state.src.startswith("||", state.pos, state.posMax):
        return None
    _push(state, "bars", "||")
    return state.pos + 2


def _asterisks(state: StateInline) -> int | None:
    """Inside a word they may end emphasis but not start it, which keeps 2*3*4 and d*mn."""
    if times := _TIMES.match(state.src, state.pos, state.posMax):
        state.pending += times[0]
        return times.end()
    inside, before = _INSIDE_WORD.match(state.src, state.pos), len(state.delimiters)
    emphasis.tokenize(state, False)
    if inside:
        for delimiter in state.delimiters[before:]:
            delimiter.open = False
    return state.pos


_RULES: dict[str, tuple[Callable[[StateInline], int | None], ...]] = {
    "[": (_link, _tag),
    "!": (_link,),
    "|": (_bars,),
    "*": (_asterisks,),
    **dict.fromkeys("<hHwW", (_bare_address,)),
}


def _prose(state: StateInline, silent: bool) -> bool:
    """Nothing here looks ahead, so markdown-it never calls this in its silent mode."""
    if plain := _PLAIN.match(state.src, state.pos, state.posMax):
        state.pending += plain[0]
        state.pos = plain.end()
        return True
    character = state.src[state.pos]
    if character not in _RULES:
        return False
    for rule in _RULES[character]:
        if end := rule(state):
            state.pos = end
            return True
    state.pending += character
    state.pos += 1
    return True


def _end_of_quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A quote ends at the first line with no ">", as it does in chat."""
    return silent and state.parentType == "blockquote"


def _parser(*extras: str) -> MarkdownIt:
    # Past maxNesting markdown-it drops text, so it lies beyond the depth that is refused.
    parser = MarkdownIt("zero", {"maxNesting": 2 * MAX_DEPTH + 6})
    parser.enable(["blockquote", "hr", "list", "heading", *extras])
    parser.enable(["newline", "escape", "emphasis", "strikethrough"])
    parser.inline.ruler.at("text", _prose)
    parser.block.ruler.before("paragraph", "end_of_quote", _end_of_quote, {"alt": ["blockquote"]})
    return parser


_WITH_TABLES, _WITHOUT_TABLES = _parser("table"), _parser()


def _tables_fit(text: str) -> bool:
    """Short rows are padded to the heading's width, so a little text could make many cells."""
    cells = 0
    for chunk in text.split("\n\n") if "|" in text else ():
        columns = max((rule.count("|") + 1 for rule in _TABLE_RULE.findall(chunk)), default=0)
        cells += columns * (chunk.count("\n") + 1)
    return 0 < cells <= min(len(text), MAX_CELLS)


def _drops_cells(text: str, found: list[Token]) -> bool:
    """markdown-it cuts a row that is longer than its table's heading."""
    lines, spare = text.split("\n"), 0
    for token in found:
        if token.type == "tr_open" and token.map:
            row = lines[token.map[0]].strip(" \t>").removeprefix("|").rstrip("| ")
            spare = row.count("|") - row.count("\\|") + 1
        elif token.type in ("th_open", "td_open"):
            spare -= 1
        elif token.type == "tr_close" and spare > 0:
            return True
    return False


def _take_definitions(text: str) -> tuple[str, dict[str, str]]:
    """Lines such as "[1]: https://…". One that nothing refers to stays in the text."""
    links: dict[str, str] = {}
    if "]:" not in text:
        return text, links
    used = {fold(label) for label in _BRACKETED.findall(text)}

    def take(match: re.Match[str]) -> str:
        label = fold(match[1])
        if label not in used or label in links or not address(match[2]):
            return match[0]
        links[label] = match[2]
        return ""

    return _DEFINITION.sub(take, text), links


def tokens(text: str) -> list[Token]:
    text, links = _take_definitions(_LONE_MARKER.sub(r"\1\\", _BLANK_LINE.sub("", text)))
    if _tables_fit(text) and not _drops_cells(text, found := _WITH_TABLES.parse(text, links)):
        return found
    return _WITHOUT_TABLES.parse(text, links)
