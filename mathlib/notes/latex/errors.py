"""The two ways in which a formula can fail to become a claim."""

from mathlib.locale import Message


class Unreadable(Exception):
    """The text has no reading, or two. `position` is an offset in the document."""

    def __init__(self, message: Message, position: int) -> None:
        super().__init__(message, position)
        self.message, self.position = message, position


class Unsupported(Exception):
    """The formula was read, but the checker has no way to say it."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
