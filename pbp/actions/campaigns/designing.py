"""Changing the design of a game whose GM designs the sheet.

Undo is not offered: it could take away a key under which sheets have since stored values. What is
removed is brought back in the designer instead.
"""

from games import designing
from games.designing import Designer, Redesign
from games.fields import Answers
from games.refusal import Refusal
from pbp import ledger
from pbp.actions.play import record
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.state import stored


def _designer(act: Act) -> Designer:
    if (designer := act.campaign.rulebook.designer) is None:
        raise Refusal("This game’s sheet cannot be designed.")
    return designer


def _steady_sheets(act: Act, made: Redesign) -> None:
    """No value changes its meaning, so the sheets' histories are told nothing."""
    if made.steadied is None:
        return
    shape, changed = act.campaign.rulebook.sheet_type, []
    for who in act.campaign.characters.all():
        old = shape.model_validate(who.sheet)
        if (new := made.steadied(old)) != old:
            who.sheet = stored(new)
            changed.append(who)
    Character.objects.bulk_update(changed, ["sheet"], batch_size=200)


def _save(act: Act, made: Redesign) -> None:
    changed = act.set(act.campaign, rules=stored(made.settings))
    if changed:
        _steady_sheets(act, made)
        act.noticed_by()
        record.refresh(act)
    act.done(made.summary if changed else "", made.anchor)


@ledger.records(Verb.EDIT_DESIGN, gm=True)
def edit_design(act: Act, token: str, answers: Answers) -> None:
    _save(act, designing.attempt(_designer(act).edit(token), answers))


@ledger.records(Verb.CHOOSE_START, gm=True)
def choose_start(act: Act, start: str) -> None:
    _save(act, _designer(act).started(start))


@ledger.records(Verb.REPLACE_DESIGN, gm=True)
def load_design(act: Act, content: bytes) -> None:
    _save(act, _designer(act).loaded(content))
