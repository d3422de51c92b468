"""Where each side of a task stands, worked out from its marks."""

from dataclasses import dataclass, field

from games.torg.task.record import Lane, Override, Recovery, Side, Step, Task, Try, Unfaced


@dataclass(slots=True)
class Position:
    lane: Lane
    cleared: int = 0
    complications: int = 0
    stuck: bool = False  # by a critical problem, until it is answered
    trying: bool = False  # a roll has yet to be judged
    new_skills: dict[int, Recovery] = field(default_factory=dict)  # by step

    @property
    def finished(self) -> bool:
        return self.cleared >= len(self.lane.steps)

    def step(self, place: int) -> Step:
        """With any new skill, and without complications."""
        step, new = self.lane.steps[place], self.new_skills.get(place)
        return step.but(skill=new.skill, attribute=new.attribute) if new else step

    def difficulty(self, place: int) -> int:
        return self.lane.steps[place].difficulty + self.complications

    def threatened_by(self, dilemma: str) -> bool:
        """A side that has cleared nothing has no step to lose, and is at the start already."""
        return bool(dilemma) and not self.stuck and (dilemma == "complication" or self.cleared > 0)

    def suffer(self, dilemma: str) -> None:
        if not self.threatened_by(dilemma):
            return
        if dilemma == "setback":
            self.cleared -= 1
        elif dilemma == "complication":
            self.complications += 1
        else:
            self.stuck = True


@dataclass(slots=True)
class Track:
    positions: dict[Side, Position]
    winner: Side | None = None
    close_call: bool = False  # a side has finished, but an earlier roll for the last step is open
    turned: dict[int, bool] = field(
        default_factory=dict
    )  # actions that count against their verdict

    @property
    def decided(self) -> bool:
        return self.winner is not None and not self.close_call


def of(task: Task) -> Track:
    track = Track({lane.side: Position(lane) for lane in task.lanes})
    for mark in task.marks:
        position = track.positions[mark.side]
        if isinstance(mark, Override):
            _override(position, mark)
        elif track.winner:
            continue
        elif isinstance(mark, Try):
            _count(track, position, mark)
        elif isinstance(mark, Unfaced):
            if not faced(task, mark.side, mark.beat, mark.dilemma):
                position.suffer(mark.dilemma)
        elif position.stuck:
            _recover(position, mark)
        if track.winner is None or not track.positions[track.winner].finished:
            track.winner = next((side for side, at in track.positions.items() if at.finished), None)
    track.close_call &= track.winner is not None
    return track


def tries(task: Task, beat: int) -> list[Try]:
    made = (mark for mark in task.marks if isinstance(mark, Try))
    return [mark for mark in made if mark.beat == beat and mark.state != "cancelled"]


def faced(task: Task, side: Side, beat: int, dilemma: str) -> bool:
    return any((mark.side, mark.dilemma) == (side, dilemma) for mark in tries(task, beat))


def _count(track: Track, position: Position, mark: Try) -> None:
    # After a void, a later roll may be for a step that its side had not reached.
    in_turn = not position.stuck and (bool(mark.dilemma) or mark.step == position.cleared)
    if mark.state == "open":
        position.trying = True
        last = mark.step == len(position.lane.steps) - 1
        track.close_call |= in_turn and last and not mark.dilemma
    if not in_turn or mark.state in ("open", "cancelled"):
        return
    judged = mark.state == "judged"
    passed = judged and mark.margin + mark.complications >= position.complications
    if judged and passed != (mark.margin >= 0):
        track.turned[mark.action] = passed
    if not passed:
        position.suffer(mark.dilemma)
    elif not mark.dilemma:
        position.cleared += 1


def _recover(position: Position, mark: Recovery) -> None:
    position.stuck = False
    if mark.skill:
        position.new_skills[position.cleared] = mark
    else:
        position.cleared = 0


def _override(position: Position, mark: Override) -> None:
    if mark.cleared is not None:
        position.cleared, position.stuck = mark.cleared, False
    if mark.complications is not None:
        position.complications = mark.complications
    if mark.skills:
        position.new_skills, position.stuck = {}, False
