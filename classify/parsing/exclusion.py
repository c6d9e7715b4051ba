"""Take chosen elements out of a parsed document, such as one that holds the label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise

from classify.document import Document

#: A line of some unit's text, and whether that unit is excluded.
type Piece = tuple[str, bool]


@lru_cache(maxsize=2**14)
def is_within(path: str, unit: str) -> bool:
    """Whether the path lies in the unit: an element's name, or steps of a path. Prefixes and case are ignored."""
    steps = "/".join(step.rpartition(":")[2] for step in unit.strip("<>/ ").split("/"))
    return f"/{steps}/".lower() in f"/{path}/".lower()


def without_units(document: Document, units: Sequence[str]) -> Document:
    """A copy with the units' text removed from every field. The same words elsewhere in the document stay."""
    excluded = {path for unit in units for path in document.units if is_within(path, unit)}
    if not excluded:
        return document
    pieces = [(line, path in excluded) for path, text in document.units.items() for line in text.split("\n") if line]
    headline, subtitle, *paragraphs = _erase([document.headline, document.subtitle, *document.paragraphs], pieces)
    kept = {line for line, is_excluded in pieces if not is_excluded}
    only_excluded = {line for line, is_excluded in pieces if is_excluded} - kept

    def cleaned(copy: str) -> str:
        """For text that repeats pieces from elsewhere in the document."""
        if copy in only_excluded:
            return ""
        if copy in kept or not any(line in copy for line in only_excluded):
            return copy
        return _erase([copy], [(line, line in only_excluded) for line, _ in pieces if line in copy])[0]

    spans = [(tag, cleaned(text)) for tag, text in document.spans]
    return replace(
        document,
        headline=headline,
        subtitle=subtitle,
        paragraphs=list(filter(None, paragraphs)),
        page_title=cleaned(document.page_title),
        abstract=cleaned(document.abstract),
        keywords=cleaned(document.keywords),
        spans=[(tag, text) for tag, text in spans if text],
        units={path: text for path, text in document.units.items() if path not in excluded},
    )


def _erase(texts: list[str], pieces: list[Piece]) -> list[str]:
    """The texts, which are made up of the pieces, without the excluded ones."""
    unplaced = Counter(line for line, is_excluded in pieces if is_excluded)
    remaining = []
    for text in texts:
        remaining.append("" if unplaced[text] > 0 else text)
        unplaced[text] -= 1
    # An excluded piece that was no whole text lies inside one.
    inline = [(line, True) for line in unplaced.elements()]
    if not inline:
        return remaining
    kept = [(line, False) for line, is_excluded in pieces if not is_excluded]
    return _erase_inline(remaining, kept + inline)


def _erase_inline(texts: list[str], pieces: list[Piece]) -> list[str]:
    """Match each piece to its own stretch of the texts, longest first, so that none is found inside a longer one."""
    encoded = [text.encode(errors="replace") + b" " for text in texts]
    result = bytearray().join(encoded)
    unclaimed = result.copy()
    end = 0
    for line, is_excluded in sorted(pieces, key=lambda piece: -len(piece[0])):
        wanted = line.encode(errors="replace")
        # Pieces of one length come mostly in the document's order, so the search goes on from the last find.
        start = unclaimed.find(wanted, end)
        if start < 0:
            start = unclaimed.find(wanted)
        if start >= 0:
            end = start + len(wanted)
            unclaimed[start:end] = bytes(len(wanted))
            if is_excluded:
                result[start:end] = b" " * len(wanted)
    bounds = pairwise(accumulate(map(len, encoded), initial=0))
    return [" ".join(result[start:end].decode().split()) for start, end in bounds]
