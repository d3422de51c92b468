"""The few types that every game shares. A move takes a Table and gives a new one, or a Refusal."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum
from typing import Any, ClassVar, Generic, Self, TypeVar

from games import roster
from games.fields import Layout, Option, Values
from games.frozen import Frozen as Frozen
from games.frozen import Stored as Stored
from games.lines import Line as Line
from games.lines import Onlooker as Onlooker
from games.lines import Secret as Secret
from games.npc_hooks import NpcHooks
from games.results import Result, Role, waiting_for
from games.rolled import Dice as Dice
from games.rolled import Rolled as Rolled
from games.roster import Character as Character
from games.settings_hooks import SettingsHooks
from games.sheet_hooks import SheetHooks

SheetT = TypeVar("SheetT", bound=Stored)
PartyT = TypeVar("PartyT", bound=Stored)
SharedT = TypeVar("SharedT", bound=Stored)
SettingsT = TypeVar("SettingsT", bound=Stored)


@dataclass(frozen=True, slots=True)
class Table(Generic[SheetT, PartyT, SharedT, SettingsT]):
    """All that the rules know of one party's game, and what the current move has said so far."""

    settings: SettingsT
    shared: SharedT  # the whole campaign's, such as a deck
    party: PartyT
    characters: Mapping[int, Character[SheetT]]  # all of the campaign's, present or not
    procedures: Mapping[int, Procedure] = field(default_factory=dict)
    session: int = 1
    next_id: int = 1  # for the next procedure to open
    lines: tuple[Line, ...] = ()
    voided: tuple[int, ...] = ()
    unsealed: tuple[int, ...] = ()
    private: bool = False  # this scene's thread is not open to everyone

    @property
    def heroes(self) -> list[Character[SheetT]]:
        """All who are not NPCs, wherever they are. Its cost does not grow with the NPCs."""
        return roster.heroes(self.characters)

    @property
    def players(self) -> list[Character[SheetT]]:
        return [who for who in self.heroes if who.present]

    @property
    def company(self) -> list[Character[SheetT]]:
        """The whole party, for whom time passes even in a scene that only some can read."""
        return [who for who in self.heroes if who.present or who.aside]

    @property
    def npcs(self) -> list[Character[SheetT]]:
        return [self.characters[number] for number, _, _ in self.npc_list]

    @property
    def npc_list(self) -> list[roster.Listing]:
        """The id, name and squad of each of `npcs`, which is much quicker to get."""
        return roster.listed(self.characters)

    @property
    def has_npcs(self) -> bool:
        return any(who.present and who.npc for who in self.characters.values())

    def changed_since(self, before: Self) -> list[int]:
        """The characters whom the rules have replaced, perhaps with an equal."""
        return roster.changed(self.characters, before.characters)

    def name(self, character: int) -> str:
        return self.characters[character].name

    def sheet(self, character: int) -> SheetT:
        return self.characters[character].sheet

    def with_sheet(self, character: int, sheet: SheetT) -> Self:
        changed = replace(self.characters[character], sheet=sheet)
        return replace(self, characters=roster.having(self.characters, character, changed))

    def with_party(self, party: PartyT) -> Self:
        return replace(self, party=party)

    def with_shared(self, shared: SharedT) -> Self:
        return replace(self, shared=shared)

    def with_settings(self, settings: SettingsT) -> Self:
        return replace(self, settings=settings)

    def with_procedure(self, procedure: Procedure) -> Self:
        """Open one (made with `id=table.next_id`), or replace the one that has its id."""
        return replace(
            self,
            procedures={**self.procedures, procedure.id: procedure},
            next_id=max(self.next_id, procedure.id + 1),
        )

    def say(
        self,
        text: str,
        secret: Secret | None = None,
        *,
        about: Iterable[int] = (),
        role: Role = Role.NEWS,
    ) -> Self:
        """`about` holds every character whom the text names, so that undo knows who took part."""
        return replace(self, lines=(*self.lines, Line(text, secret, frozenset(about), role)))

    def voiding(self, entry: int) -> Self:
        """Have the log void an entry and its follow-ups. The caller makes the refunds."""
        return replace(self, voided=(*self.voided, entry))

    def unsealing(self, entries: Iterable[int]) -> Self:
        return replace(self, unsealed=(*self.unsealed, *entries))


AnyTable = Table[Any, Any, Any, Any]


@dataclass(frozen=True, slots=True)
class Preview:
    """What a move would do as its form now stands. It must betray no hidden number."""

    lines: Sequence[str] = ()
    odds: Sequence[tuple[str, float]] = ()  # ("to pass", 0.5)


class Place(StrEnum):
    """Where the button stands for an offer that belongs to no procedure."""

    POST = "post"  # attached to a post from the reply box: calling or making a test
    STATUS = "status"  # by the scene's status line, and in the GM's panel
    CHARACTER = "character"  # on the sheet of `about`, and by them in the party panel
    INLINE = "inline"  # wherever the game's own template puts it, by `display.inline`
    SETTINGS = "settings"  # on the campaign's rules page


@dataclass(frozen=True, slots=True)
class Offer:
    """A move that someone may make now. Offers alone drive the buttons, legality and waiting."""

    key: str  # [a-z0-9_-]; with `by` and `about`, unique among its neighbours
    label: str
    run: Callable[[Values, Dice], AnyTable]
    _: KW_ONLY
    by: int | None = None  # the character who acts, or None for the GM
    about: int | None = None
    fields: Layout = ()
    preview: Callable[[Values], Preview] | None = None
    hint: str = ""
    blocked: str = ""  # the rule that forbids it now, shown by the disabled button
    waiting: str = ""  # what a procedure waits for `by` to do ("roll Scout"); shown to everyone
    primary: bool = False  # the obvious next step: its form is shown open
    rolls: bool = False  # it may draw dice
    prose: str = ""  # the prompt for a post that goes with it; none if empty
    private: bool = False  # its form shows a secret, so no GM may see or make it for a player
    place: Place = Place.POST
    rare: bool = False  # seldom wanted, or it takes something back: its button is in a menu
    follows: bool = False  # with nothing awaited of its player, the reply box opens at it
    forgoes: str = ""  # the key of the table's move that this passes up, which is shown first
    calls: bool = False  # a procedure's move that may call more tests, so the limit on them applies


class Procedure(Stored, ABC):
    """A test, conflict, blow or trade in progress: a small state machine, stored in one row."""

    kind: ClassVar[str]  # names its template, `games/<game>/cards/<kind>`
    only_prompts: ClassVar[bool] = False  # it says whose turn it is: any other step comes first
    id: int
    done: bool = False

    @abstractmethod
    def title(self, table: AnyTable) -> str:
        """A few words that the whole table may read."""

    @abstractmethod
    def stage(self) -> str:
        """Names what is being waited for. When it changes, a new deadline starts."""

    @abstractmethod
    def offers(self, table: AnyTable) -> Iterable[Offer]:
        """Who may do what now. Until it is done, at least one unblocked offer is waiting."""

    @abstractmethod
    def card(self, table: AnyTable, onlooker: Onlooker) -> object:
        """All that its template gets, holding nothing that this onlooker may not know."""

    def results(self, table: AnyTable, onlooker: Onlooker) -> Sequence[Result]:
        """Its lines in the story, open or done. Each keeps its place in the list as play goes on.

        Of the other procedures, the table may lack any. Dice that none claims get their own line.
        """
        if self.done:
            return ()
        awaited = [o.by for o in self.offers(table) if o.waiting and not o.blocked]
        names = (table.name(n) if n and not table.characters[n].npc else "the GM" for n in awaited)
        return [Result(self.title(table), waiting_for(names))]

    def default(self, table: AnyTable) -> str:
        """What the deadline does ("no counter"). If empty, the GM is asked to step in."""
        return ""

    def lapse(self, table: AnyTable) -> AnyTable:
        """Apply the default, which never spends or rolls."""
        return table

    def settle(self, table: AnyTable) -> AnyTable:
        """Go on as far as standing orders and absences allow. A second call changes nothing."""
        return table

    def revealed(self) -> int:
        """How many secret choices it has shown so far. No undo may lower this."""
        return 0

    def void(self, table: AnyTable, entry: int) -> AnyTable:
        """Go back to before that entry, refunding what it spent. It may be done by now."""
        return table

    def linked(self) -> frozenset[int]:
        """The other procedures that voiding one of its rolls may change, finished or not."""
        return frozenset()

    def involved(self) -> frozenset[int] | None:
        """The characters whose sheets its rolls may have read, or None if it cannot say."""
        return None


@dataclass(frozen=True, slots=True)
class Pregen(Generic[SheetT]):
    name: str
    blurb: str
    sheet: SheetT


class Game(
    NpcHooks[SheetT, SettingsT],
    SheetHooks[SheetT],
    SettingsHooks,
    ABC,
    Generic[SheetT, PartyT, SharedT, SettingsT],
):
    """All that the site knows of a game. Each stored type can be made with no arguments."""

    key: str  # names its folder of templates, `games/<key>/`
    name: str
    blurb: str
    sheet_type: type[SheetT]
    party_type: type[PartyT]
    shared_type: type[SharedT]
    settings_type: type[SettingsT]
    procedure_types: Sequence[type[Procedure]]
    steps_name_folds: bool = False  # each step says whom it is about, and so can title its fold
    pregens: Sequence[Pregen[SheetT]] = ()
    orders: Sequence[Option] = ()  # standing orders that a player may give a character
    npc_number: str  # what the one number of a quick NPC stands for
    sample_roll: str  # notation that the roll builder starts from
    old_wordings: Mapping[Role, Sequence[str]] = {}  # for `role_by_wording`
    unlogged_changes = ""  # for a refused undo: what changes a sheet without a line in the log
    tallies: Sequence[str] = ()  # counters on a sheet, which an older one gets from `tallied`

    @abstractmethod
    def quick_npc(self, number: int) -> SheetT: ...

    @abstractmethod
    def sheet_fields(self, sheet: SheetT, *, npc: bool) -> Layout:
        """The form that edits a sheet, prefilled from it."""

    @abstractmethod
    def read_sheet(self, sheet: SheetT, values: Values) -> SheetT:
        """The sheet as that form leaves it. An untouched form changes nothing."""

    def read_sheet_under(self, settings: SettingsT, sheet: SheetT, values: Values) -> SheetT:
        """`read_sheet`, for a game whose house rules bear on it."""
        return self.read_sheet(sheet, values)

    @abstractmethod
    def sheet_view(
        self, table: Table[SheetT, PartyT, SharedT, SettingsT], character: int
    ) -> object:
        """What the templates `sheet` and `glance` get. Unless `has_hidden_fields`, all see it."""

    @abstractmethod
    def facts(self, sheet: SheetT) -> Mapping[str, str]:
        """The sheet as labelled values ("Scout": "3"). Its history is how these changed."""

    def table_facts(self, table: Table[SheetT, PartyT, SharedT, SettingsT]) -> Mapping[str, str]:
        """The party's, the shared and the settings' state as labelled values that a GM may see."""
        return {}

    def bearing_on_rolls(
        self, table: Table[SheetT, PartyT, SharedT, SettingsT], character: int
    ) -> object:
        """What beyond the sheets can shape this character's rolls. No undo changes it under one."""
        return table.settings, table.shared, table.party

    def copied(self, sheet: SheetT) -> SheetT:
        """The sheet for a new character made from this one, with nothing that play left on it."""
        return sheet

    def has_in_scene(self, party: PartyT, npc: int) -> bool:
        """Whether this NPC is before that party, for a game that keeps track."""
        return False

    def tallied(self, procedure: Procedure) -> Mapping[tuple[int, str], int]:
        """What a procedure, as it stands, has added to `tallies`: by character and field."""
        return {}

    @abstractmethod
    def offers(self, table: Table[SheetT, PartyT, SharedT, SettingsT]) -> Iterable[Offer]:
        """The moves that belong to no procedure."""

    def scene_offers(self, table: Table[SheetT, PartyT, SharedT, SettingsT]) -> Iterable[Offer]:
        """`offers` for a page, which may leave to `offstage_offers` those on an NPC's sheet."""
        return self.offers(table)

    def offstage_offers(
        self, table: Table[SheetT, PartyT, SharedT, SettingsT], character: int
    ) -> Iterable[Offer]:
        """Those about this character that `scene_offers` left out, all at `Place.CHARACTER`."""
        return ()

    @abstractmethod
    def status(
        self, table: Table[SheetT, PartyT, SharedT, SettingsT], onlooker: Onlooker
    ) -> object:
        """What the template `status` gets, holding nothing that this onlooker may not know."""

    def moment(self, table: Table[SheetT, PartyT, SharedT, SettingsT]) -> str:
        """A word or two for the top of the page ("Round 2"), which everyone may read."""
        return ""

    @abstractmethod
    def closing(self, table: Table[SheetT, PartyT, SharedT, SettingsT]) -> Offer:
        """The session's close, for every party at once. Its preview lists what will change."""

    def void(self, table: Table[SheetT, PartyT, SharedT, SettingsT], entry: int) -> AnyTable:
        """The GM voids an entry. Follow-ups come first, newest first, each by a call of its own."""
        for number in list(table.procedures):
            table = table.procedures[number].void(table, entry)
        return table


AnyGame = Game[Any, Any, Any, Any]
