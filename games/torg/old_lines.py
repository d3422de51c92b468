"""The roles of the lines that release 0.1 stored without one. Its wording no longer changes."""

from games.results import Role

WORDINGS = {
    Role.NEWS: [r"A twist.*", r"The GM (grants|gives back) .*", r".+ plays \w+ to the GM.*"],
    Role.OPENING: [r"Round \d+(\.| flips | keeps the last card\.).*"],
    Role.CLOSING: [r"The scene ends\. .*"],
    Role.VERDICT: [
        r".+\. (It (fails|succeeds)|Total -?\d+: (fails|succeeds))\.",
        r".+\. Total -?\d+, difficulty -?\d+: (fails by \d+|succeeds \(\w+\))\.",
        r".+ defends actively this round(: .+ -?\d+)?\.",
        r"The blow to .+ is settled\.",
    ],
    Role.STEP: [
        r"The GM (calls on|sets the difficulty for) .*",
        r"The GM deals .+ a blow.*",
        r".+ (tries|means to try) .*",
        r".+ spends a possibility .*",
        r".+ (gets no extra die|lets it go|holds their action|stands on (the roll|a total .+))\.",
        r"(Nobody counters|The failure stands|The defence stays passive)\.",
        r"The rest hold their actions\.",
        r".+ plays .+: \+3 .*",
        r".+ draws \d+ cards?\.",
        r"The approved action earns .+ a card\.",
        r"Shuffle \d+ of the Drama Deck\.\n.*",
        r".+: possibilities (go from|stay at) .*",
    ],
}
