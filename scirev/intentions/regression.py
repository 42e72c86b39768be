"""Kernel ridge regression on a sample of landmarks (Nyström), whose cost grows linearly with its examples.

scikit-learn is imported where it is used, since it takes a second and most runs train nothing.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scirev.edits.tokens import Array

# A standardised feature becomes ramps of width 1 that start here. Squared distances between ramps grow about
# as absolute differences do, so one feature far out cannot make two pairs wholly unlike.
_RAMP_STARTS = (-2, -1, 0, 1)
_SHARPNESS = 0.75
_PENALTY = 0.8
# Keeps the system solvable when two landmarks are equal. scikit-learn's Nystroem has no such term.
_JITTER = 1e-3
_MAX_LANDMARKS = 800


@dataclass(frozen=True)
class Kernel:
    mean: Array
    deviation: Array
    landmarks: Array

    def __call__(self, inputs: Array) -> Array:
        """How like each landmark each row is, from 0 to 1."""
        from sklearn.metrics.pairwise import rbf_kernel

        gamma = _SHARPNESS / len(self.mean)
        return np.asarray(rbf_kernel(self._ramps(inputs), self._ramps(self.landmarks), gamma))

    def _ramps(self, inputs: Array) -> Array:
        standard = (inputs - self.mean) / self.deviation
        return np.hstack([(standard - start).clip(0, 1) for start in _RAMP_STARTS])


@dataclass(frozen=True)
class Regression:
    kernel: Kernel
    coefficients: Array
    intercepts: Array

    @classmethod
    def fit(cls, inputs: Array, targets: Array, weights: Array, seed: int) -> Self:
        from scipy.linalg import cholesky, solve_triangular
        from sklearn.linear_model import Ridge

        chosen = np.random.default_rng(seed).permutation(len(inputs))[:_MAX_LANDMARKS]
        kernel = Kernel(inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 1e-3), inputs[chosen])
        likeness, intercepts = kernel(inputs), targets.mean(axis=0)
        # Divided by the root of the kernel's penalty, the likenesses are features for a plain ridge.
        root = cholesky(_PENALTY * likeness[chosen] + _JITTER * np.eye(len(chosen)))
        features = solve_triangular(root, likeness.T, trans="T", overwrite_b=True).T
        ridge = Ridge(fit_intercept=False, copy_X=False).fit(features, targets - intercepts, weights)
        return cls(kernel, solve_triangular(root, ridge.coef_.T), intercepts)

    def predict(self, inputs: Array) -> Array:
        return np.asarray(self.kernel(inputs) @ self.coefficients + self.intercepts)
