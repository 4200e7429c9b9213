"""The errors that say more than that an argument was wrong."""


class NotApplicableError(ValueError):
    """The question has no answer for this network, or a model has no member like it.

    The message is a fact about the user's network, such as "it has no times". `analyze` and
    `identify` print it beside the section or model that they leave out, and let every other
    exception through.
    """


class TooLargeError(NotApplicableError):
    """A request is past a stated limit, or would not fit in memory."""
