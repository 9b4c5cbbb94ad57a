"""Many ridge regressions on the same rows, solved with one decomposition."""

import numpy as np
from numpy.typing import NDArray

HUBER_ROUNDS = ((3, 1.0), (1, 1.3), (1, 1.3))
"""Each round's limit on a miss, in mean misses, and its step. Later steps make up for the clipping."""


class SharedRidge:
    """One regression, with no intercept, for each of the `penalties`. Outcomes are (row, regression)."""

    def __init__(self, rows: NDArray, weights: NDArray, penalties: NDArray) -> None:
        self.rows, self._weights = rows, weights.astype(rows.dtype)[:, None]
        rooted = rows * np.sqrt(self._weights)
        sizes, self._axes = np.linalg.eigh(rooted.T @ rooted)
        self._divisors = (sizes.clip(0)[:, None] + penalties).astype(rows.dtype)

    def fit(self, outcomes: NDArray) -> NDArray:
        """Coefficients as (term, regression), under squared error."""
        moments = self.rows.T @ (self._weights * outcomes.astype(self.rows.dtype))
        return self._axes @ (self._axes.T @ moments / self._divisors)

    def robust(self, outcomes: NDArray) -> NDArray:
        """The same, nearer to Huber's loss. An outcome that is NaN counts as well fitted."""
        coefficients = np.zeros_like(self._divisors)
        for limit, step in HUBER_ROUNDS:
            fitted = self.rows @ coefficients
            misses = np.where(np.isnan(outcomes), 0, outcomes - fitted)
            most = limit * np.abs(misses).mean(0)
            coefficients = self.fit(fitted + step * misses.clip(-most, most))
        return coefficients
