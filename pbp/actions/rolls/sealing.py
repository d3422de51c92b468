"""Sealing a roll with an abusive label. Its signed entry stays as it is, so the log stays sound."""

import re
from html import unescape

from django.db.models import Q

from games.refusal import Refusal
from pbp import audience, ledger, markup
from pbp.actions.dice import log
from pbp.actions.posts import posting
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.queries.people import pinned
from pbp.rolls.models import Entry
from pbp.threads.models import Part, Post

SEALED = "a sealed roll"
_SHOWN_TAG = re.compile(r'(?<=<span class="roll-tag">)[^<]*')
_TYPED_TAG = re.compile(r"\[\s*(?:roll|dice)\b[^\[]*\[\s*/\s*(?:roll|dice)\s*\]", re.I)


@ledger.records(Verb.SEAL_ROLL)
def seal_roll(act: Act, entry: Entry) -> None:
    if entry.kind != "roll" or entry.withheld:
        raise Refusal("Only a roll can be sealed, and only once.")
    for each in log.chain_from(entry):
        if each.withheld:
            continue
        sentence = f"The site’s host has sealed entry {each.n} of the roll log."
        if each.post:
            _strike_tags(each.post)
            line = posting.line(sentence, audience.both(each.audience, each.post.audience))
            line.post = each.post
            line.save()
        if each.revealed:
            _strike_announcement(each, sentence)
        Entry.objects.filter(pk=each.pk).update(audience=audience.NOBODY, withheld=True)
    act.event.rolled = True
    act.noticed_by()
    act.done(f"The site’s host sealed entry {entry.n} of the roll log")


def _strike_tags(post: Post) -> None:
    """The post's text repeats each label, in every version and in what a quote would copy."""
    parts = list(post.parts.filter(html__contains='class="roll-tag"'))
    for part in parts:
        for tag in map(unescape, _SHOWN_TAG.findall(part.html)):
            part.text = part.text.replace(tag, SEALED)
            # An excerpt may have been cut off inside the label.
            part.excerpt = part.excerpt.replace(tag, SEALED) if tag in part.excerpt else ""
        part.html = _SHOWN_TAG.sub(SEALED, part.html)
        part.save_wording()
    if parts:
        post.source = _TYPED_TAG.sub(SEALED, post.source)
        if _still_rolls(post):
            post.source = ""  # the post can still be read, but not quoted or edited
        post.save(update_fields=["source"])


def _still_rolls(post: Post) -> bool:
    try:
        return bool(markup.rolls_in(post.source, pinned(post)))
    except Refusal:
        return True


def _strike_announcement(entry: Entry, sentence: str) -> None:
    told = Q(text__startswith=f"Entry {entry.n}:") | Q(text__startswith=f"Entry {entry.n} (")
    reveals = entry.campaign.events.filter(verb=Verb.REVEAL_ROLL)
    line = posting.line(sentence)
    for part in Part.objects.filter(told, post__event__in=reveals):
        part.html, part.text, part.excerpt = line.html, line.text, line.excerpt
        part.save_wording()
