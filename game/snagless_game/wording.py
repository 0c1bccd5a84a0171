"""Numbers put into words."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "seam"), counted(1200, "body", "bodies")
    ('1 seam', '1,200 bodies')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
