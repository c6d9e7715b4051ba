"""The index's tokens: each character and each pair of neighbours in folded text, as a 32-bit number.

A term of one or two characters is one token, so the index answers for it exactly. For a longer term the index
narrows the pages down, and their text is then checked.
"""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classify.document import Document
from classify.text.folding import code_points
from webapp.pages.compression import Packed, unpack_document
from webapp.search.language.spellings import normalize_text

type Tokens = NDArray[np.uint32]
#: Every page has all of these.
NO_TOKENS = np.zeros(0, np.uint32)
#: A token that a page has this often is put in the tier `REPEATED`.
REPEATS = 3
#: More of a long term's tokens would cost more to look up than they narrow the pages down.
_MOST_TERM_TOKENS = 12


class Tier(IntEnum):
    """Marks for a second copy of a page's prominent tokens. They lie in the surrogate range, which text never uses."""

    HEADLINE = 0xDC000000
    REPEATED = 0xDE000000


def searchable_text(document: Document) -> str:
    body = normalize_text(f"{document.subtitle}\n{document.text}")
    return f"{normalize_text(document.headline)}\n{body}"


def _characters(text: str) -> Tokens:
    codes = code_points(text)
    # Rare characters beyond 16 bits share numbers, so a term with one is always checked against the text.
    return np.where(codes > 0xFFFF, 0xD800 | codes & 0x3FF, codes).astype(np.uint32)


def _pairs(characters: Tokens) -> Tokens:
    return characters[:-1] << np.uint32(16) | characters[1:]


def _distinct(tokens: Tokens) -> Tokens:
    """Equal tokens must be neighbours. It takes a fraction of `np.unique`'s time."""
    return np.concatenate([tokens[:1], tokens[1:].compress(tokens[1:] != tokens[:-1])])


def scattered(tokens: Tokens) -> Tokens:
    """Knuth's multiplication by 2**32 over the golden ratio. It mixes the high bits, and no two tokens become one."""
    return tokens * np.uint32(0x9E3779B1)


def in_tier(tokens: Tokens, tier: Tier) -> Tokens:
    """Hash each token to 25 bits, and add the mark."""
    return scattered(tokens) >> np.uint32(7) | np.uint32(tier)


def page_tokens(text: str) -> Tokens:
    """Each once."""
    characters = _characters(text)
    every = np.sort(np.concatenate([characters, _pairs(characters)]))
    repeated = every[REPEATS - 1 :].compress(every[REPEATS - 1 :] == every[: 1 - REPEATS])
    headline = characters[: text.index("\n")]
    prominent = in_tier(np.concatenate([headline, _pairs(headline)]), Tier.HEADLINE)
    tiered = np.sort(np.concatenate([prominent, in_tier(repeated, Tier.REPEATED)]))
    return _distinct(np.concatenate([every, tiered]))


def term_tokens(term: str) -> Tokens:
    """Tokens that every page containing the term has."""
    characters = _characters(term)
    tokens = _pairs(characters) if len(term) > 1 else characters
    return tokens[:: (len(tokens) - 1) // _MOST_TERM_TOKENS + 1]


def is_one_token(term: str) -> bool:
    return len(term) <= 2 and max(term) <= "\uffff"


class Searchable(NamedTuple):
    """What is indexed of a page. Working it out needs no database, so worker processes can do it."""

    text: str
    tokens: Tokens

    @classmethod
    def of(cls, text: str) -> Searchable:
        """From a `searchable_text`."""
        return cls(text, page_tokens(text))


def searchables(contents: Mapping[int, Packed]) -> dict[int, Searchable]:
    return {page_id: Searchable.of(searchable_text(unpack_document(packed))) for page_id, packed in contents.items()}
