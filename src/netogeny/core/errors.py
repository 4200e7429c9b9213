"""The errors that say more than that an argument was wrong."""

from collections.abc import Mapping, Sequence
from typing import Any


class NotApplicableError(ValueError):
    """The question has no answer for this network, or a model has no member like it.

    The message is a fact about the user's network, such as "it has no times". `analyze` and
    `identify` print it beside the section or model that they leave out, and let every other
    exception through.
    """


class TooLargeError(NotApplicableError):
    """A request is past a stated limit, or would not fit in memory."""


class AmbiguousError(ValueError):
    """The data can be read in more than one way, and the message shows each.

    Attributes
    ----------
    readings : list of dict
        The keywords of `read` or `as_graph` that choose each reading.
    """

    readings: Sequence[Mapping[str, Any]] = ()
