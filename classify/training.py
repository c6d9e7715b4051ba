"""From examples to a model, and to its scores on held-out pages."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from classify.assessment import Assessment, HeldOutPage
from classify.errors import Message, TrainingError, message
from classify.evaluation import coverage_curve, score
from classify.example import Example
from classify.folds import site_folds, stratified_folds
from classify.methods import Recipe
from classify.model import Model

Progress = Callable[[float, Message], None]
DEFAULT_RECIPE = Recipe()


def train(examples: Iterable[Example], recipe: Recipe = DEFAULT_RECIPE, progress: Progress | None = None) -> Model:
    labelled = [example for example in examples if example.label]
    labels = sorted({str(example.label) for example in labelled})
    if len(labels) < 2:
        raise TrainingError("Training needs labelled pages in at least two categories")
    y = np.searchsorted(labels, [str(example.label) for example in labelled])
    features = recipe.make_features()
    X = features.fit_transform(recipe.prepare(example.document for example in labelled), y)
    return Model(recipe, labels, features, recipe.make_classifier().fit(X, y), 0.5)


def train_and_assess(
    examples: Iterable[Example], recipe: Recipe = DEFAULT_RECIPE, progress: Progress | None = None
) -> tuple[Model, Assessment]:
    labelled = [example for example in examples if example.label]
    truth = [str(example.label) for example in labelled]
    if single := [label for label, pages in Counter(truth).items() if pages < 2]:
        raise TrainingError("These categories need at least two pages each: {names}", names=", ".join(single))
    model, stories = train(labelled, recipe), np.arange(len(labelled))
    same, other = {}, {}
    across = site_folds(truth, [example.site for example in labelled], stories)
    for found, folds in ((same, stratified_folds(truth, stories)), (other, across)):
        for number, fold in enumerate(folds):
            if progress:
                progress(number / len(folds), message("Scoring on held-out pages"))
            part = train([labelled[row] for row in fold.train], recipe)
            found.update(zip(fold.test.tolist(), part.predict(labelled[row].document for row in fold.test), strict=True))
    pages = [
        HeldOutPage(labelled[row].id, truth[row], p.label, other[row].label if row in other else None, None,
                    p.confidence, p.known, p.accepted)
        for row, p in sorted(same.items())
    ]  # fmt: skip
    scores = {"same_site": score(truth, [page.same_site for page in pages])}
    if other:
        scores["other_sites"] = score([truth[row] for row in other], [p.label for p in other.values()])
    coverage = coverage_curve(truth, [page.same_site for page in pages], [page.known for page in pages])
    return model, Assessment(pages, scores, coverage, [])
