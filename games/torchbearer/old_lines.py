"""The roles of the lines that release 0.1 stored without one. Its wording no longer changes."""

from games.results import Role

WORDINGS = {
    Role.NEWS: [r"A (twist for|conflict begins) .*", r"The .+ The compromise: .*"],  # typed words
    Role.OPENING: [r"The party (makes camp, .*|enters town\.|sets out\. .*)"],
    Role.VERDICT: [
        r".+’s .+ (passes|fails)\.",
        r".+’s .+ (passes exactly|ties|(passes|fails|wins|loses) by \d+), with \d+ success.*",
        r".+’s side starts at disposition \d+.*",
    ],
    Role.STEP: [
        r"(The GM calls for|The GM sets the Ob:|A test is opened[:,]) .*",
        r"The hidden Ob is \d+\.",
        r"The Ob is hidden, so the GM sets the tax on Nature: \d+\.",
        r".+ (keeps the roll|acts on instinct|spends a check|spends \d+ persona)\.",
        r".+ (acts (within|outside) Nature|gets the goal, with a condition)\.",
        r".+ (uses the trait|uses up supplies:|takes [+−]\d+s for|locks a pool:) .*",
        r".+ works against .+, which earns \d+ checks?\.",
        r".+ helps .+ with .+: \+1D\.",
        r".+ (does not help|no longer helps)\.",
        r"Nobody waits for more help\.",
        r".+ re-rolls (one wyrm|all wyrms|6s).*",
        r".+ has rolled, and the dice stay sealed until the other side does\.",
        r".+’s sealed roll was .*",
        r".+’s side (has locked its script\.|is at \d+ of \d+\.)",
        r"The GM sets .+’s side to \d+\.",
        r"Hit points are shared out: .*",
        r"Exchange \d+(, action \d: .*|: script again\.)",
        r".+ can use .+ again\.",
        r"Every trait’s uses are reset\. .*",
    ],
}
