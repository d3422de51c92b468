"""markdown-it, set up for prose. Its own link rules are slow on brackets, so these replace them."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from games.fields import fold
from pbp.markup import emphasis, habits, name_links, ranges, tags
from pbp.markup.addresses import ADDRESS, BARE, address, mail_address
from pbp.markup.limits import MAX_CELLS, MAX_DEPTH
from pbp.markup.scripts import SPACED_LETTER

SLOT = "\ufffc"  # stands each side of a number, where the outline took something out

_PLAIN = re.compile(
    rf"(?>[^\n\\*_~\[!<|hHwW]++|(?<={SPACED_LETTER})[hHwW]|(?!(?i:https?://|www\.))[hHwW])++"
)
_LINK = re.compile(
    r"(?P<image>!)?\[(?P<label>(?>[^\[\]]|\[[^\[\]]*+\])*+)\]"
    rf"(?:\( *+<?(?P<address>{ADDRESS})>?(?: ++\"(?P<title>[^\"\n\ufffc]*+)\")? *+\)"
    r"|\[(?P<reference>[^\[\]]*+)\])?"
)
# A path has two steps or more, so that "[Ulf]: /shrugs/" is left alone.
_TARGET = r"(?:https?://|www\.|mailto:|/[\w-]++/\w)"
_DEFINITION = re.compile(rf"^ *+\[([^\[\]\n\ufffc]++)\]: *+({_TARGET}[^\s\ufffc]*+) *+$", re.M)
_BRACKETED = re.compile(rf"\[([^\[\]\n]++)\](?!: *+{_TARGET})")
_ENCLOSED = re.compile(r"\s*+([^\s\[\ufffc]++)\s*+\[\s*+/\s*+(url|img|email)\s*+\]", re.I)
_BEFORE_NO_TEXT = re.compile(r"[^\S\n]|[,;:!?)’”]|\.(?!\.)|'\w{1,2}\b|\Z")
_TALLY = re.compile(r"(?<!\S)\|{3,}+(?!\S)")
_SHRUG = re.compile(r"(?<=¯)\\_[^\n\\_\ufffc]{1,20}+_/")
_TABLE_RULE = re.compile(r"^(?=.*-)[-:|> \t]++$", re.M)
ONLY_WORDS = re.compile(r"(?!.*www\.|\d++[.)])[^\W_][^\n\\*_~\[<|:]*+(?<!\s)", re.I)  # no markup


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


def _name_link(state: StateInline) -> int | None:
    in_an_address = not state.pending and state.tokens and state.tokens[-1].type == "address"
    if in_an_address or not (match := name_links.at(state.src, state.pos, state.posMax)):
        return None
    name, shown = match["name"], match["shown"]
    _push(state, "name_link", name, opener=f"[[{name}{'' if shown is None else '|'}")
    if words := (shown or "").strip():
        limit, start = state.posMax, match.start("shown") + shown.index(words)
        state.pos, state.posMax = start, start + len(words)
        state.md.inline.tokenize(state)
        state.posMax = limit
    _push(state, "name_link_end", "" if words else name.strip())
    return match.end()


def _tag(state: StateInline) -> int | None:
    match = tags.TAG.match(state.src, state.pos, state.posMax)
    if not match or not (tag := tags.Tag.read(match)).known:
        return None
    if tag.name == "img" or (
        tag.name in ("url", "email") and tag.value is None and not tag.closing
    ):
        inner = _ENCLOSED.match(state.src, match.end(), state.posMax)
        if inner and (target := (mail_address if tag.name == "email" else address)(inner[1])):
            if tag.name == "img":
                _push(state, "picture", tag.argument, address=target)
            else:
                _push(state, "address", inner[1], address=target)
            return inner.end()
    if tag.name not in tags.STYLES and tag.name != "hr":
        return None
    _push(state, "tag", tag=tag, bare=_stands_like_a_word(state.src, *match.span()))
    return match.end()


def _stands_like_a_word(source: str, start: int, end: int) -> bool:
    ends_a_line = source.startswith("\n", end) and start > 0 and source[start - 1] != "\n"
    initial = end - start == 3 and source[start + 1].isupper() and source[end : end + 1].islower()
    return ends_a_line or initial or bool(_BEFORE_NO_TEXT.match(source, end))


def _bare_address(state: StateInline) -> int | None:
    if not (match := BARE.match(state.src, state.pos, state.posMax)):
        return None
    typed = match["enclosed"] or match[0].rstrip(".,;:!?*_~'\"”’…")
    if not (target := address(typed) or (match["enclosed"] and mail_address(typed))):
        state.pending += match[0]
        return match.end()
    _push(state, "address", typed, address=target)
    return match.end() if match["enclosed"] else state.pos + len(typed)


def _bars(state: StateInline) -> int | None:
    source, start = state.src, state.pos
    if not source.startswith("||", start, state.posMax):
        return None
    before, after = source[max(start - 1, 0) : start], source[start + 2 : start + 3]
    _push(state, "bars", "||", before=bool(before.strip()), after=bool(after.strip()))
    return start + 2


def _tally(state: StateInline) -> int | None:
    if not (match := _TALLY.match(state.src, state.pos, state.posMax)):
        return None
    state.pending += match[0]
    return match.end()


_RULES: dict[str, tuple[Callable[[StateInline], int | None], ...]] = {
    "[": (_link, _name_link, _tag),
    "!": (_link,),
    "|": (_tally, _bars),
    "*": (emphasis.asterisks,),
    "~": (emphasis.tildes,),
    **dict.fromkeys("<hHwW", (_bare_address,)),
}


def _prose(state: StateInline, silent: bool) -> bool:
    """Nothing here looks ahead, so markdown-it never calls this in its silent mode."""
    if plain := _PLAIN.match(state.src, state.pos, state.posMax):
        state.pending += plain[0]
        state.pos = plain.end()
        return True
    character = state.src[state.pos]
    if character == "\\" and (shrug := _SHRUG.match(state.src, state.pos, state.posMax)):
        state.pending += shrug[0]
        state.pos = shrug.end()
        return True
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
        if label not in used or label in links or not (target := address(match[2])):
            return match[0]
        links[label] = target
        return ""

    return _DEFINITION.sub(take, text), links


def tokens(text: str) -> list[Token]:
    plain, typed = ranges.take(text)
    if typed and ranges.put_back(found := _tokens(plain), typed):
        return found
    return _tokens(text)


def _tokens(text: str) -> list[Token]:
    text, links = _take_definitions(habits.as_markdown(text))
    text = name_links.with_bars_escaped(text)
    if _tables_fit(text) and not _drops_cells(text, found := _WITH_TABLES.parse(text, links)):
        return found
    return _WITHOUT_TABLES.parse(text, links)
