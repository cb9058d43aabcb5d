"""Named ways to build a model, for comparing them or choosing among them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from pyref.data.checks import check_choice
from pyref.data.dataset import Array, Dataset
from pyref.errors import InputError, naming
from pyref.preprocessing.pipeline import parse_steps
from pyref.resampling.streams import Indices
from pyref.validation.cross_validation import CrossValidation, cross_validate, predict_counts
from pyref.validation.recipe import Recipe
from pyref.validation.selection import RULES

Models: TypeAlias = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Candidate:
    """One way to build a model.

    Attributes:
        name: The user's name for it.
        data: The samples, with only the variables that it uses.
        columns: The positions of those variables.
        n_components: The largest count, or None for that of :func:`pyref.cross_validate`.
        rule: How the count is chosen. ``fixed`` takes the largest.
        options: Keywords for :func:`pyref.cross_validate`.
    """

    name: str
    data: Dataset
    columns: Indices
    n_components: int | None
    rule: str
    options: Mapping[str, Any]

    def cross_validate(self, rows: Indices | None = None, **splitting: Any) -> CrossValidation:
        """Cross-validate on these rows, or on all."""
        data = self.data if rows is None else self.data.take(rows)
        with naming(f"Model {self.name!r}"):
            return cross_validate(data, None, self.n_components, **splitting, **self.options)

    def predict(self, validation: CrossValidation, count: int, X: Array) -> Array:
        """Predict X, which has this candidate's variables, from all of ``validation``'s samples."""
        y = np.asarray(validation.data.y)
        with naming(f"Model {self.name!r}"):
            each = predict_counts(validation.model, X, np.ravel(y.mean(axis=0)), count)
        return each[count].reshape(len(X), *y.shape[1:])


def as_candidates(data: Dataset, models: Models, shared: Mapping[str, Any]) -> list[Candidate]:
    """The user's ``models``, each with the ``shared`` settings that it does not override."""
    is_mapping = isinstance(models, Mapping) and len(models) > 0
    if not (is_mapping and all(isinstance(settings, Mapping) for settings in models.values())):
        raise InputError(
            "models must give each model a name and its settings, as in "
            "{'PLS': {'method': 'pls'}, 'PCR': {'method': 'pcr'}}."
        )
    candidates = []
    for name, settings in models.items():
        options = {**shared, **settings}
        with naming(f"Model {name!r}"):
            for option in options.keys() & {"folds", "groups", "rng", "n_jobs"}:
                raise InputError(f"{option} is shared by all the models, so give it once, outside.")
            count = options.pop("n_components", None)
            rule = options.pop("rule", "minimum" if count is None else "fixed")
            check_choice(rule, "rule", RULES)
            columns = _columns(data, options.pop("variables", None))
            if _gives_one_model(options):
                count, rule = 1, "fixed"
        own = _with_columns(data, columns)
        candidates.append(Candidate(str(name), own, columns, count, rule, options))
    return candidates


def describe_models(models: Models) -> dict[str, str]:
    """Each model's settings in words, for a report."""

    def words(name: str, value: Any) -> str:
        if name == "variables" and not isinstance(value, slice):
            value = np.flatnonzero(value) if np.asarray(value).dtype == bool else np.asarray(value)
            return f"variables={np.array2string(value, threshold=8, separator=', ')}"
        return f"{name}={getattr(value, '__name__', value)}"

    return {
        f"model {name}": ", ".join(words(*item) for item in settings.items()) or "defaults"
        for name, settings in models.items()
    }


def _gives_one_model(settings: Mapping[str, Any]) -> bool:
    """Whether the method, like MLR or a kernel method, leaves no count to choose."""
    options = dict(settings)
    method, preprocess = options.pop("method", "pls"), options.pop("preprocess", None)
    return Recipe.of(method, 2, parse_steps(preprocess), options).n_components == 1


def _columns(data: Dataset, variables: Any) -> Indices:
    p = data.X.shape[1]
    if variables is None:
        return np.arange(p)
    if not isinstance(variables, slice):
        variables = np.atleast_1d(variables)
        if variables.dtype.kind in "OU":
            positions = {name: j for j, name in enumerate(data.variables)}
            for name in set(variables.tolist()) - positions.keys():
                raise InputError(f"There is no variable named {name!r}.")
            variables = [positions[name] for name in variables]
    try:
        columns = np.arange(p)[variables]
    except IndexError:
        raise InputError(
            f"variables must be names, positions from 0 to {p - 1}, a slice, or {p} booleans."
        ) from None
    if not len(columns):
        raise InputError("variables selects nothing.")
    return columns


def _with_columns(data: Dataset, columns: Indices) -> Dataset:
    if np.array_equal(columns, np.arange(data.X.shape[1])):
        return data
    return replace(
        data,
        X=data.X[:, columns],
        variables=tuple(data.variables[j] for j in columns),
        axis=None if data.axis is None else data.axis[columns],
    )
