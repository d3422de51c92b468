"""Editing and quoting a secret that has been revealed or granted."""

import pytest

from pbp.actions.posts import editing
from pbp.characters.models import Character
from pbp.queries.quotes import quoted
from pbp.web.posts import preview
from tests.actions.test_editing import edit, history, reveal

WHISPER = "The key is undre the mat, where the ferryman left it."
FIXED = WHISPER.replace("undre", "under")


def whisper(text, to="Brisa"):
    return f"[private={to}]{text}[/private]"


@pytest.fixture
def revealed(table):
    post = table.gm.write(f"Listen. {whisper(WHISPER)}")
    reveal(table, post)
    return post


@pytest.mark.parametrize(
    ("typed", "corrected"),
    [
        (WHISPER, FIXED),
        ("Rnu!", "Run!"),
        ("He hid it under mat by the door", "He hid it under the mat by the door."),
        ("The key is here. So is the map.", "The key is here."),
        ("Run nwo", "Run now!"),
        ("钥匙在门口的垫了下面。", "钥匙在门口的垫子下面。"),
    ],
)
def test_a_revealed_secret_that_is_corrected_stays_revealed(table, typed, corrected):
    post = table.gm.write(whisper(typed))
    reveal(table, post)
    edit(table.gm, post, whisper(corrected))
    assert corrected in table.player2.read()
    assert typed in history(table.player2, post)


@pytest.mark.parametrize(
    "text",
    [
        f"{whisper('MARKER is the traitor.')} {whisper(FIXED)}",
        f"{whisper(FIXED)} [gm]MARKER[/gm]",
        f"{whisper(FIXED.replace('ferryman', 'MARKER'))} {whisper(FIXED)}",
        whisper(FIXED.replace("mat,", "mat [gm]MARKER[/gm],")),
    ],
    ids=["before", "after", "much like it", "inside"],
)
def test_a_secret_that_the_correcting_edit_adds_stays_secret(table, revealed, text):
    edit(table.gm, revealed, f"Listen. {text}")
    page = table.player2.read()
    assert "The key is under the mat" in page
    assert "MARKER" not in page + history(table.player2, revealed)


@pytest.mark.parametrize(
    "text",
    [
        whisper("MARKER is the traitor."),
        whisper(f"{FIXED} MARKER"),
        whisper(FIXED.replace("the ferryman left it", "MARKER keeps a second knife")),
        whisper(FIXED.replace("mat", "[mat](https://example.org/MARKER)")),
        whisper(FIXED.replace("mat", "MARKER"), to="Zoë"),
        " ".join(whisper(WHISPER.replace("mat", f"MARKER{n}")) for n in (1, 2)),
    ],
    ids=["replaced", "a new sentence", "a new clause", "a link", "to another", "either of two"],
)
def test_a_revealed_secret_that_comes_to_say_more_is_secret_again(table, revealed, text):
    edit(table.gm, revealed, f"Listen. {text}")
    assert "MARKER" in table.gm.read()
    assert "MARKER" not in table.reader.read() + history(table.reader, revealed)


def test_a_correction_keeps_whoever_was_granted_the_secret(table):
    post, brisa = table.gm.write(whisper(WHISPER)), table.player1.character
    Character.objects.filter(pk=brisa.pk).update(seat=table.player2.seat)
    table.gm.send(f"characters/{brisa.number}/secrets/", {"seat": table.player2.seat.number})
    edit(table.gm, post, whisper(FIXED))
    assert FIXED in table.player2.read() and FIXED not in table.reader.read()


def test_an_edits_preview_says_which_secrets_stay_revealed(table, revealed):
    text = f"{whisper(FIXED)} [gm]More.[/gm]"
    shown = preview.of(lambda: editing.preview_edit(table.gm.viewer, revealed, text))
    assert "Revealed; it was secret for Brisa and the GM" in shown.html
    assert "Secret for the GM" in shown.html and "Secret for Brisa" not in shown.html
    assert not shown.wholly_secret


def test_a_revealed_secret_is_quoted_and_the_others_are_not(table):
    post = table.gm.write(f"[gm]MARKER[/gm] {whisper('Run [gm]MARKER[/gm] now.')}")
    assert quoted(post) == ""
    reveal(table, post, 1)
    assert "Quote" in table.player2.read(f"p/{post.key}/menu/")
    body = table.player2.form(path=f"p/{post.key}/quote/")["body"]
    assert body.strip() == '[quote="gm"]\nRun now.\n[/quote]'
