"""Take chosen elements out of a parsed document, such as one that holds the label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from classify.document import Document

_FIELDS = ("headline", "subtitle", "page_title", "abstract", "keywords")


def is_within(path: str, unit: str) -> bool:
    """Whether the path lies in the unit: an element's name, or steps of a path. Prefixes and case are ignored."""
    steps = "/".join(step.rpartition(":")[2] for step in unit.strip("<>/ ").split("/"))
    return f"/{steps}/".lower() in f"/{path}/".lower()


def without_units(document: Document, units: Sequence[str]) -> Document:
    """A copy with the units' text gone from every field. The same words elsewhere in the document stay."""
    if not units:
        return document
    kept = {path: text for path, text in document.units.items() if not any(is_within(path, unit) for unit in units)}
    if len(kept) == len(document.units):
        return document
    gone = Counter(line for path, text in document.units.items() if path not in kept for line in text.splitlines())
    only_there = sorted(gone.keys() - {line for text in kept.values() for line in text.splitlines()}, key=len)[::-1]

    def cleaned(text: str) -> str:
        for line in only_there:
            text = text.replace(line, " ")
        return text.strip()

    return replace(
        document,
        **{name: cleaned(getattr(document, name)) for name in _FIELDS},  # type: ignore[arg-type]
        paragraphs=_without_lines(document.paragraphs, gone),
        spans=[(tag, rest) for tag, text in document.spans if (rest := cleaned(text))],
        units=kept,
    )


def _without_lines(paragraphs: list[str], lines: Counter[str]) -> list[str]:
    whole = lines & Counter(paragraphs)
    inline = lines - whole
    kept = []
    for paragraph in paragraphs:
        whole[paragraph] -= 1
        if whole[paragraph] < 0:
            kept.append(paragraph)
    text = "\n".join(kept)
    for line in sorted(inline, key=len, reverse=True):
        text = text.replace(line, " ", inline[line])
    return Document.from_text(text).paragraphs
