"""Which of an account's limits hold for each action. The ledger asks before any work or dice."""

from __future__ import annotations

from collections.abc import Iterable

from pbp import markup
from pbp.campaigns.verbs import Verb
from pbp.limits import quota, rates

WORDS_WHEN_FULL = 2000  # characters that a move may still carry

_POSTING = {
    *(Verb.WRITE_PAGE, Verb.EDIT_PAGE),
    *(Verb.SCHEDULE_POST, Verb.EDIT_SCHEDULED, Verb.SEND_SCHEDULED),
    Verb.ROLL_TABLE,
    Verb.SHOW_PAGE,
    Verb.WRITE_POST,
    Verb.EDIT_POST,
    Verb.MAKE_MOVE,
    Verb.RULE_ON_ALL,
}
# A full account may do anything else, slowly, so that its games can go on and be moderated.
_NEED_ROOM = {
    *(Verb.SCHEDULE_POST, Verb.EDIT_SCHEDULED),
    *(Verb.WRITE_PAGE, Verb.EDIT_PAGE),
    *(Verb.ADD_MAP, Verb.REPLACE_MAP),
    *(Verb.CHOOSE_START, Verb.EDIT_DESIGN, Verb.REPLACE_DESIGN),
    *(Verb.WRITE_POST, Verb.EDIT_POST, Verb.ADD_IMAGE, Verb.SET_PICTURE, Verb.PIN_NOTES),
    *(Verb.MAKE_CHARACTER, Verb.MAKE_NPC, Verb.COPY_NPC, Verb.ADD_NPCS, Verb.EDIT_SHEET),
    *(
        Verb.RESIZE_SQUAD,
        Verb.ADD_PDF,
        Verb.ROLL_TABLE,
        Verb.SHOW_PAGE,
        Verb.START_THREAD,
        Verb.ADD_POLL,
        Verb.ADD_CLOCK,
    ),
}
_NEVER_SLOWED = {Verb.DELETE_POST, Verb.LEAVE}


def admit(user_id: int, verb: str, arguments: Iterable[object]) -> None:
    texts = [each for each in arguments if isinstance(each, markup.Parsed)]
    use = quota.use_of(user_id)
    if not use.fits(sum(map(quota.size_of, texts))):
        if verb in _NEED_ROOM:
            raise use.refusal()
        if sum(len(each.source) for each in texts) > WORDS_WHEN_FULL:
            raise use.refusal(f"A move still works, with up to {WORDS_WHEN_FULL:,} characters. ")
        if verb not in _NEVER_SLOWED:
            rates.spend(user_id, rates.WHEN_FULL)
    rates.spend(user_id, rates.POSTS if verb in _POSTING else rates.CHANGES)
