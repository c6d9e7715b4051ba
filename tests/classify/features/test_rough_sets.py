from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from classify.features.rough_sets import graded_quality, reduct, strict_quality


@st.composite
def decision_tables(draw):
    """Small enough that equal rows, under one label or several, are common."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    pages, columns = draw(st.integers(2, 14)), draw(st.integers(1, 6))
    table = random.choice([0, 1, 7], (pages, columns), p=[0.6, 0.3, 0.1]).astype(float)
    return table, np.unique(random.integers(3, size=pages), return_inverse=True)[1]


def positive_region(table, categories, columns):
    """By the discernibility matrix: the rows that some column tells from each row of another category."""
    region = set(range(len(table)))
    for one, other in combinations(range(len(table)), 2):
        entry = {column for column in columns if table[one, column] != table[other, column]}
        if categories[one] != categories[other] and not entry:
            region -= {one, other}
    return region


@given(decision_tables())
def test_the_minimal_reduct_keeps_the_positive_region_and_needs_every_column(case):
    table, categories = case
    kept = set(np.flatnonzero(reduct(csr_array(table), categories, floor=0)))
    region = positive_region(table, categories, range(table.shape[1]))
    assert positive_region(table, categories, kept) == region
    assert all(positive_region(table, categories, kept - {column}) != region for column in kept)


@given(decision_tables(), st.integers(1, 6))
def test_a_reduct_stops_at_its_floor(case, floor):
    table, categories = case
    kept = np.flatnonzero(reduct(csr_array(table), categories, floor))
    assert len(kept) == max(min(floor, table.shape[1]), reduct(csr_array(table), categories, 0).sum())
    assert positive_region(table, categories, kept) == positive_region(table, categories, range(table.shape[1]))


def test_of_two_equal_columns_the_later_and_weaker_one_goes():
    assert reduct(csr_array([[1.0, 1], [0, 0]]), np.array([0, 1])).tolist() == [True, False]


@given(decision_tables())
def test_at_alpha_one_the_quality_is_the_classical_dependency(case):
    table, categories = case
    classical = [len(positive_region(table, categories, [column])) / len(table) for column in range(table.shape[1])]
    assert strict_quality(csr_array(table), categories, 1.0) == pytest.approx(classical)


def test_strict_quality_admits_a_block_that_is_exactly_alpha_pure():
    # Value 1: four of five agree. Value 7: its one row. Absent: two against two.
    column = csr_array(np.array([[1.0, 1, 1, 1, 1, 7, 0, 0, 0, 0]]).T)
    categories = np.array([0, 0, 0, 0, 1, 1, 0, 0, 1, 1])
    assert strict_quality(column, categories, 0.8) == pytest.approx([0.6])
    assert strict_quality(column, categories, 0.81) == pytest.approx([0.1])


def test_graded_quality_favours_neither_large_categories_nor_rare_terms():
    categories = np.array([0] * 8 + [1] * 2)
    everywhere, one_page, whole_category = [1.0] * 10, [1] + [0] * 9, [1] * 8 + [0] * 2
    quality = graded_quality(csr_array(np.array([everywhere, one_page, whole_category]).T), categories, 0.8)
    # Inclusions: (5 + 1) / 12, (1 + 1) / 3 and (8 + 1) / 10.
    assert quality == pytest.approx([0.5 / 0.8, (2 / 3) / 0.8, 1])
