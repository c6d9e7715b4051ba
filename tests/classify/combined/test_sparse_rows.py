import numpy as np
import pytest
from scipy.sparse import csr_array

from classify.combined.sparse_rows import row_batches, row_sums, split_rows, stack_rows, tally

DENSE = np.array([[1, 0, 2, 3, 0], [0, 0, 0, 0, 0], [0, 4, 0, 0, 5], [0, 0, 0, 0, 0]], dtype=np.float32)


@pytest.mark.parametrize("room", [0, 4, 5, 1000])
def test_rows_are_stacked_whatever_the_room(room):
    matrix = csr_array(DENSE)
    batches = (batch for row in range(4) for batch in row_batches(matrix, np.array([row])))
    stacked = stack_rows(batches, 5, np.float32, room)
    assert stacked.toarray().tolist() == DENSE.tolist()
    assert len(stacked.data) == 5


def test_rows_are_split_at_ranges_of_columns_of_which_some_are_empty():
    matrix = csr_array(DENSE)
    ends = split_rows(matrix.indices, matrix.indptr, np.array([0, 2, 2, 5]))
    assert row_sums(matrix.data, ends).reshape(4, 3).tolist() == [[1, 0, 5], [0, 0, 0], [4, 0, 5], [0, 0, 0]]


@pytest.mark.parametrize(
    ("values", "distinct", "counts"), [([], [], []), ([7], [7], [1]), ([3, 0, 3, 9, 3, 0], [0, 3, 9], [2, 3, 1])]
)
def test_values_are_tallied(values, distinct, counts):
    assert [part.tolist() for part in tally(np.array(values, dtype=np.int32))] == [distinct, counts]
