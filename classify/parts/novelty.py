"""The part that measures whether a page is like those of any category, whichever scorer picks the category.

A `NoveltyModel` has seen only the categories' own pages. A `RelevanceModel` has also seen what they are not.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from classify.arrays import Floats, Indices
from classify.combined.sparse_rows import row_sums
from classify.parts.batch import Batch
from classify.parts.scorers import LinearScorer

#: Each but coverage is about the category that the linear model likes best.
NOVELTY_FEATURES = (
    "margin",  # the SVM's score
    "support",  # the part of that score that comes from positive weights
    "coverage",  # the share of the page's weight that lies in known terms
    "specificity",  # the mean naive Bayes log-odds of the page's terms
    "nearness",  # the cosine with the centre of the SVDD sphere
    "radius",  # that sphere's R²
)


class Novelty(NamedTuple):
    """One row for each page."""

    #: Shape (pages, features). Rejection weighs them.
    features: Floats
    #: The share of the page's weight that lies in known terms, and the number of those terms.
    coverage: Floats
    sizes: Indices
    #: Whether the page has letters, in a script that the model has learnt.
    legible: np.ndarray

    @classmethod
    def join(cls, parts: Iterable[Novelty]) -> Novelty:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: np.ndarray) -> Novelty:
        return Novelty(*(column[rows] for column in self))


def _page_terms(batch: Batch, linear: LinearScorer) -> tuple[np.ndarray, Indices]:
    """A mask of the known terms without those of the edges, whose columns come last, and each page's count."""
    _, columns, ends = batch.vectors(linear.features).rows
    is_page_term = columns < linear.features.columns_before(layer=1)
    return is_page_term, row_sums(is_page_term.astype(np.intp), ends)


def _novelty(batch: Batch, linear: LinearScorer, scripts: np.ndarray, features: Floats, sizes: Indices) -> Novelty:
    in_learnt_script = scripts[batch.scripts(linear.features)]
    return Novelty(features, batch.vectors(linear.features).coverage, sizes, in_learnt_script & (sizes > 0))


@dataclass(frozen=True)
class NoveltyModel:
    """Its features are the `NOVELTY_FEATURES`."""

    #: Where the recipe is itself linear, this is the model's own scorer.
    linear: LinearScorer
    #: Shape (categories, whole-page terms, 2): a term's log-odds for the category, and its place in the SVDD centre.
    profiles: np.ndarray
    #: R² of each category's SVDD sphere.
    radii: Floats
    #: For each script, whether training had pages in it.
    scripts: np.ndarray

    def measure(self, batch: Batch, linear_scores: Floats) -> Novelty:
        (values, columns, ends), coverage = batch.vectors(self.linear.features)
        best = linear_scores.argmax(axis=1)
        best_of_term = np.repeat(best, np.diff(ends))
        weights = self.linear.classifier.weights_[columns, best_of_term]
        support = row_sums(values * np.maximum(weights, 0), ends)

        is_page_term, sizes = _page_terms(batch, self.linear)
        page_ends = np.concatenate([[0], sizes.cumsum()])
        page_values = values[is_page_term]
        profiles = self.profiles[best_of_term[is_page_term], columns[is_page_term]]
        log_odds = row_sums(page_values * profiles[:, 0], page_ends)
        nearness = row_sums(page_values * profiles[:, 1], page_ends)
        specificity = log_odds / (row_sums(page_values, page_ends) + 1e-6)

        measures = [linear_scores.max(axis=1), support, coverage, specificity, nearness, self.radii[best]]
        features = np.column_stack(measures).astype(np.float32)
        return _novelty(batch, self.linear, self.scripts, features, sizes)


@dataclass(frozen=True)
class RelevanceModel:
    """Its one feature is the top score of a regression of each category against all else in a stream."""

    linear: LinearScorer
    scripts: np.ndarray

    def measure(self, batch: Batch, linear_scores: Floats) -> Novelty:
        top_scores = linear_scores.max(axis=1, keepdims=True)
        _, sizes = _page_terms(batch, self.linear)
        return _novelty(batch, self.linear, self.scripts, top_scores, sizes)
