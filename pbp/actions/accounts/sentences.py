"""Taking an erased account's name out of what the site wrote: log rows, lines and notices."""

from __future__ import annotations

import re
from html import escape

from django.db.models import F

from pbp import naming
from pbp.campaigns.models import Campaign, Seat
from pbp.campaigns.verbs import Verb
from pbp.notices.models import Notice
from pbp.queries.people import names_a_speaker
from pbp.queries.sizes import Bytes, each_of
from pbp.threads.models import Part

# Release 0.1 did not record whom a sentence names. These are all in which it wrote an account's
# name, by verb. Each group holds a name, or a list of them.
_OLD_OF_STRANGERS = {
    Verb.ASK_TO_JOIN: r"(\S+) asks to join\.",
    Verb.ANSWER_REQUEST: r"(?:Accepted|Declined) (\S+)’s request to join",
}
_OLD_OF_SEATS = {
    Verb.ACCEPT: r"(\S+) joined by invitation \d+",
    Verb.APPOINT_GM: r"The site’s host has made (.+) the GM, in place of (.+)\.",
    Verb.ASK: r"Asked (.+) for an answer",
    Verb.CHANGE_ROLE: r"Made (\S+) a \S+",
    Verb.EDIT_POST: r"Edited a post by (\S+)",
    Verb.GRANT_SECRETS: r"Let (\S+) read the old secrets of .+",
    Verb.HAND_CHARACTER: r".+ is now played by (\S+)\.",
    Verb.HAND_OVER: r"(.+) has handed the campaign to (.+), who is now its GM\.",
    Verb.HIDE_POST: r"Hid a post by (\S+): .*",
    Verb.LEAVE: r"(\S+) (?:has )?left the campaign\.?",
    Verb.LIFT_BAN: r"Lifted the ban on (\S+)",
    Verb.MOVE_POST: r"Moved a post by (\S+) from “.+",
    Verb.MUTE: r"(?:Muted|Unmuted) (\S+)",
    Verb.NOTE_ABSENCE: r"(\S+) is (?:away|back)",
    Verb.REMOVE: r"(?:Banned|Removed) (\S+)",
    Verb.RESTORE_POST: r"Restored a post by (\S+)",
    Verb.SET_READERS: r"(?:This thread is now|Made “.+” a thread) for (the GMs.+?)\.?",
    Verb.START: r"(\S+) started the campaign",
    Verb.TAKE_EXPORT: r"(\S+) downloaded the whole campaign, with all its secrets\.",
    Verb.VIEW_AS: r"Viewed the campaign as (\S+)",
}
# Here the name was a character's, if there was one to use.
_OLD_OF_SPEAKERS = {
    Verb.PASS_ON_ASK: r"(\S+) passes\.",
    Verb.REVEAL_SECRET: r"(?:Revealed a secret in a|A secret is revealed in an earlier) "
    r"post by (\S+?)\.?",
}
_LISTED = re.compile(r"(?:^|, | and )(.+?)(?=, | and |$)")


class _Renaming:
    def __init__(self, campaign: Campaign, old: str, seat: Seat | None, new: str) -> None:
        self.old, self.new = old, new
        self.number = seat.number if seat else naming.NO_SEAT
        self.shapes = dict(_OLD_OF_STRANGERS)
        if seat and not campaign.seats.filter(name=old).exclude(pk=seat.pk).exists():
            self.shapes |= _OLD_OF_SEATS
            self.shapes |= {} if names_a_speaker(campaign, old) else _OLD_OF_SPEAKERS

    def of(
        self, text: str, spans: naming.Spans | None, *verbs: str
    ) -> tuple[str, naming.Spans | None]:
        """The text without the name, and its spans if it had them."""
        if spans is None:
            return str(self._renamed(text, self._old_spans(text, verbs))), None
        sentence = self._renamed(text, spans)
        return str(sentence), sentence.spans

    def _renamed(self, text: str, spans: naming.Spans) -> naming.Sentence:
        theirs = [
            [start, end, seat]
            for start, end, seat in spans
            if seat in (self.number, naming.NO_SEAT) and text[start:end] == self.old
        ]
        return naming.renamed(text, spans, theirs, self.new)

    def _old_spans(self, text: str, verbs: tuple[str, ...]) -> naming.Spans:
        shapes = (shape for verb, shape in self.shapes.items() if verb in verbs)
        found = next(filter(None, (re.fullmatch(shape, text, re.S) for shape in shapes)), None)
        if found is None:
            return []
        return [
            [found.start(group) + name.start(1), found.start(group) + name.end(1), self.number]
            for group in range(1, found.re.groups + 1)
            for name in _LISTED.finditer(found[group])
        ]


def rename(campaign: Campaign, old: str, seat: Seat | None, new: str) -> None:
    """Only where it is known to name them. `seat` is none for someone who never had one."""
    renaming = _Renaming(campaign, old, seat, new)
    for event in each_of(campaign.events.filter(summary__contains=old), Bytes("summary")):
        before = event.summary
        event.summary, event.named = renaming.of(before, event.named, event.verb)
        if event.summary != before:
            event.save(update_fields=["summary", "named"])
    notices = Notice.objects.filter(seat__campaign=campaign, text__contains=old)
    for notice in each_of(notices, Bytes("text")):
        text, spans = renaming.of(notice.text, notice.named, Verb.ASK_TO_JOIN, Verb.LEAVE)
        Notice.objects.filter(pk=notice.pk).update(text=text, named=spans)
    lines = Part.objects.filter(post__thread__campaign=campaign, kind=Part.Kind.LINE)
    lines = lines.filter(text__contains=old).annotate(verb=F("post__event__verb"))
    for line in each_of(lines, Bytes("html")):
        before = line.text
        line.text, line.named = renaming.of(before, line.named, line.verb)
        if line.text != before:
            line.html = line.html.replace(escape(before), escape(line.text))
            line.excerpt = line.text
            line.save_wording()
