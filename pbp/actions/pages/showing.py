"""Opening a page to the readers of a scene or of a post, and closing it again."""

from __future__ import annotations

from contextlib import suppress

from games.refusal import Refusal
from pbp import ledger, markup
from pbp.access import Viewer
from pbp.actions.page_text.versions import set_audience
from pbp.actions.posts import posting
from pbp.campaigns.models import Event
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act, Submission
from pbp.markup import name_links
from pbp.notebook.models import Page
from pbp.queries import showing
from pbp.threads.models import Post, Thread

SHOWN_KINDS = (Page.Kind.PAGE, Page.Kind.RECAP)


def _card(viewer: Viewer, page: Page) -> str:
    """A link by name, unless the name holds marks that would break one."""
    by_name = f"> From the notebook: {name_links.typed(page.name)}"
    with suppress(Refusal):
        html = "".join(part.html for part in posting.read_prose(viewer, by_name).parts)
        if list(map(name_links.key, name_links.names_in(html))) == [name_links.key(page.name)]:
            return by_name
    return f"> From the notebook: [url={page.url}]a page[/url]"


def show_page(by: Submission, page: Page, thread: Thread, words: str = "") -> Event:
    """Opens it to the thread's readers, and posts a link to it. The result is the post's key."""
    viewer = Viewer(by.campaign, by.seat)
    prose = posting.read_prose(viewer, f"{_card(viewer, page)}\n\n{words}".rstrip())
    if prose.rolls:
        raise Refusal("Dice need a post of their own. Take the roll out of these words.", "words")
    return _show(by, page, thread, prose)


@ledger.records(Verb.SHOW_PAGE, gm=True)
def _show(act: Act, page: Page, thread: Thread, prose: markup.Parsed) -> None:
    posting.check_may_post(act, thread)
    if page.state != Page.State.LIVE or page.kind not in SHOWN_KINDS:
        raise Refusal("That page can no longer be shown.")
    set_audience(act, page, showing.widened(page, thread.audience))
    post = posting.add(act, thread, prose=prose)
    act.done(f"Showed the page “{page.name}” in {thread.title}", post.key)


@ledger.records(Verb.SHOW_LINKED_PAGE, gm=True)
def show_linked_page(act: Act, page: Page, post: Post, readers: str) -> None:
    """`readers` are those that the GM was told of, from `showing.offers_for`."""
    if showing.widened(page, readers) == page.audience:
        return  # pressed twice
    offers = showing.offers_for(act.viewer, post)
    if not any(offer.page == page and offer.readers == readers for offer in offers):
        raise Refusal("The post or the page has changed since, so nothing was shown.")
    set_audience(act, page, showing.widened(page, readers))
    act.done(f"Showed the page “{page.name}” to the readers of a post", post.key)


@ledger.records(Verb.HIDE_PAGE_AGAIN, gm=True, anytime=True)
def hide_again(act: Act, page: Page) -> None:
    """Back to those who could read it before. Posts that link to it stay."""
    if (before := showing.audience_before(page)) is not None and set_audience(act, page, before):
        act.done(f"Hid the page “{page.name}” again")
