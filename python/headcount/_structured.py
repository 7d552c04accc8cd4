"""The types of Structured Fields (RFC 9651) that Python has none of its own for."""


class Token(str):
    """A Token, which was sent without quotes."""


class DisplayString(str):
    """A Display String, decoded."""


class Date(int):
    """A Date, in seconds since 1970. Some lie outside the range of `datetime`."""
