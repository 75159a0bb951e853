"""The work of src/work.ts, as the Python peers do it."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from estimators import estimator_for
from files import read_file
from sklearn.model_selection import StratifiedShuffleSplit


class Trial(NamedTuple):
    run: Callable[[], Any]
    score: Callable[[Any], float] | None = None


def read_rows(folder: Path, part: str) -> tuple[np.ndarray, np.ndarray]:
    y = np.fromfile(folder / f"{part}.targets")
    if np.all(y == np.round(y)):
        y = y.astype(np.int32)
    return np.fromfile(folder / f"{part}.f64").reshape(len(y), -1), y


def folds_accuracy(peer: str, work: dict[str, Any], X: np.ndarray, y: np.ndarray) -> float:
    """A plain loop, which is quicker than cross_validate."""
    splitter = StratifiedShuffleSplit(work["splits"], test_size=0.1, random_state=42)
    hits = []
    for spec in work["estimators"]:
        estimator = estimator_for(peer, spec)
        for train, test in splitter.split(X, y):
            hits.append(estimator.fit(X[train], y[train]).predict(X[test]) == y[test])
    return float(np.mean(hits))


def trial_for(peer: str, work: dict[str, Any], folder: Path) -> Trial:
    kind = work["type"]
    if kind == "read":
        return Trial(lambda: read_file(folder / work["file"]))
    # Estimators with no seed of their own draw from this one.
    np.random.seed(0)
    X, y = read_rows(folder, "train")
    if kind == "folds":
        return Trial(lambda: folds_accuracy(peer, work, X, y), float)
    test_X, test_y = read_rows(folder, "test")
    if kind == "matmul":
        return Trial(lambda: X @ test_X)

    def score(model: Any) -> float:
        predicted = model.predict(test_X)
        if test_y.dtype == np.int32:
            return float(np.mean(predicted == test_y))
        return float(np.sqrt(np.mean((predicted - test_y) ** 2)))

    # Made here, so that importing the peer is not timed.
    estimator = estimator_for(peer, work)
    if kind == "transform":
        return Trial(lambda: estimator.fit_transform(X, y))
    if kind == "fit":
        rows = X.tolist() if work.get("input") == "arrays" else X
        return Trial(lambda: estimator.fit(rows, y), score)
    model = estimator.fit(X, y)
    if kind == "save":
        return Trial(lambda: pickle.loads(pickle.dumps(model)), score)
    query = test_X[: work.get("rows")]
    return Trial(lambda: model.predict(query), lambda _: score(model))
