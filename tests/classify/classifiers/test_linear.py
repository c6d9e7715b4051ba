import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import make_classification
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from classify.classifiers import dual_descent
from classify.classifiers.linear import LinearSVM
from classify.errors import InputError


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("block_terms", [300, 10_000])
def test_it_converges_to_the_solution_of_liblinear(seed, block_terms, monkeypatch):
    monkeypatch.setattr(dual_descent, "_MOST_BLOCK_TERMS", block_terms)
    X, y = make_classification(150, 60, n_informative=20, n_classes=3, weights=[0.6, 0.3], random_state=seed)
    X = normalize(X)
    monkeypatch.setattr(dual_descent, "_SVM_TOLERANCE", 1e-9)
    ours = LinearSVM(C=1, even_odds=False).fit(X, y)
    theirs = LinearSVC(class_weight="balanced", intercept_scaling=0.3, tol=1e-8).fit(X, y)
    assert ours.class_scores(X) == pytest.approx(theirs.decision_function(X), abs=0.01)


def test_two_classes_have_two_scores_and_one_decision():
    X, y = np.eye(4), ["no", "no", "yes", "yes"]
    svm = LinearSVM().fit(X, y)
    assert svm.class_scores(X).shape == (4, 2)
    assert (svm.decision_function(X) > 0).tolist() == [False, False, True, True]
    assert svm.score(X, y) == 1


def test_a_bad_setting_is_refused():
    with pytest.raises(InputError):
        LinearSVM(C=0).fit(np.eye(2), [0, 1])


def test_it_passes_scikit_learns_estimator_checks():
    results = check_estimator(LinearSVM(), on_fail=None)
    assert len(results) > 40
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@pytest.mark.parametrize("layout", [np.array, csr_array])
def test_nan_is_refused(layout):
    X = layout(np.array([[1, 0], [0, np.nan]]))
    with pytest.raises(ValueError, match="NaN"):
        LinearSVM().fit(X, np.array([0, 1]))
    with pytest.raises(ValueError, match="NaN"):
        LinearSVM().fit(np.eye(2), [0, 1]).predict(X)
