"""How a rule says no."""


class Refusal(Exception):
    """Something that may not be done, with the reason as a sentence that a player can act on."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class BadFields(Refusal):
    """Every fault in one form, so that it is mended in one go."""

    def __init__(self, errors: dict[str, str]) -> None:
        field, message = next(iter(errors.items()))
        super().__init__(message, field)
        self.errors = errors
