def test_the_close_previews_open_tests_and_changes_without_making_them(table):
    table.gm.move("call")
    page = table.gm.read("gm/close/")
    assert "A dare for Brisa" in page
    assert "Everyone gains 1 luck." in page
    assert table.campaign.session == 1


def test_the_close_is_one_of_the_panels(table):
    page = table.gm.read("gm/close/")
    assert 'aria-current="true">Panels' in page
    assert 'class="within"' not in page


def test_a_session_closes_once_however_many_forms_were_open(table):
    table.gm.move("call")
    mine, theirs = (gm.form("close-session", "gm/close/") for gm in (table.gm, table.cogm))
    mine.send(body="A good night.")
    assert mine.send(body="A good night.").status_code == 302
    late = theirs.send(body="My own summary.")
    assert "Session 1 is already closed" in late.text
    assert theirs.again(late)["body"] == "My own summary."
    assert theirs.again(late).send().status_code == 422

    assert table.campaign.session == 2
    assert table.player1.character.sheet["luck"] == 2
    assert len(table.open_tests()) == 1
    assert table.reader.read().count("Session 1 is closed.") == 1


def test_a_panel_action_answers_htmx_with_a_refresh_and_shows_in_the_thread(table):
    revision = table.gm.viewer.revision
    assert table.gm.get(f"gm/?revision={revision}").status_code == 204
    response = table.gm.form("m1-0-trophy-0-1", "gm/").send(htmx=True)
    assert "changed" in response["HX-Trigger-After-Settle"]
    panel = table.gm.get(f"gm/?revision={revision}", headers={"HX-Request": "true"}).text
    assert "trophies 1" in panel
    assert "<html" not in panel
    assert "Brisa wins a trophy." in table.player2.read()
