"""The table beyond its sheets, for undo: what a GM may read of it, and what shapes a roll."""

from games.torg import house_rules
from games.torg.table import Torg, actions_left, condition_on
from games.torg.task import standing
from games.torg.views import clock
from games.words import listed


def labelled(table: Torg) -> dict[str, str]:
    return {**_party(table), **_round(table), **_deck(table), **house_rules.facts(table.settings)}


def _party(table: Torg) -> dict[str, str]:
    party = table.party
    found = {
        "Scene": str(party.scene),
        "Game time": clock(party.seconds) or "0 minutes",
        "A Glory card can be played": "no" if party.glory is None else "yes",
    }
    task = standing.shown(table) or standing.latest(table)
    found["Task or chase"] = (
        f"{task.title}. {standing.summary(table, task)} "
        f"{standing.ending(table, task) or standing.card_words(table, task)}"
        if task
        else "none"
    )
    for who in table.characters.values():
        if who.npc:
            found[f"{who.name} is in the scene"] = "yes" if who.id in party.cast else "no"
        else:
            found[f"Cards that {who.name} may draw"] = str(party.owed.get(who.id, 0))
            found[f"{who.name} may rally"] = "yes" if who.id in party.rallied else "no"
        held = party.defences.get(who.id)
        found[f"{who.name}’s active defence"] = f"{held.skill} {held.total}" if held else "none"
    return found


def _round(table: Torg) -> dict[str, str]:
    current = table.party.round
    if not current:
        return {"Round": "none"}
    line = current.initiative
    found = {
        "Round": f"{current.number}{' (dramatic)' if current.dramatic else ''}",
        "First to act": "the heroes" if line.heroes_first else "the villains",
        "Heroes’ condition": line.heroes or "none",
        "Villains’ condition": line.villains or "none",
        "Approved action": line.approved or "none",
        "The round’s card is kept": "yes" if current.kept else "no",
    }
    for who in table.characters.values():
        if who.id in table.party.cast or (who.present and not who.npc):
            found[f"{who.name}’s actions left"] = str(actions_left(table, who.id))
    return found


def _deck(table: Torg) -> dict[str, str]:
    """A hand is only counted, since not even the GM may see it."""
    deck = table.shared
    found = {
        "Shuffles": str(deck.shuffles),
        "Cards in the pile": str(len(deck.pile)),
        "Cards discarded": str(len(deck.discards)),
        "Last card flipped": deck.flipped[-1].name if deck.flipped else "none",
        **{f"Copies of {name}": str(copies) for name, copies in deck.recipe.items()},
    }
    for who in table.characters.values():
        if not who.npc:
            stories = (card.story or card.name for card in deck.subplots.get(who.id, ()))
            found[f"Cards in {who.name}’s hand"] = str(len(deck.hand(who.id)))
            found[f"{who.name}’s pool"] = listed(card.name for card in deck.pool(who.id))
            found[f"{who.name}’s subplots"] = listed(stories)
    return found


def bearing_on_rolls(table: Torg, who: int) -> object:
    """Other people's cards and actions are left out, as are the rules that no roll reads."""
    settings, current, task = table.settings, table.party.round, standing.latest(table)
    return (
        (settings.limited_rerolls, settings.floor_ten, settings.cap, settings.drama_deck),
        (current.number, current.initiative.approved) if current else None,
        (current.actions.get(who, 0), current.hastes.get(who, 0)) if current else None,
        (current.initiative.steps, current.initiative.dilemma) if current and task else None,
        task and task.lanes,
        condition_on(table, who),
        table.party.defences.get(who),
        who in table.party.cast,
        table.shared.hand(who),
        table.shared.pool(who),
    )
