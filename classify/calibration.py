"""From scores and signs to probabilities, by what they meant on held-out pages."""

from dataclasses import dataclass

import numpy as np

from classify.combined.judge import Findings

#: The share of pages on known topics that the threshold lets through.
ACCEPTED_SHARE = 0.95
#: What one standard deviation of each sign adds to the log-odds of `known`, from experiments that hid categories.
_SIGN_WEIGHTS = np.array([1.3, 0.8, 0.43, 1.0, -1.2, 0.39])


@dataclass(frozen=True)
class Calibration:
    sharpness: float
    centres: np.ndarray
    slopes: np.ndarray
    offset: float

    def probabilities(self, findings: Findings) -> np.ndarray:
        return _softmax(findings.scores * self.sharpness)

    def known(self, findings: Findings) -> np.ndarray:
        return findings.legible / (1 + np.exp(-((findings.signs - self.centres) @ self.slopes + self.offset)))


def calibrate(held_out: Findings, truth: np.ndarray) -> Calibration:
    centres = held_out.signs.mean(axis=0)
    slopes = _SIGN_WEIGHTS / (held_out.signs.std(axis=0) + 1e-3)
    offset = -np.quantile((held_out.signs - centres) @ slopes, 1 - ACCEPTED_SHARE)
    grid = np.geomspace(0.1, 30, 100) / held_out.scores.std()
    losses = [-np.log(_softmax(held_out.scores * s)[np.arange(len(truth)), truth] + 1e-3).mean() for s in grid]
    return Calibration(float(grid[np.argmin(losses)]), centres, slopes, float(offset))


def _softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
    return odds / odds.sum(axis=1, keepdims=True)
