"""Text from a level or a file's name, made safe to print."""

import re

# Control characters, line separators, marks that reverse the text, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Escape the characters that a terminal would act on, so that the text is one plain line.

    >>> print(printable("Höhle\x1b[2J\n"))
    Höhle\x1b[2J\n
    """
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
