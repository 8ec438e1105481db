"""`fit_pls` as a scikit-learn estimator. Nothing else in the package imports scikit-learn."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from port.arrays import Array
from port.pls.choosing import ComponentRule
from port.pls.fitting import fit_pls
from port.pls.folds import Folds

try:
    from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("PLSRegressor needs scikit-learn 1.6 or later; install it first") from error


class PLSRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Partial least squares regression, for pipelines and grid searches.

    Parameters
    ----------
    components, scale, folds, max_components
        As for `port.fit_pls`.

    Attributes
    ----------
    coef_ : ndarray, shape (m, n), or (n,) if y was 1-D
    intercept_ : ndarray, shape (m,), or float
        ``X @ coef_.T + intercept_`` is the prediction.
    n_components_ : int
    model_ : PLSFit
        Everything else: VIP, loadings, scores, the selection table.
    """

    def __init__(
        self,
        components: ComponentRule = "cv",
        *,
        scale: bool = True,
        folds: Folds = "auto",
        max_components: int | None = None,
    ) -> None:
        self.components = components
        self.scale = scale
        self.folds = folds
        self.max_components = max_components

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to X, shape (N, n), and y, shape (N, m) or (N,)."""
        X, y = validate_data(
            self, X, y, dtype=np.float64, multi_output=True, y_numeric=True, ensure_min_samples=2
        )
        names = getattr(self, "feature_names_in_", None)
        self.model_ = fit_pls(
            X,
            y,
            x_names=names,
            components=self.components,
            scale=self.scale,
            folds=self.folds,
            max_components=self.max_components,
        )
        self.n_components_ = self.model_.n_components
        self.coef_, self.intercept_ = self.model_.coef.T, self.model_.intercept
        if np.ndim(y) == 1:
            self.coef_, self.intercept_ = self.coef_[0], self.intercept_[0]
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Predict from X, shape (N, n). The result has as many dimensions as y had."""
        check_is_fitted(self)
        predicted = self.model_.predict(validate_data(self, X, dtype=np.float64, reset=False))
        return predicted[:, 0] if self.coef_.ndim == 1 else predicted
