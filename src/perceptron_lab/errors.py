"""The one exception that users see."""


class InputError(Exception):
    """Bad input. The message names the cause and says what to do."""
