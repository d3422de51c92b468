"""Characters to start from. Each has 66 points of attributes and 16 adds."""

from games.core import Pregen
from games.torg.sheet import Sheet, Skill, Weapon
from games.torg.skills import ATTRIBUTE_OF, ATTRIBUTES, AXIOMS


def _sheet(
    cosm: str,
    attributes: tuple[int, ...],
    axioms: tuple[int, ...],
    skills: dict[str, int],
    weapons: list[tuple[str, int, str]],
    gear: str,
    armour: int = 0,
) -> Sheet:
    return Sheet(
        cosm=cosm,
        attributes=dict(zip(ATTRIBUTES, attributes, strict=True)),
        axioms=dict(zip(AXIOMS, axioms, strict=True)),
        skills=tuple(Skill(name=s, attribute=ATTRIBUTE_OF[s], adds=n) for s, n in skills.items()),
        weapons=tuple(Weapon(name=name, damage=n, skill=skill) for name, n, skill in weapons),
        gear=gear,
        armour=armour,
    )


PREGENS = (
    Pregen(
        "Marit Okonkwo",
        "A coastguard sharpshooter whose harbour is no longer on any chart.",
        _sheet(
            "Core Earth",
            (11, 9, 10, 11, 8, 8, 9),
            (7, 21, 9, 23),
            {
                "fire combat": 3,
                "dodge": 2,
                "unarmed combat": 1,
                "swimming": 2,
                "find": 2,
                "first aid": 1,
                "water vehicles": 2,
                "survival": 1,
                "willpower": 1,
                "reality": 1,
            },
            [("Service rifle", 19, "fire combat"), ("Flare pistol", 13, "fire combat")],
            "Float coat, binoculars, hand radio, tide tables for a vanished coast",
            armour=1,
        ),
    ),
    Pregen(
        "Brother Anselme",
        "A defrocked archivist who stole one page too many, and still says his prayers.",
        _sheet(
            "Cyberpapacy",
            (8, 8, 9, 10, 10, 9, 12),
            (10, 18, 14, 26),
            {
                "faith": 3,
                "focus": 2,
                "reality": 2,
                "scholar": 2,
                "medicine": 1,
                "test of will": 2,
                "willpower": 1,
                "persuasion": 1,
                "dodge": 1,
                "melee weapons": 1,
            },
            [("Iron-shod staff", 12, "melee weapons")],
            "Patched habit, a rosary of memory chips, the stolen page",
        ),
    ),
    Pregen(
        "Dinah Quill",
        "A stunt pilot who has walked away from eleven landings and paid for two.",
        _sheet(
            "Nile Empire",
            (11, 8, 9, 10, 8, 12, 8),
            (12, 20, 17, 21),
            {
                "air vehicles": 3,
                "acrobatics": 1,
                "dodge": 2,
                "fire combat": 2,
                "maneuver": 1,
                "trick": 2,
                "charm": 2,
                "taunt": 2,
                "reality": 1,
            },
            [("Pearl-handled revolver", 14, "fire combat")],
            "Flying jacket, goggles, a parachute that she packed herself, unpaid bills",
            armour=1,
        ),
    ),
    Pregen(
        "Hrolf Underbridge",
        "A toll-keeper who followed his bridge into another world, and wants it back.",
        _sheet(
            "Aysle",
            (10, 12, 12, 8, 7, 7, 10),
            (18, 18, 16, 15),
            {
                "melee weapons": 3,
                "unarmed combat": 2,
                "dodge": 1,
                "missile weapons": 1,
                "climbing": 1,
                "lifting": 2,
                "intimidation": 3,
                "willpower": 1,
                "faith": 1,
                "reality": 1,
            },
            [("Mason’s maul", 18, "melee weapons"), ("Sling", 14, "missile weapons")],
            "Mail shirt, toll box, plumb line, the keystone’s maker’s mark",
            armour=3,
        ),
    ),
    Pregen(
        "Sayo Tachibana",
        "An auditor who found the line in the accounts where the people went.",
        _sheet(
            "Nippon Tech",
            (10, 7, 8, 12, 11, 10, 8),
            (2, 22, 8, 24),
            {
                "evidence analysis": 3,
                "find": 2,
                "language": 1,
                "science": 1,
                "lock picking": 2,
                "stealth": 2,
                "dodge": 1,
                "energy weapons": 1,
                "persuasion": 2,
                "reality": 1,
            },
            [("Pocket stunner", 15, "energy weapons")],
            "Grey suit, three expired passes, a copy of the second ledger",
        ),
    ),
)
