"""Text to hashed tokens, with no loop over characters: a token is a Chinese character, a word or a punctuation mark."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classify.text.folding import code_points, folding_table

Hashes = NDArray[np.uint32]
_SPACE = ord(" ")
#: Scripts before Thai put spaces between their words.
_SPACED_SCRIPTS_END = 0x0E00
_PLACE_FACTORS = np.cumprod(np.full(32, 0x01000193, dtype=np.uint32), dtype=np.uint32)


class Tokens(NamedTuple):
    hashes: Hashes
    #: Where each token begins in the text.
    starts: NDArray[np.intp]


@cache
def spelling_table() -> NDArray[np.uint16]:
    """The folding table, with every digit a zero and everything invisible a space."""
    table = folding_table().copy()
    table[(table >= ord("0")) & (table <= ord("9"))] = ord("0")
    table[[code for code in range(len(table)) if not chr(code).isprintable()]] = _SPACE
    return table


def tokenize(text: str, table: NDArray[np.uint16], word_lengths: Sequence[int] | None = None) -> Tokens:
    """Letters and digits run together into words. With `word_lengths`, the text is cut there instead."""
    codes = table.take(code_points(text), mode="clip")
    if word_lengths is None:
        letters = (codes == ord("0")) | (codes - ord("a") < 26) | (codes - 0xC0 < _SPACED_SCRIPTS_END - 0xC0)
        continues = np.zeros(len(codes), dtype=bool)
        continues[1:] = letters[1:] & letters[:-1]
    else:
        continues = np.ones(len(codes), dtype=bool)
        continues[np.cumsum(word_lengths) - word_lengths] = False
    starts = np.flatnonzero(~continues & (codes != _SPACE))
    hashes = codes[starts].astype(np.uint32)
    later = np.flatnonzero(continues & (codes != _SPACE))
    if len(later) and len(starts):
        owners = np.searchsorted(starts, later) - 1
        np.add.at(hashes, owners, codes[later] * _PLACE_FACTORS.take(later - starts[owners], mode="wrap"))
    return Tokens(hashes, starts)
