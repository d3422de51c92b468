"""The styles and scripts use nothing that Safari 16.4 is known to lack."""

import re
from pathlib import Path

import pytest

STATIC = Path(__file__).parents[1] / "static"
# Each pattern, with an example of what it refuses. The versions are in MDN's compatibility data.
TOO_NEW = {
    ".css": {
        r"light-dark\(": "color: light-dark(#000, #fff)",
        r"\(scripting\b": "@media (scripting: none) {}",
        r"@(scope|starting-style|view-transition)\b": "@scope (.post) {}",
        r"&|\{[^{}@]*;[^{}]*\{": ".post { color: red; a { color: blue } }",
        r":(user-(in)?valid|popover-open|open|state)\b|::details-content": "a:user-invalid {}",
        r"\b(rgb|hsl|oklch|oklab|lch|lab)\(from\b": "color: rgb(from red r g b)",
        r"\b(text-wrap|content-visibility|scrollbar-\w+|anchor-name)\s*:": "text-wrap: balance",
        r"text-decoration:[^;}]*\b(dotted|dashed|wavy|double|\d)": "text-decoration: wavy",
        **{  # these need their prefix, in the same rule
            rf"\{{(?![^}}]*-webkit-{name})[^}}{{]*\b{name}\s*:": f"p {{ {name}: none }}"
            for name in ("user-select", "box-decoration-break", "backdrop-filter", "hyphens")
        },
    },
    ".js": {
        r"\b(checkVisibility|requestIdleCallback|startViewTransition)\b": "a.checkVisibility()",
        r"\b(showPopover|setHTMLUnsafe|moveBefore|cookieStore|scrollend)\b": "a.showPopover()",
        r"\bPromise\.(withResolvers|try)\b|\bAbortSignal\.any\b": "Promise.withResolvers()",
        r"\b(Object|Map)\.groupBy\b|\bRegExp\.escape\b": "Object.groupBy(a, b)",
        r"\bURL\.(canParse|parse)\b|[pP]arams\.size\b|\bResponse\.json\b": "URL.canParse(a)",
        r"\.(union|intersection|difference|isSubsetOf|isDisjointFrom)\(": "a.union(b)",
        r"\.(keys|values|entries)\(\)\.(map|filter|some|every|find|forEach)\b": "a.keys().map(b)",
        r"\.(toHex|fromHex|toBase64|fromBase64)\(": "bytes.toHex()",
    },
}
COMMENT = re.compile(r"/\*.*?\*/|(?:^|\s)//[^\n]*", re.S)


@pytest.mark.parametrize("suffix", TOO_NEW)
def test_nothing_is_too_new(suffix):
    ours = [path for path in STATIC.rglob(f"*{suffix}") if "vendor" not in path.parts]
    assert len(ours) > 5
    found = [
        f"{path.name}: {use[0]}"
        for path in ours
        for pattern in TOO_NEW[suffix]
        for use in re.finditer(pattern, COMMENT.sub("", path.read_text(encoding="utf-8")))
    ]
    assert not found


def test_each_pattern_finds_its_example():
    for patterns in TOO_NEW.values():
        for pattern, example in patterns.items():
            assert re.search(pattern, example), pattern
