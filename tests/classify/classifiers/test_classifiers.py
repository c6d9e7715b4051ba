import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from classify.classifiers import kernel_svm, kernels
from classify.classifiers.kernel_svm import OneVsOneSVM, OneVsRestSVM
from classify.classifiers.kernels import Kernel
from classify.classifiers.neighbours import CosineKNN
from classify.classifiers.network import BackPropagationNetwork
from classify.classifiers.svdd import MaxMarginSVDD
from classify.errors import InputError

X, Y = make_blobs(300, n_features=5, centers=4, cluster_std=5, random_state=0)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "classifier",
    [
        MaxMarginSVDD(),
        MaxMarginSVDD(kernel="linear"),
        OneVsOneSVM(),
        OneVsRestSVM(),
        CosineKNN(),
        BackPropagationNetwork(),
    ],
    ids=["svdd", "linear-svdd", "svm-ovo", "svm-ovr", "knn", "bp"],
)
def test_passes_scikit_learns_estimator_checks(classifier):
    results = check_estimator(classifier, on_fail=None)
    assert len(results) > 40
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@pytest.mark.parametrize("name", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("pages", [3, 100])
def test_kernels_of_sparse_rows_with_common_and_rare_columns(name, pages):
    random = np.random.default_rng(0)
    rows = random.random((200, 60)) * (random.random((200, 60)) < 1 / np.arange(1, 61))
    expected = pairwise_kernels(rows[:pages], rows, name, filter_params=True, gamma=0.7, degree=3, coef0=1)
    kernel, rows = Kernel(name, 0.7, 3), sparse.csr_array(rows)
    assert kernel(rows[:pages], rows) == pytest.approx(expected)
    assert kernel.diagonal(rows[:pages]) == pytest.approx(expected.diagonal())


def test_one_against_one_is_scikit_learns_svc():
    peer = SVC(C=10, gamma=0.01, break_ties=True, tol=1e-6).fit(X[:150], Y[:150])
    assert (OneVsOneSVM(gamma=0.01).fit(X[:150], Y[:150]).predict(X) == peer.predict(X)).all()


@pytest.mark.parametrize("block", [5000, 200])
def test_one_against_the_rest_is_scikit_learns_also_when_solved_in_parts(block, monkeypatch):
    for module in (kernels, kernel_svm):
        monkeypatch.setattr(module, "MAX_BLOCK_PAGES", block)
    peer = OneVsRestClassifier(SVC(C=10, gamma=0.005)).fit(X, Y)
    assert OneVsRestSVM(gamma=0.005).fit(X, Y).class_scores(X) == pytest.approx(peer.decision_function(X), abs=0.1)


def test_knn_is_scikit_learns_with_similarity_as_the_vote():
    peer = KNeighborsClassifier(7, metric="cosine", weights=lambda distances: 1 - distances).fit(X[:150], Y[:150])
    assert (CosineKNN(neighbours=7).fit(X[:150], Y[:150]).predict(X) == peer.predict(X)).all()


@pytest.mark.parametrize("setting", [{"margin": -1}, {"kernel": "RBF"}, {"neighbours": 3.0}, {"gamma": "1"}])
def test_a_bad_setting_from_python_is_named(setting):
    with pytest.raises(InputError, match=f"{next(iter(setting))} must be"):
        MaxMarginSVDD(**setting).fit(X, Y)
