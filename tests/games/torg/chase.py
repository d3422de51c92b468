"""A scene with a task or a chase in it, whose rounds show the letters that a test chooses."""

from games.torg.task import standing, track
from tests.games.torg.scene import DUKE, GM, SNIPER, Scene

PASS, FAIL = 15, 2  # faces that add 2 to a value, and take 10 from it


class Chase(Scene):
    """Everyone runs at 10, but for the thug's 9. With no deck, every step can be tried."""

    def __init__(self, **settings):
        super().__init__(**{"drama_deck": False, **settings})

    def start(self, **values):
        self.move(GM, "task", **{"a_skill": "running", "a_difficulty": 10, **values})

    def race(self, **values):
        self.start(heroes=SNIPER, villains=DUKE, **values)

    def show(self, line):
        """The next round, whose card has these letters or this dilemma."""
        self.move(GM, "round")
        if line != "ABCD":
            self.move(
                GM, "initiative", **{"steps": list(line)} if line.isupper() else {"dilemma": line}
            )

    def roll_step(self, face, who=SNIPER):
        npc = self.table.characters[who].npc
        self.move(GM if npc else who, "step", about=who if npc else None, faces=[face])
        return len(self.entries) - 1

    def stand(self, who=SNIPER):
        if "stand" in self.offered(who):
            self.move(who, "stand")

    def step(self, face=PASS, who=SNIPER, line="ABCD"):
        """One try in a round of its own. Gives its entry."""
        self.show(line)
        entry = self.roll_step(face, who)
        self.stand(who)
        return entry

    @property
    def task(self):
        return self.table.party.tasks[max(self.table.party.tasks)]

    def at(self, side="heroes"):
        return standing.where(track.of(self.task).positions[side])

    @property
    def ending(self):
        return standing.ending(self.table, self.task)

    def prompts(self):
        return {offer.by: offer.waiting for offer in self.offers() if offer.waiting}
