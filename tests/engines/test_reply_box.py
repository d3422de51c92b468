"""What Firefox and WebKit do differently: refilling forms, going back, files and cryptography."""

import re

from PIL import Image
from selenium.webdriver import Keys

from pbp.writing.models import Draft

ROLL = "[roll]2d6[/roll]"


def saved(tab):
    tab.expect("#composer .draft-state", "textContent", "Draft saved")


def test_a_reload_keeps_the_new_draft_and_not_the_post_before_it(tab, table):
    tab.open("t/1/")
    tab.post("Sent")
    tab.type("Unsent")
    saved(tab)
    tab.reload()
    tab.expect("#body", "value", "Unsent")
    assert table.player1.form()["body"] == "Unsent"

    tab.type(" as yet")
    saved(tab)
    Draft.objects.update(body="From the laptop", version=99, writer="laptop")
    tab.reload()
    tab.expect("#body", "value", "From the laptop")
    tab.post()
    assert [post.source for post in table.posts()] == ["Sent", "From the laptop"]


def test_going_back_keeps_a_draft_revives_no_post_and_still_proves_a_roll(tab, table):
    tab.open("t/1/")
    tab.post("Sent")
    tab.leave_and_come_back()
    tab.type(ROLL)
    saved(tab)
    tab.leave_and_come_back()
    tab.expect("#body", "value", ROLL)
    tab.post()
    tab.expect("#posts .roll-proof", "textContent", "✓ Proven fair")
    assert re.fullmatch("[0-9a-f]{32}", table.rolls()[0]["nonce"])
    assert [post.source for post in table.posts()] == ["Sent", ROLL]


def test_a_moves_answers_outlast_a_reload_and_its_roll_is_proven(tab, table):
    table.gm.move("call")
    tab.open("t/1/")
    tab.click("[name=f-luck]")
    tab.type("She leaps")
    saved(tab)
    tab.reload()
    tab.expect("#body", "value", "She leaps")
    tab.expect("#chosen .preview p", "textContent", "1d6 + 4")
    tab.leave_and_come_back()
    tab.expect("[name=f-luck]", "checked", True)
    tab.click("#send")
    tab.expect("#posts .roll-proof", "textContent", "✓ Proven fair")
    assert table.rolls()[0]["rolls"][0]["notation"] == "1d6+4"


def test_a_picture_is_uploaded_and_the_words_go_on_after_it(tab, table, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    Image.new("RGB", (30, 20)).save(tmp_path / "map.png")
    tab.open("t/1/")
    tab.type("Look: ")
    tab.run("document.querySelector('[type=file]').hidden = false")
    tab.type(str(tmp_path / "map.png"), "[type=file]")
    tab.until(lambda: "![" in tab.find("#body").get_property("value"), "the picture's markup")
    tab.driver.switch_to.active_element.send_keys(" the gate")
    tab.post()
    tab.expect("article .prose img", "naturalWidth", 30)
    assert re.fullmatch(r"Look: !\[Image\]\(\S+\) the gate", table.posts()[-1].source)


def test_the_text_and_the_answers_follow_between_tabs(tab, table):
    table.gm.move("call")
    tab.open("t/1/")
    tab.type("She leaps")
    tab.click("[name=f-luck]")
    tab.click("#tabs > [value='']")
    tab.expect("#send", "innerText", "Post")
    tab.reload()
    tab.expect("#send", "innerText", "Post")
    tab.click("#tabs > [value='1']")
    tab.expect("[name=f-luck]", "checked", True)
    tab.expect("#body", "value", "She leaps")
    assert tab.find("#send").text == "Post and roll"
    tab.find("#body").send_keys(Keys.CONTROL, Keys.ENTER)
    tab.expect("#send .if-blank", "innerText", "Boast")
    assert table.rolls()[0]["rolls"][0]["notation"] == "1d6+4"
    assert [post.source for post in table.posts() if post.source] == ["She leaps"]
