"""A linear SVM for each category against the rest, all trained in the same passes over the pages."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from classify.estimator import LightEstimator
from classify.parameters import Positive, check_parameters


class LinearSVM(LightEstimator):
    """Squared hinge loss, with each category weighing the same however few pages it has.

    After fitting: `classes_`, `weights_` (features × classes) and `intercept_` (classes).
    """

    def __init__(self, C: Positive = 1.0) -> None:
        self.C = C

    def fit(self, X: Any, y: ArrayLike) -> Self:
        from sklearn.svm import LinearSVC

        check_parameters(self)
        svm = LinearSVC(C=self.C, class_weight="balanced", dual=True, tol=0.1, random_state=0).fit(X, y)
        signs = np.array([-1, 1] if len(svm.classes_) == 2 else 1, dtype=np.float32)
        self.classes_ = svm.classes_
        self.weights_ = np.ascontiguousarray(svm.coef_.T, dtype=np.float32) * signs
        self.intercept_ = svm.intercept_.astype(np.float32) * signs
        return self

    def class_scores(self, X: Any) -> NDArray[np.float32]:
        return X @ self.weights_ + self.intercept_

    def predict(self, X: Any) -> NDArray[Any]:
        return self.classes_[self.class_scores(X).argmax(axis=1)]
