"""The whole custom game, played at random from each starting point while its design changes."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest

from games import designing, fields, moves, references, survey
from games.core import Onlooker
from games.custom import GAME, bands, design_file, initiative, rolling, telling, turns
from games.custom.design import Kind
from games.custom.sheet import Sheet, numbers, start_of
from games.custom.sheet_form import name_of
from games.custom.starting_points import STARTS
from games.refusal import Refusal
from games.roster import Roster
from tests.games.custom import twins
from tests.games.custom.designs import bench, design, field
from tests.games.harness import LoadedDice, random_answers

STEPS = 56
BEN, OGRE = 2, 4  # Ben is the one from whom secrets are kept
HIDDEN = (
    field("number", "Omen", hidden=True, initial=2, roll="2d6+{Omen}"),
    field("derived", "Dread", formula="{Omen} + 1", roll="{Dread}d6kh1"),
    field("track", "Guilt", formula="{Dread} + 1", refills=True, boost=1),
    field("track", "Grit", formula="3", counts="up", boost=1),
    field("roll", "Pray", roll="1d20 under({Omen} * 4)"),
    field(
        "rows",
        "Charms",
        columns=[
            field("text", "Charm"),
            field("number", "Power", hidden=True, roll="1d6+{Power}"),
            field("text", "Price", hidden=True),
        ],
    ),
)
INITIATIVE = {"highest": "{Prowl}d6kh1", "2d6": "2d6+{Omen}", "none": "{Dread}d6"}
WEIGHTS = {"call": 6, "test": 3, "start_order": 8, "end_order": 0.2, "give_condition": 0.3}


class Dice(LoadedDice):
    def __init__(self, entry, seed):
        super().__init__(entry)
        self.seed, self.labels = seed, []

    def roll(self, notation, *, label, **details):
        self.rng = random.Random(f"{self.seed} {label}")  # however many dice came before
        self.labels.append(label)
        return super().roll(notation, label=label, **details)


def with_secrets(start):
    mechanics = dict(STARTS[start].plain.get("mechanics", {}))
    mechanics |= {"initiative": INITIATIVE[start]} if start in INITIATIVE else {}
    return design(*HIDDEN, start=start, mechanics=mechanics)


class Play:
    def __init__(self, start, seed):
        self.rng, self.done = random.Random(f"{start} {seed}"), Counter()
        made = with_secrets(start)
        self.bench, self.kinds, self.typed, self.surveyed = bench(made), {}, {}, None
        charms = made.named("Charms")
        row = dict(zip((each.key for each in charms.columns), ("Bone", 2, "A year"), strict=True))
        sheet = self.game.new_sheet(Sheet(rows={charms.key: (row,)}))
        for name in ("Ada", "Ben", "Cal"):
            self.bench.seat(name, sheet)
        self.bench.seat("Ogre", sheet, npc=True)
        self.bench.seat("Imp", self.game.quick_npc(1), npc=True)
        self.check()

    @property
    def game(self):
        return self.bench.game

    @property
    def table(self):
        """With a roster, as on the site, so that what is worked out of a sheet is kept."""
        table = self.bench.table
        if not isinstance(table.characters, Roster):
            everyone = SimpleNamespace(ids=list(table.characters), in_play={})
            table = self.bench.table = replace(table, characters=Roster(table.characters, everyone))
        return table

    def run(self, steps, focus=""):
        self.weights = WEIGHTS | dict.fromkeys(focus.split(), 200)
        deck = [self.move] * 20 + [self.redesign] * 3 + [self.lapse, self.void] * 2
        deck += [self.close, self.edit_sheet, self.come_or_go]
        hand = []
        while steps:
            hand = hand or self.rng.sample(deck, len(deck))
            step = hand.pop()
            with suppress(Refusal):
                self.done[step() or step.__name__] += 1
                steps -= 1
                self.check()

    def both(self, change):
        """Change the table and its twin, with the same dice. Ben must hear the same."""
        before, seed = self.table, self.rng.random()
        dice, other_dice = (Dice(len(self.bench.entries), seed) for _ in range(2))
        try:
            after = change(before, dice, False)
        except Refusal:
            assert not dice.rolls, "a refusal came after the dice"
            raise
        with suppress(Refusal):  # such as a hidden track that has too little to spend
            other = change(twins.twin(before, BEN), other_dice, True)
            twins.check(twins.told(after, dice, BEN), twins.told(other, other_dice, BEN))
        for who in before.characters:
            was, now = before.sheet(who), after.sheet(who)
            assert now.but(tracks=was.tracks, conditions=was.conditions) == was, "a value is lost"
            for key, most in numbers(after.settings, now).most.items():
                if now.tracks.get(key) != was.tracks.get(key):
                    sign = -1 if after.settings.fields[key].counts == "up" else 1
                    assert 0 <= sign * now.tracks.get(key, 0) <= most, "a track is out of range"
        self.bench.entries += [dice] if dice.rolls else []
        self.bench.keep(after)

    def offers(self, table):
        found = [(n, o) for n, each in table.procedures.items() for o in each.offers(table)]
        found += [(0, offer) for offer in self.game.offers(table)]
        return {(n, o.key, o.by, o.about): o for n, o in found if not o.blocked}

    def weight(self, offer):
        key = "end_order" if offer.key.startswith("end_order") else offer.key
        return self.weights.get(key, 8 if offer.waiting else 0.6)

    def move(self):
        rng, offers = self.rng, self.offers(self.table)
        if not offers:
            raise Refusal("There is no sheet.")
        weights = [self.weight(each) for each in offers.values()]
        [token] = rng.choices(list(offers), weights)
        offer = offers[token]
        answers = random_answers(offer.fields, rng)
        if "npcs" in answers and rng.random() < 0.5:
            answers["npcs"] = [str(OGRE)]
        if "names" in answers and rng.random() < 0.4:
            answers["names"] = [f"Guard {rng.randrange(99)}"]
        if "hidden" in answers and rng.random() < 0.4:
            answers |= {"hidden": ["on"], "target": [str(rng.randint(1, 12))]}
        self.check_odds(twins.preview(offer, answers), len(answers.get("who", ())))

        def play(table, dice, other):
            same = self.offers(table).get(token) if other else offer
            assert same, "a leak"
            if other and offer.by == BEN:
                twins.check([twins.preview(same, answers)], [twins.preview(offer, answers)])
            given = twins.other_answers(answers) if other else answers
            return moves.play(same, fields.returned(same.fields, given), dice, narrated=True)

        self.both(play)
        return offer.key

    def lapse(self):
        due = [n for n, each in self.table.procedures.items() if each.default(self.table)]
        number = self.pick(due)
        self.both(lambda table, *_: moves.settle(table.procedures[number].lapse(table)))

    def void(self):
        bench = self.bench
        entry = self.pick([n for n in range(len(bench.entries)) if n not in bench.voided][-3:])

        def void(table, *_):
            table = replace(table, procedures=bench.finished | table.procedures)
            return moves.settle(self.game.void(table, entry).voiding(entry))

        self.both(void)

    def close(self):
        def close(table, dice, other):
            closed = moves.play(self.game.closing(table), {}, dice)
            return replace(closed, session=table.session + 1)

        self.both(close)
        design = self.table.settings
        for who in self.table.players:
            worked = numbers(design, who.sheet)
            for track in (each for each in design.fields.values() if each.refills):
                assert worked.values[track.key] == start_of(track, worked.most[track.key])

    def come_or_go(self):
        who = self.pick(self.table.characters.values())
        away, here = self.rng.random() < 0.5 and not who.npc, self.rng.random() < 0.8
        changed = {who.id: replace(who, away=away, present=here)}
        self.bench.keep(
            moves.settle(replace(self.table, characters=dict(self.table.characters) | changed))
        )

    def edit_sheet(self):
        who, kinds = self.pick(self.table.characters.values()), (Kind.NUMBER, Kind.TEXT)
        edited = self.pick(f for f in self.table.settings.fields.values() if f.kind in kinds)
        value = self.rng.randint(-1, 5)
        layout = self.game.sheet_fields(who.sheet, npc=who.npc)
        values = fields.read(layout, fields.filled(layout, {name_of(edited): value}))
        sheet = self.game.read_sheet(who.sheet, values)
        self.typed[who.id, edited.key] = str(value)
        assert (sheet.rows, sheet.tracks) == (who.sheet.rows, who.sheet.tracks), "a value is lost"
        self.bench.keep(moves.settle(self.table.with_sheet(who.id, sheet)))

    def redesign(self):
        rng, designer, made = self.rng, self.game.designer, self.table.settings
        way = rng.choice(["remove", "remove", "restore", "restore", "rename", "hide", "load"])
        if way == "load":
            other = with_secrets(rng.choice(list(STARTS)))
            changed = designer.loaded(design_file.write(other).encode())
        else:
            parts = [
                ("field", f, f.key not in made.fields) for s in made.sections for f in s.fields
            ]
            parts += [("field", c, c.removed) for f in made.fields.values() for c in f.columns]
            if way != "hide":
                parts += [("section", each, each.removed) for each in made.sections]
                parts += [("condition", each, each.removed) for each in made.conditions]
            kind, part, _ = self.pick(each for each in parts if each[2] == (way == "restore"))
            verb = way if way in ("remove", "restore") else "edit"
            edit = designer.edit(f"{verb}-{kind}-{part.key}")
            answers = fields.prefilled(edit.fields)
            if way == "rename":
                answers["name"] = [f"Name {rng.randrange(999)}"]
            elif way == "hide":
                answers["hidden"] = [] if part.hidden else ["on"]
            changed = designing.attempt(edit, fields.returned(edit.fields, answers))
        self.bench.game = GAME.under(changed.settings.model_dump(mode="json"))
        self.bench.keep(moves.settle(self.table.with_settings(changed.settings)))

    def pick(self, some):
        if not (some := list(some)):
            raise Refusal("There is none.")
        return self.rng.choice(some)

    def check(self):
        """The bench has checked that someone can move in each procedure."""
        game, table = self.game, self.table
        assert moves.settle(table) == table
        survey.party(game, table)
        survey.scene(game, table, Onlooker(gm=True))
        known = references.Known(
            table.characters, {e.entry: len(e.rolls) for e in self.bench.entries}
        )
        for each in (table.party, *table.procedures.values()):
            references.check(type(each), each.model_dump(mode="json"), known)
        other = twins.twin(table, BEN)
        twins.check(twins.shown(game, table, BEN), twins.shown(game, other, BEN))
        self.check_turns_come_to_rest()
        if (sheets := (table.settings, table.characters)) != self.surveyed:
            self.surveyed = sheets
            survey.sheets(game, table)
            twins.check(twins.sheets(game, table, BEN), twins.sheets(game, other, BEN))
            self.check_values_are_kept()

    def check_turns_come_to_rest(self):
        table, running = self.table, turns.current(self.table)
        last = running and running.order.round + 1
        while running and running.default(table):
            table = moves.settle(running.lapse(table))
            running = turns.current(table)
            assert running.order.round <= last, "the rounds run on by themselves"

    def check_values_are_kept(self):
        made = self.table.settings
        kinds = {each.key: each.kind for each in made.every_field()}
        assert self.kinds.items() <= kinds.items(), "a value is lost"
        self.kinds = kinds
        for who in self.table.characters.values():
            layout = self.game.sheet_fields(who.sheet, npc=who.npc)
            answers = fields.prefilled(layout)
            assert self.game.read_sheet(who.sheet, fields.read(layout, answers)) == who.sheet
            for (owner, key), value in self.typed.items():
                if owner == who.id and key in made.fields:
                    assert answers[name_of(made.fields[key])] == [value], "a value is lost"

    def check_odds(self, preview, rollers):
        if chances := [chance for _, chance in getattr(preview, "odds", ())]:
            assert min(chances) >= 0
            if rollers > 1:  # each one's worst outcome is left out
                assert sum(chances) <= rollers + 1e-9, "the odds are wrong"
            else:
                assert sum(chances) == pytest.approx(1), "the odds are wrong"
                self.done["odds"] += 1


@pytest.mark.parametrize("start", STARTS)
def test_random_play_keeps_every_promise(start):
    play = Play(start, seed=1)
    play.run(STEPS)
    assert play.done.keys() >= {"start_order", "redesign", "close", "edit_sheet", "odds"}
    assert len(play.bench.entries) > 2


FAULTS = [  # each with the moves that soon meet it
    (initiative, "_bare", lambda filled: filled.notation, "start_order roll_order", "a leak"),
    (telling, "_sees_dice", lambda test, onlooker: bool(test.throw), "test", "a leak"),
    (turns, "_goes_on", lambda table, order: order.round < 9, "start_order", "by themselves"),
    (rolling, "roll", lambda table, test, *_: table.with_sheet(test.who, Sheet()), "test", "lost"),
    (bands, "odds", lambda outcomes, filled: [0.3] * len(outcomes.bands), "test", "odds are wrong"),
]


@pytest.mark.parametrize(("module", "name", "fault", "focus", "found"), FAULTS)
def test_random_play_finds_a_planted_fault(monkeypatch, module, name, fault, focus, found):
    monkeypatch.setattr(module, name, fault)
    play = Play("d20", seed=1)
    with pytest.raises(AssertionError, match=found):
        play.run(10 * STEPS, focus)
