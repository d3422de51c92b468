"""Checking the formatted text in a sheet's form, which the rules cannot read."""

from games import fields
from games.refusal import Refusal
from pbp import markup


def refusal_of(layout: fields.Layout, answers: fields.Answers) -> Refusal | None:
    """A secret or a roll works only in a post. Text that was left as it was is not judged again."""
    for field in fields.flatten(layout):
        if isinstance(field, fields.Text) and field.formatted:
            try:
                if (text := field.read(answers.get(field.name, ()))) != field.initial:
                    markup.render(text)
            except Refusal as refusal:
                return Refusal(f"{field.label}: {refusal.message}", field.name)
    return None
