"""A page as five position layers, and the count of each token and pair of tokens in each. A column is such a term."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classify.arrays import SparseRows
from classify.combined.sparse_rows import tally
from classify.combined.tokens import CodeTable, TokenRun, pair_hashes, tokenize
from classify.document import Document

#: The hash bits of the whole page, and then of its four edges.
_BITS = np.array([21, 18, 18, 18, 18], dtype=np.uint32)
LAYERS = len(_BITS)
FIRST_ENDING_LAYER = 3
#: Layer l has the columns from LAYER_STARTS[l] up to LAYER_STARTS[l + 1].
LAYER_STARTS = np.cumsum([0, *2**_BITS], dtype=np.uint32)
WIDTH = int(LAYER_STARTS[-1])
_COLUMN_BITS = WIDTH.bit_length()
#: A page's number and a column share 32 bits.
MOST_PAGES_AT_ONCE = 2 ** (32 - _COLUMN_BITS) - 1
_MOST_CHARACTERS = 20_000
_MOST_TAGGED_CHARACTERS = 500
_MOST_ABSTRACT_CHARACTERS = 200
#: The edge layers' lengths in characters, chosen on the train rows in docs/accuracy.md. They hold about a headline
#: with its lead, a dateline, a last sentence, and a byline.
_OPENING = 60
_FIRST_WORDS = 16
_ENDING = 80
_LAST_WORDS = 14


class Terms(NamedTuple):
    """Every occurrence of a term in a run of texts."""

    tokens: TokenRun
    #: The number of each token's text.
    texts: NDArray[np.uint32]
    singles: NDArray[np.uint32]
    #: The column of each token with the next one, where `paired` says that both are in one text.
    pairs: NDArray[np.uint32]
    paired: NDArray[np.bool_]


def layer_texts(document: Document, tag_weights: bool) -> list[str]:
    """The whole page; its opening; the article's first words; its ending; and its last words.

    A tag's weight is the number of times that its text is counted: twice for the headline, headings and emphasis,
    and once for the keywords and the abstract.
    """
    body = document.text or document.headline
    if not body:
        return [""] * LAYERS  # what `meta` says of a page without content is about its site
    headline = (document.headline or document.page_title or document.anchor_text)[:_MOST_TAGGED_CHARACTERS]
    tagged = [headline, document.subtitle, document.keywords, *(text for _, text in document.spans)]
    extra = ""
    if tag_weights:
        extra = "\n".join(tagged)[:_MOST_TAGGED_CHARACTERS] + "\n" + document.abstract[:_MOST_ABSTRACT_CHARACTERS]
    text = body[:_MOST_CHARACTERS] if document.paragraphs or document.attachments else ""
    page = f"{headline}\n{text}".strip()
    return [f"{extra}\n{page}", page[:_OPENING], body[:_FIRST_WORDS], body[-_ENDING:], body[-_LAST_WORDS:]]


def usual_most_terms(document: Document) -> int:
    """A quick estimate: each character of the article may give a token and a pair."""
    return 2 * min(sum(map(len, document.paragraphs)), _MOST_CHARACTERS)


def find_terms(texts: Sequence[str], table: CodeTable, user_words: Sequence[str] | None) -> Terms:
    """`texts` are the layers of one page after another. They are cut into jieba words unless `user_words` is None."""
    joined = "\n".join(texts)
    word_lengths = None
    if user_words is not None:
        from classify.text.words import cut

        word_lengths = [len(word) for word in cut(joined, user_words)]
    tokens = tokenize(joined, table, word_lengths)
    text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    sizes = np.diff(tokens.starts.searchsorted(text_starts))
    numbers = np.arange(len(texts), dtype=np.uint32)
    # A hash's high bits are its column within its layer.
    shifts = (32 - _BITS[numbers % LAYERS]).repeat(sizes)
    starts = LAYER_STARTS[numbers % LAYERS].repeat(sizes)
    owners = numbers.repeat(sizes)
    singles = (tokens.hashes >> shifts) + starts
    pairs = (pair_hashes(tokens.hashes) >> shifts[1:]) + starts[1:]
    return Terms(tokens, owners, singles, pairs, owners[1:] == owners[:-1])


def count_terms(terms: Terms, pages: int) -> SparseRows:
    """One sort counts every page's terms, for up to `MOST_PAGES_AT_ONCE` pages."""
    rows = terms.texts // np.uint32(LAYERS) << np.uint32(_COLUMN_BITS)
    keys = np.concatenate([rows | terms.singles, (rows[1:] | terms.pairs)[terms.paired]])
    keys, counts = tally(keys)
    ends = keys.searchsorted(np.arange(pages + 1, dtype=np.uint32) << np.uint32(_COLUMN_BITS)).astype(np.int32)
    columns = (keys & np.uint32(2**_COLUMN_BITS - 1)).view(np.int32)
    return SparseRows(np.minimum(counts, 255).astype(np.uint8), columns, ends)
