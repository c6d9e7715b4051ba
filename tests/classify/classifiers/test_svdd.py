import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import minimize
from sklearn.datasets import make_blobs
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import OneClassSVM

from classify.classifiers import kernels, spheres
from classify.classifiers.svdd import MaxMarginSVDD

EXACT = 1e-6


def blobs(pages, seed=0, classes=3):
    X, y = make_blobs(pages, n_features=4, centers=classes, cluster_std=5, random_state=seed)
    return X / 10, y


def kernel_matrix(model, X, Y):
    settings = {"gamma": model.kernel_.gamma, "degree": model.degree, "coef0": 1}
    return pairwise_kernels(X, Y, model.kernel, filter_params=True, **settings)


def signed_alphas(model, pages):
    betas = np.zeros((pages, len(model.classes_)))
    betas[model.support_] = model.dual_coef_
    return betas


def upper_bounds(model, own):
    inner = (1 + model.margin) / max(1, model.outside * own.sum())
    return np.where(own, inner, model.margin / max(1, model.outside * min(own.sum(), (~own).sum())))


problems = given(
    seed=st.integers(0, 1000),
    kernel=st.sampled_from(["linear", "poly", "rbf"]),
    margin=st.sampled_from([0.0, 0.5, 4.0]),
    outside=st.sampled_from([0.01, 0.3, 0.5, 1.0]),
)


@problems
@settings(max_examples=25)
def test_reaches_the_optimum_of_a_generic_qp_solver(seed, **parameters):
    X, y = blobs(18, seed)
    model = MaxMarginSVDD(**parameters, gamma=1.0, tolerance=EXACT).fit(X, y)
    K, own = kernel_matrix(model, X, X), y == 0
    s = np.where(own, 1, -1)

    def dual(alpha):
        return (s * alpha) @ K @ (s * alpha) - (s * alpha) @ K.diagonal()

    sums = {"type": "eq", "fun": lambda a: [a[own].sum() - 1 - model.margin, a[~own].sum() - model.margin]}
    start = np.where(own, (1 + model.margin) / own.sum(), model.margin / (~own).sum())
    bounds = [(0, high + 1e-12) for high in upper_bounds(model, own)]
    generic = minimize(
        dual, start, bounds=bounds, constraints=sums, method="SLSQP", options={"ftol": 1e-12, "maxiter": 500}
    )
    assert dual(s * signed_alphas(model, len(y))[:, 0]) == pytest.approx(generic.fun, abs=1e-5)


@problems
@settings(max_examples=25)
def test_satisfies_the_kkt_conditions(seed, **parameters):
    X, y = blobs(60, seed)
    model = MaxMarginSVDD(**parameters, gamma=1.0, tolerance=EXACT).fit(X, y)
    K = kernel_matrix(model, X, X)
    for category, beta in enumerate(signed_alphas(model, len(y)).T):
        own = y == category
        alpha, bounds = np.where(own, beta, -beta), upper_bounds(model, own)
        assert (alpha[own].sum(), alpha[~own].sum()) == pytest.approx((1 + model.margin, model.margin))
        assert (alpha >= -1e-12).all() and (alpha <= bounds + 1e-12).all()
        distances = K.diagonal() - 2 * K @ beta + beta @ K @ beta
        assert model.squared_distances(X)[:, category] == pytest.approx(distances, abs=1e-8)
        radius, margin = model.squared_radii_[category], model.squared_margins_[category]
        trespass = np.where(own, distances - radius, radius + margin - distances)
        assert (trespass[alpha < bounds - 1e-8] < 1e-4).all()
        assert (trespass[alpha > 1e-8] > -1e-4).all()


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_without_a_margin_it_is_the_one_class_svm(share):
    X, y = blobs(120)
    new, _ = blobs(50, seed=1)
    model = MaxMarginSVDD(margin=0, outside=share, gamma=2.0, tolerance=EXACT).fit(X, y)
    for category in range(3):
        peer = OneClassSVM(nu=share, gamma=2.0, tol=1e-9).fit(X[y == category])
        depths = model.squared_radii_[category] - model.squared_distances(new)[:, category]
        assert depths == pytest.approx(2 * peer.decision_function(new) / peer.dual_coef_.sum(), abs=1e-4)


def test_decides_by_the_papers_rule_inside_one_several_or_no_spheres():
    X, y = blobs(450, classes=3)
    X, y, new = X[:150], y[:150], X[150:]
    model = MaxMarginSVDD(margin=0.1, outside=0.1, gamma=0.5, neighbours=3, tolerance=EXACT).fit(X, y)
    enclosed = model.squared_distances(X) <= model.squared_radii_ + 1e-5
    inside = model.squared_distances(new) <= model.squared_radii_
    assert {0, 1, 2} <= set(inside.sum(axis=1))
    distances = np.sqrt(2 - 2 * kernel_matrix(model, new, X))
    for guess, spheres_held, row in zip(model.predict(new), inside, distances, strict=True):
        candidates = np.flatnonzero(spheres_held) if spheres_held.any() else range(3)
        assert guess == min(candidates, key=lambda c: np.sort(row[(y == c) & enclosed[:, c]])[:3].mean())


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_small_working_sets_of_sparse_rows_give_the_same_spheres(kernel, monkeypatch):
    X, y = blobs(300)
    whole = MaxMarginSVDD(kernel=kernel, outside=0.5, tolerance=EXACT).fit(X, y)
    for module in (kernels, spheres):
        monkeypatch.setattr(module, "MAX_BLOCK_PAGES", 60)
    in_parts = MaxMarginSVDD(kernel=kernel, outside=0.5, tolerance=EXACT).fit(sparse.csr_array(X), y)
    assert in_parts.squared_distances(X) == pytest.approx(whole.squared_distances(X), abs=1e-3)


def test_a_category_keeps_a_bounded_number_of_pages():
    model = MaxMarginSVDD(kept_pages=5).fit(*blobs(90))
    assert model.enclosed_.shape[0] == 15
