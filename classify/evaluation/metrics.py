"""Scores of predicted against true labels, each with its sample size and a 95% interval."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from classify.errors import TrainingError
from classify.tree import Parents, lineage

#: Not a `type` statement, which would give it a name of its own in the API's schema.
type Interval = tuple[float, float]
type PageLabels = Collection[str]

#: The normal quantile of a two-sided 95% interval.
_Z = 1.959964
_CURVE_POINTS = 50


@dataclass(frozen=True, slots=True)
class Average:
    precision: float
    recall: float
    f1: float
    f1_interval: Interval


@dataclass(frozen=True, slots=True)
class CategoryScores:
    label: str
    #: Pages that belong to the category, and pages that were filed under it.
    support: int
    predicted: int
    precision: float
    recall: float
    f1: float
    precision_interval: Interval
    recall_interval: Interval
    f1_interval: Interval


@dataclass(frozen=True, slots=True)
class Level:
    """The scores when every label is cut short at one depth of the tree."""

    categories: list[CategoryScores]
    micro: Average
    macro: Average


@dataclass(frozen=True, slots=True)
class Scores:
    n: int
    #: The share of pages that got exactly their own labels.
    accuracy: float
    accuracy_interval: Interval
    micro: Average
    #: The mean over the categories that have pages.
    macro: Average
    categories: list[CategoryScores]
    #: confusion[i][j] counts the pages of labels[i] that were filed under labels[j]. It is empty unless
    #: every page has one label and got one.
    labels: list[str]
    confusion: list[list[int]]
    #: From the top of the tree down. Empty where no label has a parent.
    levels: list[Level] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class CoveragePoint:
    """What a threshold lets through: the share of pages, and the share of those that are filed rightly."""

    threshold: float
    coverage: float
    precision: float
    n: int


def wilson_interval(hits: int, n: int) -> Interval:
    if n == 0:
        return 0.0, 1.0
    spread = _Z * math.sqrt(hits * (n - hits) / n + _Z**2 / 4)
    centre = hits + _Z**2 / 2
    low = (centre - spread) / (n + _Z**2) if hits else 0.0
    high = (centre + spread) / (n + _Z**2) if hits < n else 1.0
    return low, high


def score(truth: Sequence[str], predicted: Sequence[str]) -> Scores:
    labels = sorted({*truth, *predicted})
    index = {label: i for i, label in enumerate(labels)}
    cells = [index[true] * len(labels) + index[guess] for true, guess in zip(truth, predicted, strict=True)]
    if not cells:
        raise TrainingError("There are no labelled pages to score")
    return score_confusion(labels, np.bincount(cells, minlength=len(labels) ** 2).reshape(len(labels), -1))


def score_sets(truth: Sequence[PageLabels], predicted: Sequence[PageLabels], parents: Parents | None = None) -> Scores:
    """`score` for pages that may have any number of labels, and get any number."""
    if all(len(labels) == 1 for labels in (*truth, *predicted)):
        scores = score([label for [label] in truth], [label for [label] in predicted])
    else:
        level = _level(truth, predicted)
        exact = sum(set(true) == set(guessed) for true, guessed in zip(truth, predicted, strict=True))
        interval = wilson_interval(exact, len(truth))
        names = [category.label for category in level.categories]
        scores = Scores(len(truth), exact / len(truth), interval, level.micro, level.macro, level.categories, names, [])
    lineages = {label: lineage(label, parents or {}) for label in scores.labels}
    depth = max(map(len, lineages.values()), default=1)
    if depth == 1:
        return scores
    levels = []
    for length in range(1, depth + 1):
        cut_short = {label: path[:length][-1] for label, path in lineages.items()}
        level_truth = [{cut_short[label] for label in labels} for labels in truth]
        level_predicted = [{cut_short[label] for label in labels} for labels in predicted]
        levels.append(_level(level_truth, level_predicted))
    return replace(scores, levels=levels)


def _level(truth: Sequence[PageLabels], predicted: Sequence[PageLabels]) -> Level:
    support = Counter(label for labels in truth for label in labels)
    filed = Counter(label for labels in predicted for label in labels)
    hits = Counter(label for true, guessed in zip(truth, predicted, strict=True) for label in guessed if label in true)
    categories = [
        _category_scores(label, hits[label], support[label], filed[label]) for label in sorted(support | filed)
    ]
    pooled = _category_scores("", hits.total(), support.total(), filed.total())
    micro = Average(pooled.precision, pooled.recall, pooled.f1, pooled.f1_interval)
    supported = [category for category in categories if category.support]
    return Level(categories, micro, _macro_average(supported) if supported else micro)


def score_confusion(labels: Sequence[str], confusion: ArrayLike) -> Scores:
    table = np.asarray(confusion)
    n = int(table.sum())
    hits = int(table.trace())
    counts = zip(labels, table.diagonal().tolist(), table.sum(1).tolist(), table.sum(0).tolist(), strict=True)
    categories = [_category_scores(*row) for row in counts]
    accuracy = hits / n
    interval = wilson_interval(hits, n)
    micro = Average(accuracy, accuracy, accuracy, interval)  # one label a page makes all three equal
    macro = _macro_average([category for category in categories if category.support])
    return Scores(n, accuracy, interval, micro, macro, categories, list(labels), table.tolist())


def _category_scores(label: str, hits: int, support: int, predicted: int) -> CategoryScores:
    # F1 = 2J / (1 + J), where the Jaccard index J is a plain proportion and so has a Wilson interval.
    low, high = (2 * j / (1 + j) for j in wilson_interval(hits, support + predicted - hits))
    return CategoryScores(
        label,
        support,
        predicted,
        precision=hits / max(predicted, 1),
        recall=hits / max(support, 1),
        f1=2 * hits / max(support + predicted, 1),
        precision_interval=wilson_interval(hits, predicted),
        recall_interval=wilson_interval(hits, support),
        f1_interval=(low, high),
    )


def _macro_average(categories: list[CategoryScores]) -> Average:
    precision, recall, f1 = np.mean([(c.precision, c.recall, c.f1) for c in categories], axis=0).tolist()
    # The categories' margins add in quadrature, with each variance doubled: one mistake lowers two categories' F1.
    margins = np.array([(c.f1 - c.f1_interval[0], c.f1_interval[1] - c.f1) for c in categories])
    below, above = np.minimum(np.sqrt(2 * (margins**2).sum(0)), margins.sum(0)) / len(categories)
    return Average(precision, recall, f1, (max(0.0, f1 - float(below)), min(1.0, f1 + float(above))))


def coverage_curve(right: Sequence[bool], known: Sequence[float]) -> list[CoveragePoint]:
    """Precision against coverage, as the threshold on `known` rises from accepting every page."""
    if not len(known):
        return []
    hits = np.asarray(right)
    values = np.asarray(known)
    curve = []
    for threshold in np.unique(np.quantile(values, np.arange(_CURVE_POINTS) / _CURVE_POINTS, method="lower")):
        kept = values >= threshold
        curve.append(CoveragePoint(float(threshold), float(kept.mean()), float(hits[kept].mean()), int(kept.sum())))
    return curve


def calibration_error(right: Sequence[bool], confidence: Sequence[float]) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, over ten bins of equal width."""
    values = np.asarray(confidence)
    gaps = np.bincount(np.minimum(values * 10, 9).astype(int), weights=values - np.asarray(right))
    return float(np.abs(gaps).sum() / len(values))
