"""The training pages, with their terms counted once for every fold to pick its rows from."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from classify.arrays import Indices
from classify.combined.features import CombinedFeatures, Vectors
from classify.combined.layers import usual_most_terms
from classify.combined.sparse_rows import row_batches
from classify.document import Document
from classify.limits import MEGABYTE
from classify.parts.batch import Batch

#: A batch keeps its pages' vectors, so its size bounds the memory.
_BATCH_PAGES = 500
#: Larger than the arrays that training makes and frees for each batch.
_REUSED_BYTES = 16 * MEGABYTE


def _reuse_freed_memory() -> None:
    """glibc hands a freed block back to the system unless it has seen a larger one freed: see mallopt(3).

    Getting the memory again for every batch would take a tenth of a training's time.
    """
    np.empty(_REUSED_BYTES, np.uint8)


class Corpus:
    def __init__(self, documents: Sequence[Document], features: CombinedFeatures) -> None:
        """`features` is unfitted. Copies of it that are fitted to any rows can weigh these counts."""
        _reuse_freed_memory()
        self.documents = documents
        self.features = features
        self.counts = features.count(documents, room=sum(map(usual_most_terms, documents)))
        #: The number of distinct terms in each page.
        self.term_counts = np.diff(self.counts.indptr)

    @cached_property
    def scripts(self) -> Indices:
        """Each page's writing system. The first fit to need it finds it, while the others go on."""
        return self.features.scripts(self.documents)

    def batches(self, rows: Indices) -> Iterator[Batch]:
        for part in np.array_split(rows, len(rows) // _BATCH_PAGES + 1):
            yield CorpusBatch(self, part)


class CorpusBatch(Batch):
    """Some rows of a corpus, which need no counting."""

    def __init__(self, corpus: Corpus, rows: Indices) -> None:
        super().__init__([corpus.documents[row] for row in rows])
        self._corpus = corpus
        self._rows = rows

    def scripts(self, features: CombinedFeatures) -> np.ndarray:
        return self._corpus.scripts[self._rows]

    def _vectorize(self, features: CombinedFeatures) -> Vectors:
        return Vectors.join([features.weigh(counts) for counts in row_batches(self._corpus.counts, self._rows)])
