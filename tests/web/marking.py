"""A campaign in which every name, label, title and note that a person can type holds markup."""

from allauth.account.models import EmailAddress

from games import fields
from games.custom.design import Kind
from games.custom.sheet_form import name_of
from games.torchbearer.conditions import HARDSHIPS
from games.torchbearer.conflict.actions import Action
from pbp import audience, state, sweep
from pbp.accounts.models import SignupLink, User
from pbp.actions.campaigns import configuring as campaigns
from pbp.actions.campaigns import parties
from pbp.actions.characters import library, npcs, standing
from pbp.actions.characters import sheets as characters
from pbp.actions.play import moves as play
from pbp.actions.posts import drafts, editing, images, removing, reports
from pbp.actions.rolls import revealing as rolls
from pbp.actions.seats import invitations, joining
from pbp.actions.threads import starting as threads
from pbp.actions.threads.arranging import arrange_thread
from pbp.actions.turns import asking as turns
from pbp.campaigns.models import Campaign, Seat
from pbp.ledger import Submission
from pbp.threads.models import PAGE
from tests.games.custom.designs import design, field
from tests.table import Person
from tests.web import features
from tests.web.pictures import png

HERO, ALLY, FOE = 1, 2, 3


class Marked:
    """Each mark is an element, such as `<x-title>`, after both kinds of quote."""

    def __init__(self, table, load_dice):
        self.table, self.load_dice, self.names = table, load_dice, set()
        self.gm, self.player = table.gm, table.player1
        self.name_people()
        self.name_places()
        if table.campaign.game == "custom":
            self.design_the_sheet()
        self.fill_sheets()
        self.write()
        self.moderate()
        self.muster()
        if table.campaign.game == "dare":  # these are the same in every game
            features.run("mark", self)
        getattr(self, f"play_{table.campaign.game}")()
        question = self.gm.write("Which way?", name=self.mark("voice"))
        turns.ask(self.gm.by, question, [self.player.seat.number], 24)
        assert sweep.once() == []

    def mark(self, name):
        self.names.add(name)
        return f"\"'><x-{name}>"

    def name_people(self):
        """Sign-up refuses such names, but an import or the host's shell does not."""
        self.host, self.hopeful = Person(self.table, "host"), Person(self.table, "hopeful")
        User.objects.filter(pk=self.host.user.pk).update(is_staff=True, is_superuser=True)
        for person in (self.gm, self.player, self.table.player2, self.hopeful):
            person.user.username = self.mark(person.name)
            person.user.save()
            Seat.objects.filter(user=person.user).update(name=person.user.username)
        self.address = EmailAddress.objects.create(
            user=self.player.user, email=self.mark("address")
        )
        SignupLink.objects.create(note=self.mark("signup-note"))

    def name_places(self):
        gm, table, mark = self.gm, self.table, self.mark
        details = {"name": mark("campaign"), "pitch": mark("pitch"), "recruiting": True}
        campaigns.configure(gm.by, details)
        arrange_thread(gm.by, table.thread(1), mark("scene"), "scene")
        arrange_thread(gm.by, table.thread(2), mark("talk"), "talk")
        private = audience.of([self.player.seat.number])
        threads.start_thread(gm.by, mark("private"), "scene", who=private)
        gm.send("gm/threads/1/notes/", {"body": mark("pinned-notes")})
        invitations.invite(gm.by, "reader", 1)

    def design_the_sheet(self):
        mark = self.mark

        def hinted(kind, name, **details):
            return field(kind, mark(name), hint=mark(f"{name}-hint"), **details)

        columns = [
            field("text", mark("column")),
            field("number", mark("column-number"), roll="1d6", hidden=True),
            field("roll", mark("column-roll")),
        ]
        section = [
            hinted("number", "number", roll="1d6"),
            hinted("derived", "derived", formula="2"),
            hinted("track", "track", formula="3", refills=True, boost=1),
            hinted("track", "long-track", formula="30", counts="up"),
            hinted("roll", "sheet-roll", roll="2d6"),
            hinted("text", "text", hidden=True),
            hinted("formatted", "formatted"),
            hinted("rows", "rows", columns=columns),
        ]
        bands = [{"name": mark("low-band")}, {"name": mark("high-band"), "least": 4}]
        self.design = design(
            sections=[{"name": mark("section"), "fields": section}],
            outcomes=[{"name": mark("outcomes"), "bands": bands}],
            conditions=[{"name": mark("condition"), "hint": mark("meaning"), "modifier": -1}],
            mechanics={"initiative": "1d6"},
        )
        Campaign.objects.filter(slug=self.table.slug).update(rules=state.stored(self.design))

    def designed_values(self):
        """A designed field is named by its key, so `texts` would give its mark no useful name."""
        of_kind = {each.kind: each for each in self.design.fields.values()}
        title, _, roll = of_kind[Kind.ROWS].columns
        row = {title.key: self.mark("cell"), roll.key: f"1d6 # {self.mark('cell-label')}"}
        texts = {name_of(of_kind[k]): self.mark(f"in-{k}") for k in (Kind.TEXT, Kind.FORMATTED)}
        return texts | {name_of(of_kind[Kind.ROWS]): [row]}

    def texts(self, layout, wanted):
        """A mark for each text field that is wanted."""
        return {
            field.name: self.mark(field.name.replace("_", "-"))
            for field in fields.flatten(layout)
            if isinstance(field, fields.Text) and wanted(field)
        }

    def fill_sheets(self):
        table, game = self.table, self.table.campaign.rulebook
        characters.make_npc(self.gm.by, "Foe", game.quick_npc(3))
        rows = {  # a row's name needs the numbers beside it
            "dare": {},
            "custom": self.designed_values() if game.key == "custom" else {},
            "torchbearer": {"custom_0_value": 2} | {f"weapon_0_{a.lower()}": "+1D" for a in Action},
            "torg": {"skill_0_attribute": "Dexterity", "skill_0_adds": 1, "weapon_0_damage": 9},
        }[game.key]
        for number, name in [(HERO, "hero"), (ALLY, "ally"), (FOE, "foe")]:
            character = table.campaign.characters.get(number=number)
            sheet = game.sheet_type.model_validate(character.sheet)
            layout = game.sheet_fields(sheet, npc=character.npc)
            typed = self.texts(
                layout, lambda f: f.name not in rows and not set(f.name) & set("123456789")
            )
            sheet = game.read_sheet(sheet, fields.read(layout, fields.filled(layout, typed | rows)))
            characters.edit_sheet(self.gm.by, character, self.mark(name), character.sheet, sheet)
        unfinished = self.player.form("step", "characters/new/steps/unfinished/")
        unfinished.send({"f-name": self.mark("unfinished"), "keep": "1"})
        images.upload(self.player.by, png(), portrait_of=self.player.character)

    def write(self):
        gm, player, mark = self.gm, self.player, self.mark
        image = self.table.url(f"i/{images.upload(player.by, png()).key}/")
        text = (
            f"Needle {mark('body')} [quote={mark('quoted')}]Hm[/quote] ![{mark('alt')}]({image}) "
            f"[spoiler={mark('spoiler')}]Run[/spoiler] [private=reader]{mark('secret')}[/private] "
        )
        roll = f"[roll={mark('roll')}]1d6[/roll]"
        post = player.write(text + roll, character=HERO)
        edit = editing.read_edit(gm.viewer, post, f"{text}{roll} {mark('edit')}")
        editing.edit_post(gm.by, post, edit, 0)
        self.reported = self.table.player2.write(mark("reported"))
        sealed = gm.write(f"[gm][roll={mark('sealed-roll')}]1d6[/roll][/gm]").entries.get()
        rolls.reveal_roll(gm.by, sealed)
        play.void(gm.by, sealed, mark("void"))
        removing.hide_post(gm.by, player.write(mark("hidden")), mark("hiding"))
        for _ in range(PAGE + 1):
            gm.write("On to a second page.", thread=2)
        for place, name in [("t/1/reply/", "draft"), ("t/1/move/9.roll.1.0/", "stray")]:
            drafts.save(player.seat, place, drafts.Save(mark(name), 0, "page", 1))

    def moderate(self):
        gm, table, mark = self.gm, self.table, self.mark
        reports.send(self.player.by, self.reported, mark("report"))
        reports.send(table.reader.by, self.reported, mark("host-report"), for_host=True)
        joining.ask_to_join(Submission(table.campaign), self.hopeful.user, mark("request"))
        campaigns.configure(gm.by, {"approves_characters": True})
        game = table.campaign.rulebook
        pregen = game.pregens[0].sheet if game.pregens else game.sheet_type()
        characters.make_character(gm.by, "Scout", pregen)
        characters.make_character(table.player2.by, mark("pending"), pregen)
        gm.write(f"[private=Scout]{mark('old-secret')}[/private]")
        scout = table.campaign.characters.get(name="Scout")
        standing.hand_character(gm.by, scout, table.player2.seat)
        parties.regroup(gm.by, [scout.number], [], None, mark("party"))

    def muster(self):
        """A squad, where the game has them, a retired NPC and an entry in the library."""
        gm, campaign = self.gm, self.table.campaign
        game, rows = campaign.rulebook, campaign.characters
        sheet = game.quick_npc(2)
        made = npcs.add_npcs(gm.by, self.mark("squad"), sheet, 3, squad=game.has_squads)
        self.members = [int(made.result), int(made.result) + 2]
        if game.has_squads:  # the last is cut
            npcs.resize_squad(gm.by, rows.get(number=self.members[0]), 2)
        gone = npcs.add_npcs(gm.by, self.mark("retired"), sheet).result
        npcs.set_npcs_standing(gm.by, [int(gone)], retired=True)
        library.keep(gm.viewer, rows.get(number=FOE), self.mark("kept"))

    def move(self, person, key, *, faces=(), **values):
        """With a mark in each text field that takes free text and is given no value."""
        find = {name: values.pop(name) for name in ("about", "actor") if name in values}
        layout = person.find(key, **find).offer.fields
        skip = {*values, "related", "their_related"}  # which take only the names of skills
        typed = self.texts(layout, lambda field: not (field.suggestions or field.name in skip))
        self.load_dice(*faces)
        person.move(key, text=self.mark("narration"), **find, **typed, **values)

    def play_dare(self):
        self.move(self.gm, "trophy", about=HERO)
        self.move(self.gm, "call")

    def play_torchbearer(self):
        gm, player = self.gm, self.player
        custom, trait = self.mark("custom-0"), self.mark("trait-0")
        gm.move("loot", thing_0=self.mark("loot"), thing_0_value=1, thing_1=self.mark("left"))
        player.move("pick-up", thing=gm.state().party.pile[0].key)
        gm.move("town")
        self.move(player, "lifestyle")
        gm.move("adventure", waive=True)
        self.move(gm, "light", kind="torch")
        self.move(gm, "call", who=HERO, skill=custom, ob=9)
        self.move(self.table.player2, "help")
        self.move(player, "roll", trait=f"for:{trait}", own_successes=1, faces=[1] * 6)
        self.move(player, "stand")
        self.move(gm, "twist", skill=custom, ob=9)
        self.move(self.table.player2, "help")
        self.move(player, "roll", own_successes=1, faces=[1] * 6)
        ally = self.table.player2.character
        self.move(self.table.player2, "cast", when="open", own_successes=1)
        doomed = gm.state().sheet(ALLY).with_conditions(HARDSHIPS)
        doomed = doomed.but(level=2, benefits={2: self.mark("benefit")})
        characters.edit_sheet(gm.by, ally, ally.name, ally.sheet, doomed)
        for _ in range(4):  # on to the Grind
            gm.move("add-turn")
        self.move(gm, "conflict", foes=[FOE], captain=HERO, disposition=4)

    def play_torg(self):
        gm, player = self.gm, self.player
        self.move(gm, "deal", faces=[156, 155, *[1] * 6])
        steps = {"a_skill": self.mark("skill-0"), "a_difficulty": 9}
        self.move(gm, "task", villains=FOE, faces=[1], **steps)
        gm.move("end_rounds")  # its track stays on the table
        self.move(player, "play_subplot")
        self.move(gm, "grant")
        self.move(player, "play_subplot")
        self.move(gm, "award", about=HERO)
        for _ in range(3):  # one more than a hand holds
            gm.move("award_card", about=HERO)
            self.move(player, "draw", faces=[1])
        cards = fields.flatten(player.find("trade").offer.fields)
        player.move("trade", cards=[next(f for f in cards if f.name == "cards").options[0].value])
        self.move(gm, "call", who=HERO, skill=self.mark("skill-0"), difficulty=30)
        self.move(player, "roll", faces=[2])
        self.move(player, "stand")
        self.move(gm, "twist", skill="find")
        self.move(gm, "call", who=HERO, skill="unarmed combat", target=FOE)
        squad = f"squad:{self.mark('squad')}"
        self.move(gm, "call", who=squad, target=HERO, value=30, damage=15, faces=[11, 11])
        self.move(gm, "call", who=squad, target="heroes", forced=True, faces=[2, 2])
        self.move(gm, "damage", about=ALLY, shock=1)

    def play_custom(self):
        gm, player, mark = self.gm, self.player, self.mark
        condition, track = self.design.conditions[0].key, self.design.named(mark("track")).key
        untyped = {"notation": "", "name": ""}
        entrants = {"npcs": [FOE, self.members[0]], "names": mark("entrant")}
        self.move(gm, "start_order", first="others", **entrants)
        self.move(gm, "call", who=HERO, skill=mark("number"), **untyped)
        self.move(self.table.player2, "help")
        self.move(player, "roll", modifier=1, faces=[1], **{f"spend_{track}": 1})
        self.move(gm, "rule", condition=condition, track=track)
        self.move(player, "test", skill=f"{mark('cell')}: {mark('column-roll')}", faces=[6])
        self.move(gm, "call", who=HERO, notation="1d6", name=mark("typed-roll"))
        self.move(self.table.player2, "help")
