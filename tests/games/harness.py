"""Plays a game's pure rules as the site does, with chosen or seeded dice and no database."""

import random
import re
from dataclasses import replace

from games import dice, fields, moves
from games.core import Character, Onlooker, Rolled, Table
from games.refusal import Refusal

BEFORE_TYPED = (": ", "(was ", "s for ", "+ ", "− ")


class LoadedDice:
    """One submission's dice: the given faces, or seeded ones."""

    def __init__(self, entry, faces=(), rng=None):
        self.entry, self.faces, self.rng = entry, list(faces), rng
        self.rolls, self.secrets, self.workings = [], set(), []

    def roll(self, notation, *, label, working="", lenders=(), continues=None, secret=None):
        earlier = list(continues.faces) if continues else []
        assert not continues or notation.startswith(continues.notation + " ")

        def draw(sides):
            if earlier:
                return earlier.pop(0)
            return self.rng.randint(1, sides) if self.rng else self.faces.pop(0)

        try:
            scored = dice.score(dice.parse(notation), draw)
        except Refusal as refusal:
            raise AssertionError(f"the game rolled {notation!r}: {refusal}") from refusal
        assert scored.notation == notation, "games roll canonical notation"
        self.secrets.add(secret)
        assert len(self.secrets) == 1, "one entry has one audience"
        rolled = Rolled(
            entry=self.entry,
            index=len(self.rolls),
            notation=notation,
            faces=tuple(die.face for die in scored.dice),
            result=scored.result,
        )
        self.rolls.append(rolled)
        self.workings.append(working)
        return rolled


def random_answers(layout, rng):
    answers = fields.prefilled(layout)
    for field in fields.flatten(layout):
        legal = [option.value for option in getattr(field, "options", ()) if not option.blocked]
        if isinstance(field, fields.Text):
            if field.suggestions and (field.required or rng.random() < 0.3):
                answers[field.name] = [rng.choice(list(field.suggestions))]
            elif field.required:
                answers[field.name] = ["words"]
        elif isinstance(field, fields.Number):
            if rng.random() < 0.3 or (field.required and field.initial is None):
                near = max(field.low, min(field.high, rng.randint(-2, 8)))
                answers[field.name] = [str(near)]
        elif isinstance(field, fields.Flag):
            answers[field.name] = ["on"] if not field.blocked and rng.random() < 0.3 else []
        elif isinstance(field, fields.Choices):
            answers[field.name] = [value for value in legal if rng.random() < 0.3]
        elif legal and rng.random() < 0.6:
            answers[field.name] = [rng.choice(legal)]
    return answers


def whole(phrases):
    """Matches any of them as whole words: "Rat" is not in "Rat-wise" or a seated "Rat King"."""
    either = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    return rf"(?<![\w-])(?:{either})(?![\w-])" if phrases else "(?!)"


def check_about(line, cast, typed):
    """A line is about exactly those whose names it holds, outside the words that people typed."""
    names = {who.name for who in cast.values()}
    name = whole(names)
    prose = {words for words in typed - names if re.search(name, words)}
    # One pass, so that typed words which are only part of a longer name do not hide it.
    found = [m for m in re.finditer(whole(names | prose), line.text) if m[0] in names]
    # Where typed words go, a name typed by itself cannot be told from one that the rules gave.
    sure = {
        m[0] for m in found if not (m[0] in typed and line.text[: m.start()].endswith(BEFORE_TYPED))
    }
    about = {cast[who].name for who in line.about}
    assert sure <= about <= {m[0] for m in found}, f"{line.text!r} is about {sorted(about)}"


def check_results(procedure, table):
    """Everyone is told of the same rolls, and nothing that is over still waits."""
    told = [procedure.results(table, Onlooker(gm)) for gm in (False, True)]
    for public, private in zip(*told, strict=True):
        assert (public.decided, public.entries) == (private.decided, private.entries)
        assert public.decided or (public.outcome and not procedure.done)
        assert {entry for entry, _ in public.dice} <= set(public.entries)
        assert not set(public.entries) & set(table.voided) or not public.outcome


class Bench:
    """A table that remembers what was said and rolled, and goes through JSON after each move."""

    stepwise = False

    def __init__(self, game, **settings):
        self.game = game
        self.table = Table(
            game.settings_type(**settings), game.shared_type(), game.party_type(), {}
        )
        self.lines, self.entries, self.voided, self.unsealed = [], [], [], []
        self.finished, self.typed = {}, set()
        self.recording = None  # see replay.py
        self.homes = {}  # by an offer's id: the offer, and the procedure that made it

    def seat(self, name, sheet, **details):
        number = len(self.table.characters) + 1
        character = Character(number, name, sheet, **details)
        self.table = replace(self.table, characters={**self.table.characters, number: character})
        return number

    def offers(self):
        """The newest procedure's first, then the table's."""
        found = []
        for procedure in reversed(self.table.procedures.values()):
            found += self.offers_of(procedure)
        return [*found, *self.game.offers(self.table)]

    def offers_of(self, procedure):
        """Take a procedure's offers from here, and a recording knows where each was made."""
        offers = list(procedure.offers(self.table))
        self.homes |= {id(offer): (offer, procedure.id) for offer in offers}
        return offers

    def offer(self, by, key, about=None):
        for offer in self.offers():
            if (offer.by, offer.key) == (by, key) and about in (None, offer.about):
                return offer
        raise Refusal(f"{key} is not offered")

    def move(self, by, key, /, *, about=None, faces=(), narrated=True, **values):
        offer = self.offer(by, key, about)
        loaded = LoadedDice(len(self.entries), faces)
        self.play(offer, fields.filled(offer.fields, values), loaded, narrated)
        assert not loaded.faces, "not every face was drawn"

    def preview(self, by, key, /, *, about=None, **values):
        offer = self.offer(by, key, about)
        return offer.preview(fields.read(offer.fields, fields.filled(offer.fields, values)))

    def play(self, offer, answers, loaded, narrated=True):
        _, home = self.homes.get(id(offer), (offer, None))
        self._play(offer, answers, loaded, narrated)
        made = {"key": offer.key, "by": offer.by, "about": offer.about, "narrated": narrated}
        self._note("move", loaded, procedure=home, answers=answers, **made)

    def _note(self, kind, loaded=None, **details):
        if loaded and loaded.rolls:
            details |= {"entry": loaded.entry, "rolls": tuple(loaded.rolls)}
        if self.recording:
            self.recording.note(kind, **details)

    def _play(self, offer, answers, loaded, narrated=True):
        if not self.stepwise:
            answers = fields.returned(offer.fields, answers)
        try:
            table = moves.play(offer, answers, loaded, narrated=narrated)
        except Refusal:
            assert not loaded.rolls, "a refusal came after the dice"
            raise
        assert offer.rolls or not loaded.rolls, f"{offer.key} rolled without saying that it may"
        if loaded.rolls:
            self.entries.append(loaded)
        for field in fields.flatten(offer.fields):
            if isinstance(field, fields.Text):  # kept, since later lines repeat stakes and the like
                self.typed.add(field.read(answers.get(field.name, ())))
        self.keep(table)

    def random_move(self, rng: random.Random, weight=lambda offer: 5 if offer.waiting else 1):
        """Try one unblocked offer with random answers. Gives the offer, or None if refused."""
        legal = [offer for offer in self.offers() if not offer.blocked]
        offer = rng.choices(legal, [weight(offer) for offer in legal])[0]
        try:
            self.play(
                offer, random_answers(offer.fields, rng), LoadedDice(len(self.entries), rng=rng)
            )
        except Refusal:
            return None
        return offer

    def lapse(self):
        procedure = self.procedure
        self.keep(moves.settle(procedure.lapse(self.table)))
        self._note("lapse", procedure=procedure.id, key=procedure.stage())

    def void(self, entry):
        table = replace(self.table, procedures={**self.finished, **self.table.procedures})
        self.keep(moves.settle(self.game.void(table, entry).voiding(entry)))
        self._note("void", entry=entry)

    def close_session(self, **values):
        offer = self.game.closing(self.table)
        self.close_with(fields.filled(offer.fields, values), LoadedDice(len(self.entries)))

    def close_with(self, answers, loaded):
        self._play(self.game.closing(self.table), answers, loaded)
        self.table = replace(self.table, session=self.table.session + 1)
        self._note("close", loaded, answers=answers)

    def stored(self, value):
        return type(value).model_validate_json(value.model_dump_json(warnings="error"))

    def keep(self, table):
        stored, self.homes = self.stored, {}
        for line in table.lines:
            check_about(line, table.characters, self.typed)
        self.lines += table.lines
        self.voided += table.voided
        self.unsealed += table.unsealed
        procedures = {n: stored(procedure) for n, procedure in sorted(table.procedures.items())}
        for procedure in procedures.values():
            check_results(procedure, table)
        self.finished |= {n: procedure for n, procedure in procedures.items() if procedure.done}
        self.table = Table(
            stored(table.settings),
            stored(table.shared),
            stored(table.party),
            {n: replace(who, sheet=stored(who.sheet)) for n, who in table.characters.items()},
            {n: procedure for n, procedure in procedures.items() if not procedure.done},
            table.session,
            table.next_id,
        )
        for procedure in self.table.procedures.values():
            offers = list(procedure.offers(self.table))
            assert any(o.waiting and not o.blocked for o in offers), f"nobody can move {procedure}"
            assert len({(o.by, o.key, o.about) for o in offers}) == len(offers)

    @property
    def procedure(self):
        """The newest open one."""
        return self.table.procedures[max(self.table.procedures)]

    def card(self, *characters, gm=False):
        return self.procedure.card(self.table, Onlooker(gm, frozenset(characters)))

    def told(self, number=None, *, gm=False):
        """A procedure's lines in the story, by default the newest's."""
        every = {**self.finished, **self.table.procedures}
        table = replace(self.table, procedures=every)
        results = every[number or max(every)].results(table, Onlooker(gm))
        return [f"{each.tried} — {each.outcome}" for each in results if each.outcome]

    def sheet(self, character):
        return self.table.sheet(character)

    def said(self):
        """All that the whole table has been told."""
        return "\n".join(line.text for line in self.lines if line.secret is None)
