"""Fit one recipe to any part of a dataset: the whole for the model, and folds to calibrate and score it."""

from collections.abc import Container
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from classify.arrays import Indices
from classify.classifiers.svdd import MaxMarginSVDD
from classify.evaluation.folds import Fold, sample_within
from classify.methods import Recipe
from classify.parts.novelty import NoveltyModel, RelevanceModel
from classify.parts.outputs import Outputs
from classify.parts.scorers import Scorer
from classify.trainer.corpus import CorpusBatch
from classify.trainer.dataset import Dataset
from classify.trainer.fitters import fit_linear, fit_novelty, fit_scorer
from classify.trainer.targets import Targets

if TYPE_CHECKING:
    from classify.trainer.relevance import Relevance
    from classify.trainer.stream import Stream

#: The scored SVDD trains on a sample of about this many pages, to bound the time.
_SVDD_PAGES = 3000


class Fitted(NamedTuple):
    scorer: Scorer
    novelty: NoveltyModel | RelevanceModel
    #: What it learnt from, pseudo-labels included.
    targets: Targets
    #: The dataset's categories that it has. A fold can lack some.
    present: Indices


class FoldOutputs(NamedTuple):
    #: The tested pages, as places in the dataset's targets.
    places: Indices
    outputs: Outputs
    #: SVDD's own choice for each page, where it was asked for.
    svdd: Indices | None


class Trainer:
    def __init__(self, data: Dataset, recipe: Recipe) -> None:
        self.data = data
        self.recipe = recipe
        #: Whether the recipe's scorer is the one that a novelty model holds, so that one fit serves both.
        self.is_linear = recipe == recipe.for_novelty()
        self.stream: Stream | None = None
        self.relevance: Relevance | None = None
        if data.has_stream:  # these need parts of SciPy that are slow to import
            from classify.trainer import relevance, stream

            self.stream = stream.Stream(data)
            self.relevance = relevance.fit_relevance(data, self.stream)

    def fit(self, places: Indices, unseen_sites: Container[str] = ()) -> Fitted:
        targets = self.data.targets.take(places)
        if self.relevance and len(self.data.labels) == 1:  # there is no choice of category to learn
            return Fitted(self.relevance.model.linear, self.relevance.model, targets, np.arange(1))
        present = np.flatnonzero(targets.sizes)
        if self.stream:
            targets = self.stream.pseudo_labelled(targets, unseen_sites)
        targets = targets.of_categories(present)
        corpus = self.data.corpus
        scorer = None if self.is_linear else fit_scorer(self.recipe, corpus, targets)
        if self.relevance:
            scorer = scorer or fit_linear(self.recipe, corpus, targets).scorer
            return Fitted(scorer, self.relevance.model, targets, present)
        linear = fit_linear(self.recipe.for_novelty(), corpus, targets)
        return Fitted(scorer or linear.scorer, fit_novelty(linear, corpus, targets), targets, present)

    def test(self, fold: Fold, with_svdd: bool = False) -> FoldOutputs:
        fitted = self.fit(fold.train, unseen_sites=self._sites(fold.test) - self._sites(fold.train))
        rows = self.data.targets.rows[fold.test]
        svdd = self._svdd(fitted) if with_svdd and len(fitted.present) > 1 else None
        parts = []
        choices = []
        for batch in self.data.corpus.batches(rows):
            parts.append(Outputs.of(batch, fitted.scorer, fitted.novelty))
            if svdd:
                choices.append(svdd.predict(fitted.scorer.matrix(batch)))
        outputs = Outputs.join(parts)
        if self.relevance:  # it was fitted once for all folds, so its own held-out scores stand in
            seen = np.isin(rows, self.relevance.rows)
            outputs.novelty.features[seen, 0] = self.relevance.held_out[self.relevance.rows.searchsorted(rows[seen])]
        scores = np.full((len(rows), len(self.data.labels)), -np.inf, dtype=np.float32)
        scores[:, fitted.present] = outputs.scores
        svdd_choices = fitted.present[np.concatenate(choices)] if svdd else None
        return FoldOutputs(fold.test, outputs._replace(scores=scores), svdd_choices)

    def _sites(self, places: Indices) -> set[str]:
        return {self.data.examples[row].site for row in self.data.targets.rows[places]}

    def _svdd(self, fitted: Fitted) -> MaxMarginSVDD:
        """The maximum-margin SVDD as a classifier in its own right, on the recipe's features."""
        if isinstance(fitted.scorer.classifier, MaxMarginSVDD):
            return fitted.scorer.classifier
        rows, categories = fitted.targets.pairs()
        sample = sample_within(categories, _SVDD_PAGES)
        X = fitted.scorer.matrix(CorpusBatch(self.data.corpus, rows[sample]))
        return MaxMarginSVDD(kernel="linear", rule="depth", tolerance=0.1).fit(X, categories[sample])
