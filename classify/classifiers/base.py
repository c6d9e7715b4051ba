"""The scikit-learn plumbing that the classifiers share."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from classify.parameters import check_parameters

#: A CSR matrix or a dense array, with one row for each page.
Rows = Any
Floats = NDArray[np.floating]
Indices = NDArray[np.intp]

_ACCEPTED = {"accept_sparse": "csr", "dtype": (np.float64, np.float32)}


class Classifier(ClassifierMixin, BaseEstimator):
    """A subclass learns from rows and category numbers in `_fit`, and scores rows in `_scores`."""

    def fit(self, X: Rows, y: ArrayLike) -> Self:
        check_parameters(self)
        X, y = validate_data(self, X, y, **_ACCEPTED)
        check_classification_targets(y)
        self.classes_, categories = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("Training needs two or more categories, but there is only one class")
        self._fit(X, categories)
        return self

    def class_scores(self, X: Rows) -> Floats:
        """Shape (pages, categories), also for two categories. Higher is better."""
        return self._scores(self._checked(X))

    def decision_function(self, X: Rows) -> Floats:
        scores = self.class_scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Rows) -> NDArray[Any]:
        best = self.class_scores(X).argmax(axis=1)
        return self.classes_[best]

    def _checked(self, X: Rows) -> Rows:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_ACCEPTED)

    def _fit(self, rows: Rows, categories: Indices) -> None:
        raise NotImplementedError

    def _scores(self, rows: Rows) -> Floats:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
