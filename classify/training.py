"""From examples to a calibrated model, and to its scores on held-out pages."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from classify.assessment import Assessment, assess
from classify.calibration import Calibration, calibrate
from classify.combined.judge import Findings
from classify.errors import Message, TrainingError, message
from classify.example import Example
from classify.folds import MAX_FOLDS, Fold, site_folds, stratified_folds
from classify.methods import Recipe
from classify.model import Model
from classify.threads import map_threads
from classify.trainer import Tested, Trainer

__all__ = ["Assessment", "train", "train_and_assess"]

Progress = Callable[[float, Message], None]
_DEFAULT_RECIPE = Recipe()
#: This many held-out pages are enough to calibrate a model.
_CALIBRATION_PAGES = 1500
#: From this many pages, three folds score as well as five.
_MANY_PAGES = 10_000


def train(examples: Iterable[Example], recipe: Recipe = _DEFAULT_RECIPE, progress: Progress | None = None) -> Model:
    """Examples without a label help the categories that have few pages. The same input gives the same model."""
    return _train(examples, recipe, progress or _silent, scoring=False)[0]


def train_and_assess(
    examples: Iterable[Example], recipe: Recipe = _DEFAULT_RECIPE, progress: Progress | None = None
) -> tuple[Model, Assessment]:
    """`train`, and a held-out prediction for every labelled example."""
    model, trainer, same_site, other_sites = _train(examples, recipe, progress or _silent, scoring=True)
    return model, assess(model, trainer, same_site, other_sites)


def _silent(fraction: float, doing: Message) -> None:
    pass


def _train(
    examples: Iterable[Example], recipe: Recipe, progress: Progress, scoring: bool
) -> tuple[Model, Trainer, list[Tested], list[Tested]]:
    progress(0.0, message("Counting terms"))
    trainer = Trainer(examples, recipe)
    same, across = _folds(trainer, scoring)
    jobs: list[Callable[[], Any]] = [partial(trainer.fit, np.arange(len(trainer.labelled)))]
    jobs += [partial(trainer.test, fold, scoring) for fold in same] + [partial(trainer.test, fold) for fold in across]
    results = []
    progress(0.15, message("Training"))
    # The papers' schemes share a cache of cut text, so they take turns.
    for result in map_threads(lambda job: job(), jobs, most=2 if trainer.is_default else 1):
        results.append(result)
        progress(0.15 + 0.85 * len(results) / len(jobs), message("Testing on held-out pages"))
    fitted, *tested = results
    same_site, other_sites = tested[: len(same)], tested[len(same) :]
    calibration = _calibrate(trainer, same_site, other_sites)
    return Model(recipe, trainer.labels, fitted.judge, fitted.chooser, calibration), trainer, same_site, other_sites


def _folds(trainer: Trainer, scoring: bool) -> tuple[Sequence[Fold], Sequence[Fold]]:
    size = len(trainer.labelled)
    stories, count = trainer.stories[:size], 3 if size >= _MANY_PAGES else MAX_FOLDS
    same = stratified_folds(trainer.truth, stories, count)
    if any(len(np.unique(trainer.categories[fold.train])) < 2 for fold in same):
        raise TrainingError("The labelled pages are copies of too few stories. Each category needs two different pages")
    across = site_folds(trainer.truth, [example.site for example in trainer.labelled], stories, count)
    if not scoring:
        same = same[: -(-_CALIBRATION_PAGES * count // size)]
    return same, across


def _calibrate(trainer: Trainer, same_site: list[Tested], other_sites: list[Tested]) -> Calibration:
    """On each page's result from a model that never saw its site, where there is one, as the next site will be new."""
    tested = other_sites + same_site
    rows, firsts = np.unique(np.concatenate([part.rows for part in tested]), return_index=True)
    return calibrate(
        Findings.join(part.findings for part in tested).take(firsts),
        trainer.categories[rows],
        category_size=len(trainer.labelled) / len(trainer.labels),
        new_sites_unmeasured=not other_sites and any(example.site for example in trainer.labelled),
    )
