"""Numbers put into words."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun.

    >>> counted(1, "seam"), counted(1200, "body", "bodies")
    ('1 seam', '1,200 bodies')
    """
    return f"{count:,} {noun_for(count, noun, plural)}"


def noun_for(count: int, noun: str, plural: str = "") -> str:
    return noun if count == 1 else plural or f"{noun}s"


def first_of(messages: list[str]) -> str:
    """Return the first message, with a count of the others.

    >>> first_of(["a.png is missing", "b.png is missing"])
    'a.png is missing (and 1 more like it)'
    """
    more = len(messages) - 1
    return f"{messages[0]} (and {more} more like it)" if more else messages[0]
