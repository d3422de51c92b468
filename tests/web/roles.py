"""Who may use a URL or know a secret."""

GM = {"gm"}
GMS = GM | {"cogm"}
PLAYER1 = {"player1"}
OWNER = GMS | PLAYER1  # player1 owns the character, the post and the move that the walk uses
PLAYERS = OWNER | {"player2"}
SEATS = PLAYERS | {"reader"}
READERS = SEATS | {"the public, if the campaign is public"}
SIGNED_IN = SEATS | {"outsider"}
ANYONE = SIGNED_IN | {"signed out"}
NOBODY = set()  # behind a token, or a state that the walk's campaign is not in
