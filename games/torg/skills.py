"""The attributes, their usual skills, and which skill defends against which."""

USUAL_SKILLS = {
    "Dexterity": (
        "acrobatics",
        "beast riding",
        "dodge",
        "energy weapons",
        "fire combat",
        "heavy weapons",
        "lock picking",
        "maneuver",
        "melee weapons",
        "missile weapons",
        "running",
        "stealth",
        "swimming",
        "unarmed combat",
    ),
    "Strength": ("climbing", "lifting"),
    "Toughness": (),
    "Perception": (
        "air vehicles",
        "evidence analysis",
        "find",
        "first aid",
        "land vehicles",
        "language",
        "scholar",
        "tracking",
        "trick",
        "water vehicles",
    ),
    "Mind": ("artist", "medicine", "science", "survival", "test of will", "willpower"),
    "Charisma": ("charm", "persuasion", "taunt"),
    "Spirit": ("faith", "focus", "intimidation", "reality"),
}
ATTRIBUTES = tuple(USUAL_SKILLS)
ATTRIBUTE_OF = {skill: name for name, skills in USUAL_SKILLS.items() for skill in skills}
SKILLS = tuple(sorted(ATTRIBUTE_OF))
AXIOMS = ("magic", "social", "spiritual", "tech")

ATTACKS = {
    "energy weapons": "dodge",
    "fire combat": "dodge",
    "heavy weapons": "dodge",
    "missile weapons": "dodge",
    "melee weapons": "melee weapons",
    "unarmed combat": "unarmed combat",
}
DEFENDED_BY = ATTACKS | {
    "maneuver": "maneuver",
    "trick": "trick",
    "taunt": "taunt",
    "intimidation": "intimidation",
    "test of will": "willpower",
    "charm": "willpower",
    "persuasion": "willpower",
    "stealth": "find",
}
DEFENCES = tuple(dict.fromkeys(DEFENDED_BY.values()))
