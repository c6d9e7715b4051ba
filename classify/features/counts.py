"""Count the terms in lines of text. A line is cut once, however many folds and schemes ask for it."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classify.parameters import Tokens
from classify.text.folding import fold
from classify.text.words import cut_folded, is_content_word

#: The lines of one part of one page.
Lines = Sequence[str]

_BATCH_CHARACTERS = 500_000
_MAX_CACHE_BYTES = 384 * 2**20
_BYTES_PER_ENTRY = 130


class TermCounter:
    """Numbers each term that it meets, and remembers the numbers of each line."""

    def __init__(self, tokens: Tokens, user_words: tuple[str, ...]) -> None:
        self.settings = tokens, user_words
        self._terms: list[str] = []
        self.size = 0
        self._numbers: dict[str, int] = {}
        self._lines: dict[int, bytes] = {}  # by hash, so that no page's text is kept alive
        self._lock = threading.Lock()

    def count(self, texts: Sequence[Lines]) -> tuple[csr_array, list[str]]:
        """The counts, of shape (texts, terms), and the terms that occur in the texts."""
        with self._lock:
            known = self._lines
            new = list({line: None for line in chain.from_iterable(texts) if hash(line) not in known})
            for batch in _batches(new):
                self._remember(batch, *_cut(batch, *self.settings))
        rows = [b"".join([known[hash(line)] for line in lines]) for lines in texts]
        ends = (np.cumsum([0, *map(len, rows)]) // 4).astype(np.int32)
        numbers = np.frombuffer(b"".join(rows), np.int32)
        columns = np.zeros(len(self._terms), np.int32)
        columns[numbers] = 1
        used = np.flatnonzero(columns)
        columns[used] = np.arange(len(used))
        counts = csr_array((np.ones(len(numbers), np.float32), columns[numbers], ends), shape=(len(texts), len(used)))
        counts.sum_duplicates()
        return counts, [self._terms[number] for number in used.tolist()]

    def _remember(self, lines: Lines, pieces: list[str], places: NDArray[np.int32]) -> None:
        before = len(self._terms)
        for piece in pieces:
            if piece not in self._numbers and is_content_word(piece):
                self._numbers[piece] = len(self._terms)
                self._terms.append(piece)
        numbers = np.array([self._numbers.get(piece, -1) for piece in pieces], np.int32)[places]
        ends = 4 * np.cumsum(numbers >= 0)[places == pieces.index("\n")]
        data = numbers[numbers >= 0].tobytes()
        for line, (start, end) in zip(lines, pairwise([0, *ends.tolist()]), strict=True):
            self._lines[hash(line)] = data[start:end]
        self.size += len(data) + _BYTES_PER_ENTRY * (len(lines) + len(self._terms) - before)


def _batches(lines: list[str]) -> Iterator[list[str]]:
    batch_of_line = np.cumsum([len(line) + 1 for line in lines]) // _BATCH_CHARACTERS
    starts = np.unique(batch_of_line, return_index=True)[1].tolist()
    return (lines[start:end] for start, end in pairwise([*starts, len(lines)]))


def _cut(lines: Lines, tokens: Tokens, user_words: tuple[str, ...]) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct pieces, and the lines as places in that list. Each line ends with the piece "\\n"."""
    text = fold("".join([line.replace("\n", " ") + " \n" for line in lines]))
    pieces = cut_folded(text, user_words)
    place: defaultdict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(place.__getitem__, pieces), np.int32, len(pieces))
    return list(place), places


_counters: dict[tuple[Tokens, tuple[str, ...]], TermCounter] = {}


def term_counter(tokens: Tokens, user_words: Sequence[str] = ()) -> TermCounter:
    """The process's counter for these settings. All counters start afresh once they hold too much."""
    if sum(counter.size for counter in list(_counters.values())) > _MAX_CACHE_BYTES:
        _counters.clear()
    settings = tokens, tuple(user_words)
    return _counters.setdefault(settings, TermCounter(*settings))
