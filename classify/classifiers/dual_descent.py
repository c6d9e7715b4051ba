"""One solver for linear SVMs and ridge regressions on sparse text, for many targets in the same passes."""

import math

import numpy as np

from classify.arrays import Floats, Matrix, squared_lengths

#: The value of the constant feature whose weight is the intercept: liblinear's `intercept_scaling`.
_CONSTANT = 0.3
#: A pass has at least so many blocks, of at most this size. Fewer blocks converge slowly, and more cost overhead.
_BLOCKS = 8
_MOST_BLOCK_PAGES = 4000
_MOST_BLOCK_TERMS = 1_000_000
_MOST_PASSES = 40
#: Training ends with a pass that raises the dual objective by less than this share.
_SVM_TOLERANCE = 0.02
_RIDGE_TOLERANCE = 0.005
_NEWTON_STEPS = 6


def solve_svm(X: Matrix, signs: Floats, costs: Floats, variances: Floats | None = None) -> tuple[Floats, Floats]:
    """The weights (features, machines) and intercepts of one SVM for each column of `signs` and `costs`.

    `variances`, of the weights' shape, lets some weights grow more freely than others. By default all are 1.
    """
    return _solve(X, signs, np.ones_like(signs), 1 / (2 * costs), 0, _SVM_TOLERANCE, variances)


def solve_ridge(X: Matrix, targets: Floats, penalties: Floats) -> tuple[Floats, Floats]:
    """The same for ridge regressions on the columns of `targets`. A page with a higher penalty counts for less."""
    ridges = np.broadcast_to(penalties[:, None], targets.shape)
    return _solve(X, np.ones_like(targets), targets, ridges, least_alpha=-np.inf, tolerance=_RIDGE_TOLERANCE)


def _solve(
    X: Matrix,
    signs: Floats,
    margins: Floats,
    ridges: Floats,
    least_alpha: float,
    tolerance: float,
    variances: Floats | None = None,
) -> tuple[Floats, Floats]:
    """Block coordinate descent on the dual: minimise ½‖w‖² + Σ (½ ridge·α² − margin·α), where w = Σ sign·α·x.

    Pages are nearly orthogonal, apart from what all of them share. So a whole block can step at once, as if its Gram
    matrix were a diagonal plus a constant, and an exact line search makes up for the difference.
    """
    pages, machines = signs.shape
    blocks = max(_BLOCKS, math.ceil(pages / _MOST_BLOCK_PAGES), math.ceil(X.nnz / _MOST_BLOCK_TERMS))
    # More blocks converge faster, up to about twice as fast, so a pass of the same gain leaves less to do.
    tolerance *= min(blocks / _BLOCKS, 2)
    squares = np.concatenate([_squares(X[rows], variances) for rows in np.array_split(np.arange(pages), blocks)])
    mean = X.T @ np.full(pages, 1 / pages, dtype=np.float32)
    shared = _squares(mean[None], variances)[0] + _CONSTANT**2
    alphas = np.zeros_like(signs)
    weights = np.zeros((X.shape[1], machines), dtype=np.float32)
    intercept = np.zeros(machines, dtype=np.float32)
    random = np.random.default_rng(0)
    for _ in range(_MOST_PASSES):
        gain = 0.0
        for rows in np.array_split(random.permutation(pages), blocks):
            block = X[rows]
            sign = signs[rows]
            ridge = ridges[rows]
            alpha = alphas[rows]
            gradient = sign * (block @ weights + intercept) - margins[rows] + ridge * alpha
            step = _step(gradient, sign, least_alpha - alpha, squares[rows] + ridge, shared)
            row_sum = block.T @ (sign * step)
            weight_change = row_sum if variances is None else row_sum * variances
            signed_sum = (sign * step).sum(axis=0)
            slope = -(gradient * step).sum(axis=0)
            curvature = np.einsum("ij,ij->j", weight_change, row_sum) + (_CONSTANT * signed_sum) ** 2
            curvature += (ridge * step**2).sum(axis=0)
            length = np.clip(slope / np.maximum(curvature, 1e-20), 0, 1)
            alphas[rows] += length * step
            weight_change *= length
            weights += weight_change
            intercept += _CONSTANT**2 * signed_sum * length
            gain += float((length * slope).sum())
        if gain <= tolerance * (alphas * margins).sum():
            break
    return weights, intercept


def _squares(X: Matrix, variances: Floats | None) -> Floats:
    """Each row's squared length, as each machine measures it."""
    return squared_lengths(X)[:, None] if variances is None else (X * X) @ variances


def _step(gradient: Floats, sign: Floats, least: Floats, diagonal: Floats, shared: Floats) -> Floats:
    """The best change of α under the model Gram matrix, by Newton's method on each machine's sum of signed changes."""
    total = np.zeros(sign.shape[1], dtype=np.float32)
    for _ in range(_NEWTON_STEPS):
        step = np.maximum(-(gradient + shared * sign * total) / diagonal, least)
        free_slopes = np.where(step > least, 1 / diagonal, 0)
        total += ((sign * step).sum(axis=0) - total) / (1 + shared * free_slopes.sum(axis=0))
    return step
