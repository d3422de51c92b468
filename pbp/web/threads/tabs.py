"""The reply box's tabs: the viewer's moves, and the one that is chosen.

A choice is a move's token, the number of an open test, or nothing for "Just write".
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from django.http import QueryDict

from games import core, fields
from games.refusal import Refusal
from pbp.queries import rulings
from pbp.queries.scene import Move
from pbp.threads.models import Thread
from pbp.web.play.display import Button, Buttons, Card, SceneDisplay
from pbp.web.play.forms import PREFIX, MoveForm

ROOM = 2  # how many tests leave room for the tab that starts another, on a laptop
SHORT = 20  # characters
AGAIN = "again"  # the key of a move that repeats the last call
CALL = "call"
HELP = "help"


@dataclass
class Tab:
    choice: str
    label: str
    awaited: bool = False
    current: bool = False
    blocked: str = ""
    spare: bool = False  # a tab where there is room, and otherwise under "More"

    @property
    def long(self) -> bool:
        return len(self.label) > SHORT


def _is_missed(button: Button) -> bool:
    """A character's move that would be under "More", if a rule did not forbid it for now."""
    offer = button.move.offer
    return bool(offer.blocked and offer.by) and not (offer.rare or offer.follows)


class Tabs:
    def __init__(self, display: SceneDisplay, choice: str | None) -> None:
        """With no choice, the first move that is awaited is chosen, or else what follows it."""
        self.display, self.asks = display, [ask for ask in display.asks if ask.mine]
        self._cards = sorted((card for card in display.cards if card.buttons), key=self._rank)
        several = display.viewer.gm and sum(card.mine for card in self._cards) > 1
        starts = display.moves(core.Place.POST) if several else ()
        self._all = rulings.on_all(display.scene, display.viewer, starts) if several else None
        # A turn's prompt comes after the one step that is open in it.
        if choice is None and self._all and self.steps_awaited() != 1:
            choice = rulings.TOKEN
        elif choice is None:
            choice = next((str(card.row.number) for card in self._cards if card.mine), "")
            choice = choice or self._following()
        self.card, self.move = self._find(choice)
        self.form = MoveForm(self.move, prefix="attached") if self.move else None

    @property
    def button_if_ticked(self) -> str:
        asked = fields.flatten(self.move.offer.fields) if self.move else ()
        flags = (each for each in asked if isinstance(each, fields.Flag))
        return next((flag.button for flag in flags if flag.button), "")

    def steps_awaited(self) -> int:
        return sum(card.mine and not self._only_prompts(card) for card in self._cards)

    def _only_prompts(self, card: Card) -> bool:
        procedure = self.display.scene.table.procedures[card.row.number]
        return procedure.only_prompts or bool(self._forgone(card))

    @property
    def is_at_own_turn(self) -> bool:
        procedures = self.display.scene.table.procedures
        return bool(self.card and self.card.mine and procedures[self.card.row.number].only_prompts)

    def _following(self) -> str:
        """A next step of the viewer's own that nobody waits for, like pooling a card."""
        if self.asks or not self._in_scene:
            return ""
        for card in self._cards:
            if (lead := card.buttons.lead) and lead.move.offer.follows:
                return str(card.row.number)
        owns = self.display.viewer.owns
        moves = (button.move for button in self.display.status_buttons.own if button.leads)
        moves = (move for move in moves if move.offer.follows)
        return next((move.token for move in moves if move.actor and owns(move.actor)), "")

    def leave_blocked(self) -> bool:
        """Go on to the test's next step, if the chosen one can no longer be taken."""
        if not (self.card and self.move and self.move.offer.blocked and self._lead(self.card)):
            return False
        self.card, self.move = self._find(str(self.card.row.number))
        self.form = MoveForm(self.move, prefix="attached") if self.move else None
        return True

    def _forgone(self, card: Card) -> list[Button]:
        """The table's moves that answer a card, as taking an action answers one's turn."""
        keys = {(each.move.offer.forgoes, each.move.offer.by) for each in card.buttons.usual}
        starts = self.display.post_buttons.usual if any(key for key, _ in keys) else []
        return [each for each in starts if (each.move.offer.key, each.move.offer.by) in keys]

    def _lead(self, card: Card) -> Button | None:
        return next(iter(self._forgone(card)), card.buttons.lead)

    def _rank(self, card: Card) -> tuple[bool, ...]:
        return not card.mine, card.buttons.lead is None, self._only_prompts(card)

    def _buttons(self, card: Card) -> Buttons:
        own = [*self._forgone(card), *card.buttons.own]
        return Buttons(own, card.buttons.proxies, "instead-more")

    def _find(self, choice: str) -> tuple[Card | None, Move | None]:
        if choice == rulings.TOKEN:
            return None, self._all
        for card in self._cards:
            buttons = self._buttons(card)
            if choice == str(card.row.number):
                # A GM who is asked to step in must say how.
                first = self._lead(card) or next(iter([] if card.mine else buttons.usual), None)
                return card, first.move if first else None
            for button in (*buttons.own, *buttons.proxies):
                if button.move.token == choice:
                    return card, button.move
        return None, self.display.scene.find(self.display.viewer, choice) if choice else None

    def refill(self, sent: QueryDict, refusal: Refusal | None) -> None:
        if refusal and not sent.get("body", "").strip() and self.leave_blocked():
            return
        if self.move:
            self.form = MoveForm(self.move, sent, refusal, prefix="attached")

    def prefill(self, asked: QueryDict) -> None:
        """With the answers that a link gives, such as the skill that was tapped on a sheet."""
        if self.move and any(name.startswith(PREFIX) for name in asked):
            sent = QueryDict(mutable=True)
            for name, answer in fields.prefilled(self.move.offer.fields).items():
                sent.setlist(PREFIX + name, asked.getlist(PREFIX + name, answer))
            self.refill(sent, None)

    @property
    def choice(self) -> str:
        if self.move:
            return self.move.token
        return str(self.card.row.number) if self.card else ""

    @property
    def ruled_on(self) -> list[Card]:
        """The tests on the form for all that awaits the GM, if that is chosen."""
        matters = self._all.matters if self._all and self.move is self._all else ()
        cards = {card.row.number: card for card in self.display.cards} if matters else {}
        return [cards[each.row.number] for each in matters]

    @property
    def about(self) -> str:
        """Whom a move from the side is for, since the box would not otherwise say."""
        offer = self.move.offer if self.move and not self.card else None
        if offer is None or offer.about in (None, offer.by):
            return ""
        return self.display.scene.table.name(offer.about or 0)

    @property
    def prompt(self) -> str:
        if self.move:
            return self.move.offer.prose or "Anything to say with it?"
        return "What happens next?" if self._in_scene else "Your reply"

    @property
    def _in_scene(self) -> bool:
        return bool(self.display.scene.thread.kind == Thread.Kind.SCENE)

    @cached_property
    def instead(self) -> Buttons | None:
        """The chosen test's other moves."""
        if self.card is None:
            return None
        buttons = self._buttons(self.card)
        own, proxies = (
            [button for button in some if button.move.token != self.choice]
            for some in (buttons.own, buttons.proxies)
        )
        return Buttons(own, proxies, buttons.id)

    @cached_property
    def again(self) -> Button | None:
        """Beside the send button, but not under another move, whose form it would drop."""
        if self.card or not self._in_scene or (self.move and self.move.offer.key != CALL):
            return None
        starts = self.display.post_buttons.usual
        return next((each for each in starts if each.move.offer.key == AGAIN), None)

    def _is_help(self, button: Button) -> bool:
        """If its label says for whom, it tells an ally more than the test's title does."""
        offer = button.move.offer
        return offer.key == HELP and offer.label.startswith("Help ") and not self.display.viewer.gm

    def _help(self, card: Card) -> Button | None:
        return next(filter(self._is_help, card.buttons.usual[:1]), None)

    def _of_test(self, card: Card) -> Tab:
        lead = self._lead(card)
        if card is self.card and self.move:
            lead = self.display.button(self.move)
        # A GM has the same step to take in many tests, and must tell them apart.
        short = lead and len(lead.move.offer.label) <= SHORT and not self.display.viewer.gm
        others = (self._lead(each) for each in self._cards if each is not card)
        alike = lead and any(other and other.label == lead.label for other in others)
        label = lead.tab_label if lead and short and not alike else card.title
        step = lead or self._help(card)
        if label == card.title and step and self._is_help(step):
            others = (self._help(each) for each in self._cards if each is not card)
            alike = any(other and other.label == step.label for other in others)
            label = f"Help {card.title}" if alike else step.tab_label
        return Tab(str(card.row.number), label, card.mine, card is self.card)

    def _of_button(self, button: Button) -> Tab:
        token = button.move.token
        label = button.label if button.move.proxy else button.tab_label
        return Tab(token, label, False, token == self.choice, button.move.offer.blocked)

    @cached_property
    def _sorted(self) -> tuple[list[Tab], list[Tab], list[Tab]]:
        """Those before "Just write", those after it, and those under "More"."""
        before, after, more = list[Tab](), list[Tab](), list[Tab]()
        together = {each.row.number for each in self._all.matters} if self._all else set()
        if self._all:
            before.append(Tab(rulings.TOKEN, self._all.offer.label, True, self.move is self._all))
        for card in self._cards:
            own_tab = (card.mine or card.buttons.lead) and card.row.number not in together
            (before if own_tab else more).append(self._of_test(card))
        if self._in_scene:
            starts, status = self.display.post_buttons, self.display.status_buttons
            before += [self._of_button(button) for button in status.own if button.leads]
            taken = {each.id for card in self._cards for each in self._forgone(card)}
            usual = [self._of_button(each) for each in starts.usual if each.id not in taken]
            if usual and len(before) <= ROOM:
                usual[0].spare = bool(before) and not usual[0].current
                after = usual[:1]
                usual = usual if usual[0].spare else usual[1:]
            others = [button for button in status.usual if not button.leads]
            more[:0] = [*usual, *map(self._of_button, others)]
            more += [self._of_button(button) for button in starts.tucked]
            more += [self._of_button(button) for button in status.tucked if _is_missed(button)]
        if self.choice and not any(tab.current for tab in (*before, *after)):
            picked = next((tab for tab in more if tab.current), None)
            if picked is None and self.move:
                picked = self._of_button(self.display.button(self.move))
            after += [picked] if picked else []
        return before, after, [tab for tab in more if not tab.current]

    @property
    def shown(self) -> list[Tab]:
        before, after, _ = self._sorted
        write = Tab("", "Answer" if self.asks else "Just write", bool(self.asks), not self.choice)
        return sorted([*before, write, *after], key=lambda tab: not tab.awaited)

    @property
    def more(self) -> list[Tab]:
        return self._sorted[2]

    @property
    def for_players(self) -> list[Tab]:
        proxies = self.display.post_buttons.proxies if self._in_scene else []
        return [self._of_button(button) for button in proxies]


def asked_for(display: SceneDisplay, asked: QueryDict) -> Tabs:
    """As an address chooses. A link to a move that has gone chooses nothing."""
    choice = asked.get("move", asked.get("card"))
    tabs = Tabs(display, choice)
    if "keep" not in asked:  # which a page asks for while someone is writing
        if tabs.leave_blocked():
            return tabs
        spent = tabs.card and tabs.move and tabs.move.offer.blocked
        if choice and (spent or not tabs.choice):
            return Tabs(display, None)
        # A notice of one's turn leads first to any roll that has been called since.
        if choice and "move" not in asked and tabs.is_at_own_turn and tabs.steps_awaited():
            return Tabs(display, None)
    tabs.prefill(asked)
    return tabs
