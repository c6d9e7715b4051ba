"""The query language: words, "phrases", OR, and -exclusion. Anything else is text to look for."""

import re
import unicodedata
from dataclasses import dataclass

from classify.errors import LimitError
from webapp.search.tokens import normal

MAX_LENGTH = 300
MAX_TERMS = 30
_QUOTES = '"“”＂'
_PART = re.compile(rf"((?<!\S)[-－])?(?:[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]|([^\s{_QUOTES}]+))")


@dataclass(frozen=True)
class Query:
    #: A page must contain a term of each group, and no excluded term. All terms are folded.
    groups: tuple[tuple[str, ...], ...] = ()
    excluded: tuple[str, ...] = ()

    @property
    def terms(self) -> list[str]:
        return [term for group in self.groups for term in group]


def parse_query(typed: str) -> Query:
    if len(typed) > MAX_LENGTH:
        raise LimitError("A search can have at most {limit} characters", limit=MAX_LENGTH)
    groups: list[tuple[str, ...]] = []
    excluded: list[str] = []
    either = False
    for minus, phrase, word in _PART.findall(typed):
        if not minus and unicodedata.normalize("NFKC", word) in ("OR", "|"):
            either = bool(groups)
        elif term := normal(phrase or word):
            if minus:
                excluded.append(term)
            else:
                groups.append((*groups.pop(), term) if either else (term,))
            either = False
    if not groups and not excluded and (literal := normal(typed)):
        groups.append((literal,))  # nothing but operators: look for them as they are
    if sum(map(len, groups)) + len(excluded) > MAX_TERMS:
        raise LimitError("A search can have at most {limit} terms", limit=MAX_TERMS)
    return Query(tuple(groups), tuple(excluded))
