"""Rich text keeps what carries meaning, from the clipboard to the posted page."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from pbp import markup

CASES = json.loads((Path(__file__).parents[1] / "cases/typed-text.json").read_text("utf-8"))
PASTE = """(box, html) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", html);
  box.value = "";
  const options = { clipboardData, bubbles: true, cancelable: true };
  box.dispatchEvent(new ClipboardEvent("paste", options));
  return box.value;
}"""
WANTED = {
    "the 3 is struck": "I have <s>3</s> 2 torches",
    "the link is kept": 'See <a href="https://a.example/map">the map</a>.',
    "a numbered list": "<ol><li>Light a torch</li><li>Open the door</li></ol>",
    "a table, with 2 under Packed": "<table><tr><td>Item</td><td>Worn</td><td>Packed</td></tr>"
    "<tr><td>Torch</td><td></td><td>2</td></tr></table>",
    "the 3 is raised": "10<sup>3</sup> coins",
    "Well done 🔥 all": "Well done 🔥 all",
}


def word_item(level, marker, text):
    return (
        f"<p class=MsoListParagraph style='text-indent:-.25in;\r\nmso-list:l0 level{level} lfo1'>"
        f"<![if !supportLists]><span style='mso-list:Ignore'>{marker}<span>&nbsp; </span></span>"
        f"<![endif]>{text}<o:p></o:p></p>\r\n"
    )


MORE = {
    # Google Docs
    '<b style="font-weight:normal"><p><span style="color:#f00;font-family:Arial">H</span>'
    '<span style="font-size:0.6em;vertical-align:sub">2</span><span style="text-decoration:none;'
    'vertical-align:baseline">O x</span><span style="vertical-align:super">2</span></p></b>': (
        "H<sub>2</sub>O x<sup>2</sup>"
    ),
    "<ul><li><p>Pack</p></li><ul><li><p>Rope</p></li></ul><li><p>Belt</p></li></ul>": (
        "<ul><li>Pack<ul><li>Rope</li></ul></li><li>Belt</li></ul>"
    ),
    # Word
    word_item(1, "1.", "Pack") + word_item(2, "o", "Rope") + word_item(1, "2.", "Belt"): (
        "<ol><li>Pack<ul><li>Rope</li></ul></li><li>Belt</li></ol>"
    ),
    word_item(1, "·", "One") + "<p>Then</p>" + word_item(1, "a)", "Two"): (
        '<ul><li>One</li></ul>Then<ol type="a"><li>Two</li></ol>'
    ),
    # Pages and Excel style by class, and LibreOffice by old tags.
    "<style><!-- p.p1 {margin: 0} span.s1 {text-decoration: underline line-through} --></style>"
    '<p class="p1"><span class="s1">3</span>2</p>': "<s>3</s>2",
    "<strike>3</strike> <ins>2</ins> <del><b>1</b></del>": "<s>3</s> 2 <strong><s>1</s></strong>",
    '<ol start="5"><li>Five</li><li>Six</li></ol>': (
        '<ol start="5"><li>Five</li><li>Six</li></ol>'
    ),
    "<table><tr><th colspan=2>Kit</th><th>Cost</th></tr><tr><td rowspan=2>Ada</td><td>a|b</td>"
    "<td>1</td></tr><tr><td><p>c</p><p>d</p></td><td>2</td></tr></table>": (
        "<table><tr><th>Kit</th><td></td><th>Cost</th></tr><tr><td>Ada</td><td>a|b</td><td>1</td>"
        "</tr><tr><td></td><td>c<br>d</td><td>2</td></tr></table>"
    ),
    "<ol><li value=18>Wren<li value=12>Eel<li>Rat</ol>": (
        '<ol start="18"><li value="18">Wren</li><li value="12">Eel</li><li value="13">Rat</li></ol>'
    ),
    "<ol reversed><li>Two<li>One</ol>": (
        '<ol start="2"><li value="2">Two</li><li value="1">One</li></ol>'
    ),
    "<table><tr><td>One cell</td></tr></table>": "One cell",
    '<a href="https://a.example/x?a[]=1 2">the <i>old</i> map</a>': (
        '<a href="https://a.example/x?a%5B%5D=1%202">the <em>old</em> map</a>'
    ),
    '<a href="mailto:ada@example.org">Ada</a>': '<a href="mailto:ada@example.org">Ada</a>',
    '<a href="javascript:x">Go</a> <a href="#note">on</a><i style="display: none">x</i>': "Go on",
    "<blockquote><p>Run.</p></blockquote><p>No.</p>": "<blockquote>Run.</blockquote>No.",
    '<img alt="🔥" src="data:,">': "🔥",
    '<img alt="A map, whose file is uploaded" src="data:,">': "",
}


def posted(text):
    """Without what only lays it out."""
    html = "".join(part.html for part in markup.parse(text).parts)
    return re.sub(r'</?(p|div|thead|tbody)\b[^>]*>| (rel|dir|class)="[^"]*"|\n', "", html)


def test_pasted_rich_text_keeps_its_meaning(window, table):
    page = window(table.player1, "t/1/")
    box = page.locator("#body")
    wanted = {case["typed"]: WANTED[case["want"]] for case in CASES["pasted_html"]} | MORE
    assert {html: posted(box.evaluate(PASTE, html)) for html in wanted} == wanted

    box.evaluate(PASTE, CASES["pasted_html"][0]["typed"])
    page.locator("#send").click()
    expect(page.locator("article s")).to_have_text("3")
