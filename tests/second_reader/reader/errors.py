"""The ways in which the reader can fail to give a text a value."""


class Meaningless(Exception):
    """The text is malformed or ill-sorted, so nothing about it should be proved."""


class Unordered(Meaningless):
    """At this point, a number that must be real is complex."""


class Unknown(Exception):
    """The reader cannot tell the value at this point, as when an integral does not settle."""


class Unreadable(Exception):
    """A counterexample is not in a form that the reader can evaluate."""
