"""The abilities and skills, and what each falls back on."""

WILL, HEALTH, NATURE, RESOURCES, CIRCLES = "Will", "Health", "Nature", "Resources", "Circles"
ABILITIES = (WILL, HEALTH, NATURE, RESOURCES, CIRCLES)
TOWN_ABILITIES = (RESOURCES, CIRCLES)

_ON_WILL = (
    "Alchemist, Arcanist, Cartographer, Commander, Cook, Haggler, Healer, Lore Master, "
    "Manipulator, Mentor, Orator, Persuader, Ritualist, Scholar, Scout, Steward, Theologian, Weaver"
)
_ON_HEALTH = (
    "Armorer, Carpenter, Criminal, Dungeoneer, Fighter, Hunter, Laborer, Pathfinder, Peasant, "
    "Rider, Sailor, Sapper, Scavenger, Stonemason, Survivalist"
)
BASES = dict.fromkeys(_ON_WILL.split(", "), WILL) | dict.fromkeys(_ON_HEALTH.split(", "), HEALTH)
SKILLS = tuple(sorted(BASES))


def highest(name: str) -> int:
    """The rating past which a player's character cannot advance."""
    return {NATURE: 7, RESOURCES: 10, CIRCLES: 10}.get(name, 6)
