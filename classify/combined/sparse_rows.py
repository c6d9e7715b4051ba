"""Split a large CSR matrix into batches of rows, and join batches again."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from classify.arrays import Indices, Matrix, SparseRows

#: Batches this small stay in the processor's cache.
_BATCH_TERMS = 200_000


def terms_in(matrix: Matrix, rows: Indices) -> int:
    return int(np.diff(matrix.indptr)[rows].sum())


def row_batches(matrix: Matrix, rows: Indices) -> Iterator[SparseRows]:
    batch_count = max(1, min(len(rows), terms_in(matrix, rows) // _BATCH_TERMS))
    for part in np.array_split(rows, batch_count):
        batch = matrix[part]
        yield SparseRows(batch.data, batch.indices, batch.indptr)


def concatenate_rows(batches: Sequence[SparseRows]) -> SparseRows:
    values = np.concatenate([batch.data for batch in batches])
    columns = np.concatenate([batch.indices for batch in batches])
    return SparseRows(values, columns, _row_ends([np.diff(batch.indptr) for batch in batches], len(values)))


def stack_rows(batches: Iterable[SparseRows], width: int, dtype: type, room: int = 0) -> Matrix:
    """One CSR matrix. Its arrays grow in place, where SciPy's `vstack` would need the memory twice.

    They start with `room` for so many terms. That is quicker than growing, and what stays unused takes no memory.
    """
    from scipy.sparse import csr_array

    values: np.ndarray = np.empty(room, dtype)
    columns = np.empty(room, np.int32)
    total = 0
    sizes = []
    for batch in batches:
        start = total
        total += len(batch.data)
        if total > len(values):
            _resize([values, columns], total + total // 16)
        values[start:total] = batch.data
        columns[start:total] = batch.indices
        sizes.append(np.diff(batch.indptr))
    _resize([values, columns], total)
    ends = _row_ends(sizes, total)
    return csr_array((values, columns, ends), shape=(len(ends) - 1, width))


def _resize(arrays: list[np.ndarray], size: int) -> None:
    """In place, so no view of them may exist."""
    for array in arrays:
        array.resize(size, refcheck=False)


def row_sums(values: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """`values` has an entry for each term of a CSR matrix, and `ends` is its `indptr`."""
    starts = ends[:-1]
    has_terms = starts < ends[1:]  # `reduceat` would give an empty row the next one's first value
    sums = np.zeros(len(starts), values.dtype)
    sums[has_terms] = np.add.reduceat(values, starts[has_terms])
    return sums


def split_rows(columns: np.ndarray, ends: np.ndarray, starts: Indices) -> Indices:
    """The `indptr` that cuts each row into one part for each range of columns. A row's columns must be in order.

    `starts` has each range's first column, and then the matrix's width.
    """
    offsets = np.arange(len(ends) - 1) * starts[-1]
    keys = offsets.repeat(np.diff(ends))
    keys += columns
    return np.append(0, keys.searchsorted(offsets[:, None] + starts[1:]))


def tally(values: np.ndarray) -> tuple[np.ndarray, Indices]:
    """`np.unique` with counts, in two thirds of its time. It sorts `values` in place."""
    values.sort()
    is_last = np.ones(len(values), dtype=bool)
    np.not_equal(values[:-1], values[1:], out=is_last[:-1])
    lasts = np.flatnonzero(is_last)
    return values.take(lasts), np.diff(lasts, prepend=-1)


def _row_ends(sizes: list[np.ndarray], total: int) -> np.ndarray:
    return np.concatenate([[0], *sizes]).cumsum(dtype=np.int32 if total < 2**31 else np.int64)
