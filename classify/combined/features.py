"""The default feature scheme: tag weights, position layers, rough-set weights and a reduct, on hashed terms."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from classify.arrays import Floats, Indices, Matrix, SparseRows
from classify.combined import layers
from classify.combined.layers import LAYER_STARTS, LAYERS, WIDTH
from classify.combined.sparse_rows import concatenate_rows, row_batches, row_sums, split_rows, stack_rows, terms_in
from classify.combined.term_weights import choose_terms
from classify.combined.tokens import spelling_table
from classify.document import Document, as_documents
from classify.estimator import LightEstimator
from classify.parallel.batches import batched
from classify.parallel.threads import map_threads
from classify.parameters import Between, TokenKind, check_parameters, parameterised
from classify.text.scripts import main_scripts

#: Batches this small stay in the processor's cache.
_BATCH_CHARACTERS = 150_000
#: The limit on terms times categories, which sets the size of a model.
_MOST_WEIGHTS = 3_000_000
#: Sublinear tf, for each count that a byte holds.
_LOG_COUNTS = 1 + np.log(np.arange(256, dtype=np.float32).clip(1))

type Documents = Iterable[Document | str]


class Vectors(NamedTuple):
    rows: SparseRows
    #: For each page, the share of its weight that lies in kept terms.
    coverage: Floats

    @classmethod
    def join(cls, parts: Sequence[Vectors]) -> Vectors:
        if len(parts) == 1:
            return parts[0]
        return cls(concatenate_rows([part.rows for part in parts]), np.concatenate([part.coverage for part in parts]))


class _Lookup(NamedTuple):
    #: For each hash, one more than its place among the kept terms, or 0.
    places: NDArray[np.int32]
    #: `LAYER_STARTS`, as places.
    layer_starts: Indices
    #: What a term that was not kept is taken to weigh.
    mean_weight: float


@parameterised
class CombinedFeatures(LightEstimator):
    """Documents or texts to sparse rows. Each layer has a fixed length, so a short one is not drowned by the body.

    After `fit`, `columns_` holds the kept hashes and `weights_` their weights. docs/accuracy.md measures each default.
    """

    tokens: TokenKind = "chars"
    user_words: Sequence[str] = ()
    tag_weights: bool = True
    #: The length of each opening and ending layer, against 1 for the whole page.
    edge_weight: Annotated[float, Between(0, 10)] = 0.3
    rough_set_power: Annotated[float, Between(0, 4)] = 1.0
    #: The size of the reduct.
    terms: Annotated[int, Between(100)] = 60_000

    def fit(self, X: Documents, y: ArrayLike) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Documents, y: ArrayLike) -> Matrix:
        counts = self.count(X)
        categories = np.unique(y, return_inverse=True)[1]
        if len(categories) != counts.shape[0]:
            raise ValueError(f"There are {counts.shape[0]} documents but {len(categories)} labels")
        rows = np.arange(counts.shape[0])
        return self.fit_counts(counts, rows, categories).matrix(counts, rows)

    def transform(self, X: Documents) -> Matrix:
        self._check_fitted("columns_")
        counts = self.count(X)
        return self.matrix(counts, np.arange(counts.shape[0]))

    def count(self, pages: Documents, room: int = 0) -> Matrix:
        """A sparse matrix of term counts. It depends on no label, so one serves every fold. See `stack_rows`."""
        return stack_rows(map_threads(self.count_batch, self.batches(pages)), WIDTH, np.uint8, room)

    def fit_counts(self, counts: Matrix, rows: Indices, categories: Indices) -> Self:
        check_parameters(self)
        limit = min(self.terms, _MOST_WEIGHTS // (int(categories.max()) + 1))
        self.table_ = self.table
        self.columns_, self.weights_ = choose_terms(counts, rows, categories, limit, self.rough_set_power)
        vars(self).pop("_lookup", None)
        return self

    def matrix(self, counts: Matrix, rows: Indices) -> Matrix:
        batches = (self.weigh(batch).rows for batch in row_batches(counts, rows))
        return stack_rows(batches, len(self.columns_), np.float32, room=terms_in(counts, rows))

    @property
    def table(self) -> NDArray[np.uint16]:
        """A fitted scheme keeps the spellings that it was fitted with."""
        return self.table_ if hasattr(self, "table_") else spelling_table()

    def columns_before(self, layer: int) -> int:
        return int(self.columns_.searchsorted(np.int32(LAYER_STARTS[layer])))

    def batches(self, pages: Documents) -> Iterator[list[list[str]]]:
        """Each page's layers, in batches that `count_batch` can take."""
        # Every page adds at least this to a batch's size, so that no batch exceeds `MOST_PAGES_AT_ONCE`.
        least_weight = _BATCH_CHARACTERS // (layers.MOST_PAGES_AT_ONCE - 1) + 1
        texts = (layers.layer_texts(document, self.tag_weights) for document in as_documents(pages))
        return batched(texts, _BATCH_CHARACTERS, lambda page: least_weight + len(page[0]))

    def scripts(self, documents: Sequence[Document]) -> Indices:
        """The writing system that each page is mainly in."""
        texts = (layers.layer_texts(document, self.tag_weights)[0] for document in documents)
        return np.concatenate([main_scripts(batch, self.table) for batch in batched(texts, 1000)])

    def find_terms(self, texts: Sequence[str]) -> layers.Terms:
        return layers.find_terms(texts, self.table, self.user_words if self.tokens == "words" else None)

    def count_batch(self, pages: list[list[str]]) -> SparseRows:
        terms = self.find_terms([text for page in pages for text in page])
        return layers.count_terms(terms, len(pages))

    def weigh(self, counts: SparseRows) -> Vectors:
        """Drop the terms that were not kept, weigh the others, and scale each layer of each page to its length."""
        lookup = self._lookup
        found = lookup.places.take(counts.indices, mode="wrap")  # the quickest mode; none is out of range
        kept = np.flatnonzero(found > 0)
        columns = found.take(kept) - 1
        ends = kept.searchsorted(counts.indptr).astype(np.int32)
        values = _LOG_COUNTS.take(counts.data.take(kept))
        values *= self.weights_.take(columns)

        layer_ends = split_rows(columns, ends, lookup.layer_starts)
        squares = row_sums(values * values, layer_ends).reshape(-1, LAYERS).astype(float)
        lengths = np.array([1] + [self.edge_weight] * (LAYERS - 1))
        scales = lengths / np.linalg.norm(lengths) / np.sqrt(np.maximum(squares, 1e-12))
        values *= scales.astype(np.float32).repeat(np.diff(layer_ends))

        kept_squares = squares.sum(axis=1)
        dropped_squares = (np.diff(counts.indptr) - np.diff(ends)) * lookup.mean_weight**2
        coverage = kept_squares / np.maximum(kept_squares + dropped_squares, 1e-12)
        return Vectors(SparseRows(values, columns, ends), coverage)

    @cached_property
    def _lookup(self) -> _Lookup:
        places = np.zeros(WIDTH, dtype=np.int32)
        places[self.columns_] = np.arange(1, len(self.columns_) + 1)
        layer_starts = self.columns_.searchsorted(LAYER_STARTS)
        return _Lookup(places, layer_starts, float(self.weights_.sum()) / max(len(self.weights_), 1))
