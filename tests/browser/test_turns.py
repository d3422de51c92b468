from playwright.sync_api import expect


def test_an_ask_leads_from_the_home_page_to_an_answer_or_a_pass(window, table):
    gm = window(table.gm, "t/1/")
    gm.get_by_label("What happens next?").fill("The passage forks. Left or right?")
    gm.locator("#composer").get_by_text("Ask for an answer").click()
    gm.get_by_role("checkbox", name="Brisa").check()
    gm.get_by_role("checkbox", name="Zoë O’Hara").check()
    gm.get_by_role("button", name="Post", exact=True).click()
    expect(gm.locator("[id^=ask-].open-test")).to_contain_text("Brisa, Zoë O’Hara to answer")

    brisa = window(table.player1, "/", phone=True)
    brisa.get_by_role("link", name="Brisa to answer the GM").click()
    brisa.get_by_label("What happens next?").fill("Left, always.")
    brisa.get_by_role("button", name="Post", exact=True).click()
    expect(gm.locator("[id^=ask-].open-test")).not_to_contain_text("Brisa")

    zoe = window(table.player2, "t/1/")
    zoe.get_by_role("button", name="Pass", exact=True).click()
    expect(zoe.locator("#posts")).to_contain_text("Zoë O’Hara passes.")
    expect(gm.locator("[id^=ask-].open-test")).to_have_count(0)


def test_the_story_view_hides_mechanics_as_they_arrive_and_without_javascript(window, table):
    table.gm.write("The door gives. ((Back on Monday.)) [roll=Shove]2d6[/roll]")
    table.gm.write("((Only table talk.))")
    live = window(table.reader, "t/1/")
    live.get_by_role("link", name="Story only").click()
    table.gm.move("call")
    table.player1.move("roll", text="Up she goes.")
    plain = window(table.reader, "t/1/?view=story", java_script_enabled=False)
    for page in (live, plain):
        expect(page.get_by_text("Up she goes.").first).to_be_visible()
        expect(page.locator("article:visible")).to_have_count(2)
        story = page.locator("#posts").inner_text()
        assert not [word for word in ("Monday", "Shove", "is dared", "1d6") if word in story]
    plain.get_by_role("link", name="Show everything").click()
    expect(plain.get_by_text("Back on Monday.")).to_be_visible()


def test_a_hidden_tab_stops_polling_and_catches_up_when_shown(window, table):
    page, polls = window(table.player1), []
    page.clock.install()
    page.add_init_script("Object.defineProperty(document, 'hidden', {value: true, writable: true})")
    page.on("request", lambda request: "/poll/" in request.url and polls.append(request))
    page.goto(table.url("t/1/"))
    table.gm.write("Meanwhile, a bell.")
    page.clock.run_for(10_000)
    assert page.evaluate("() => fetch('/healthz').then((answer) => answer.ok)")
    assert polls == []
    page.evaluate("() => { document.hidden = false; }")
    page.evaluate("() => document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("article")).to_contain_text("a bell")
    assert polls
