"""Numbers, lists and users' text as they read in a sentence or a table."""

import math
import re
from collections.abc import Sequence
from numbers import Integral

# Controls but tab and newline, marks that reorder a line, and what UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def number(value: float, digits: int = 4) -> str:
    """Write a number to `digits` significant digits, keeping every digit before the point.

    >>> number(18.395146), number(1234567.8), number(0.00000123), number(math.nan)
    ('18.4', '1,234,568', '1.23e-06', 'undefined')
    """
    if isinstance(value, Integral):
        return f"{value:,}"
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if 10 ** min(digits, 3) - 0.5 <= abs(value) < 1e15:
        return f"{round(value, max(0, digits - len(str(round(abs(value)))))):,}".removesuffix(".0")
    return f"{value:.{digits}g}"


def with_error(value: float, error: float, digits: int = 4) -> str | None:
    """Write two digits of an error, and the value to the same place. None if it is undefined.

    A value with no error has `digits` significant digits.

    >>> with_error(7.61234, 0.0314), with_error(99812.4, 121.7), with_error(1 / 3, 0)
    ('7.612 ± 0.031', '99,812 ± 122', '0.3333')
    """
    if math.isnan(value):
        return None
    if not 1e-12 * abs(value) < error < math.inf:  # Equal runs differ by rounding.
        return number(value, digits)
    if (places := max(0, 1 - math.floor(math.log10(error) + 0.002))) > 7:
        return f"{number(value, digits)} ± {number(error, 2)}"
    return f"{value:z,.{places}f} ± {error:,.{places}f}"


def span(interval: tuple[float, float], digits: int = 3) -> str | None:
    """Write "0.12 to 0.34", or give None for an interval that is undefined at both ends."""
    if all(map(math.isnan, interval)):
        return None
    while digits < 6 and len({number(end, digits) for end in interval}) < len(set(interval)):
        digits += 1
    return " to ".join(number(end, digits) for end in interval)


def percent(share: float) -> str:
    """Write a share to two significant digits, as in "0.14%"."""
    return "100%" if share >= 0.995 else f"{number(100 * float(share), 2)}%"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Write "1 loop" or "2,000 loops"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def printable(words: str) -> str:
    r"""Spell out the characters that could drive a terminal or break a page.

    >>> print(printable("red\x1b[31m caf\udce9"))
    red\x1b[31m caf\udce9
    """
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], words)


def listed(words: Sequence[str], last: str = "and") -> str:
    """Write "a, b and c"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def p_value_text(p: float, samples: int, *, two_sided: bool = False) -> str:
    """Write a Monte Carlo p-value, saying so if `samples` simulations could give none smaller.

    >>> p_value_text(0.1, 39), p_value_text(0.025, 39)
    ('p = 0.1', 'p ≤ 0.025, the least that 39 samples can show')
    """
    if math.isclose(p, (2 if two_sided else 1) / (samples + 1)) and p < 1:
        return f"p ≤ {number(p, 2)}, the least that {counted(samples, 'sample')} can show"
    return f"p = {number(p, 2)}"


def first_sentence(words: str) -> tuple[str, str]:
    """Split text into its first sentence and the rest. A short word with a stop, as in a name
    such as "St. Louis", does not end a sentence.

    >>> first_sentence("St. Louis has 2.5 times the load. It is alone.")
    ('St. Louis has 2.5 times the load.', 'It is alone.')
    """
    first, *rest = re.split(r"(?<=[a-z]{3}\.|..[\d)%]\.) (?=[A-Z\d])", words, maxsplit=1)
    return first, "".join(rest)
