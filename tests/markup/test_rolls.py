import pytest

from pbp.markup import RollTag, parse, quotable
from tests.markup.reading import BOB, TABLE, html, refusal


@pytest.mark.parametrize(
    ("typed", "label", "seats"),
    [
        ("[roll]5d ob 3[/roll]", "", None),
        ("[DICE] 5D Ob3 # Climb [/dice]", "Climb", None),
        ("[roll = “Find the secret”]5D Ob3 # Climb[/roll]", "Find the secret", None),
        ("[dice=Find the secret]5D Ob3[/dice]", "Find the secret", None),
        ("[spoiler]**[roll]5D Ob3[/roll]**[/spoiler]", "", None),
        ("> Climb!\n[roll]5D Ob3[/roll]", "", None),
        ("[roll secret]5D Ob3[/roll]", "", frozenset()),
        ("[roll Secret=Climb]5D Ob3[/roll]", "Climb", frozenset()),
        ('[roll="Climb" secret]5D Ob3[/roll]', "Climb", frozenset()),
        ("[note=bob][roll]5D Ob3[/roll][/note]", "", frozenset({BOB})),
        ("[note=bob][roll secret]5D Ob3[/roll][/note]", "", frozenset()),
    ],
)
def test_a_roll_tag_is_read_with_its_label_and_audience(typed, label, seats):
    parsed = parse(typed, TABLE)
    assert parsed.rolls == (RollTag("5D Ob3", label, seats),)
    assert [part.seats for part in parsed.parts if "roll-tag" in part.html] == [seats]


@pytest.mark.parametrize(
    "place", ["[quote]§[/quote]", "> §", "- > [gm]§[/gm]", "`§`", "[code]§[/code]", "~~~\n§\n~~~"]
)
def test_a_roll_tag_in_a_quote_or_code_is_only_text(place):
    parsed = parse(place.replace("§", "[roll]2d6[/roll] [roll]nonsense[/roll]"))
    assert parsed.rolls == ()
    assert "[roll]2d6[/roll]" in parsed.parts[0].text


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("[roll]2d6[/roll] [roll]banana[/roll]", "[roll]banana[/roll] cannot be rolled"),
        ("[roll]2d6", "not a whole roll tag"),
        ("[roll 2d6]", "not a whole roll tag"),
        ("2d6[/roll]", "not a whole roll tag"),
        ("[roll secert]2d6[/roll]", "not a whole roll tag"),
        ("[roll]2d6 # [gm]x[/gm][/roll]", "not a whole roll tag"),
        (f"[roll={'a' * 201}]2d6[/roll]", "200 characters"),
        ("[roll]2d6[/roll]" * 21, "20 rolls"),
        ("[roll]2d6[/roll] [roll secret]2d6[/roll]", "same people"),
    ],
)
def test_a_faulty_roll_refuses_the_post(typed, cause):
    assert cause in refusal(typed)


def test_twenty_rolls_come_in_the_order_typed():
    typed = " ".join(f"[roll]{count}d6[/roll]" for count in range(1, 21))
    assert [roll.notation for roll in parse(typed).rolls] == [f"{n}d6" for n in range(1, 21)]


def test_a_sealed_roll_leaves_no_trace_in_the_text():
    typed = "I listen [roll secret]2d6[/roll] and wait."
    assert html(typed) == "<p>I listen and wait.</p>"
    assert quotable(typed) == "I listen and wait."


def test_quoting_a_post_never_rolls_again_and_leaves_the_reply_free():
    for source in ("[/quote] [roll=Hit]2d6[/roll]", "[quote]unclosed [roll]2d6[/roll]"):
        reply = f"[quote=Bob]\n{quotable(source)}\n[/quote]\n[roll]1d4[/roll]"
        assert [roll.notation for roll in parse(reply).rolls] == ["1d4"]
