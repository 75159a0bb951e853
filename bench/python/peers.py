"""The work of src/work.ts, as the Python peers do it."""

import pickle
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from estimators import estimator_for
from files import READER_MODULES, read_file
from real_tables import read_parts
from sklearn.model_selection import StratifiedShuffleSplit


class Trial(NamedTuple):
    run: Callable[[], Any]
    score: Callable[[Any], float] | None = None
    bytes: Callable[[], int] | None = None


def read_rows(folder: Path, part: str) -> tuple[np.ndarray, np.ndarray]:
    y = np.fromfile(folder / f"{part}.targets")
    if np.all(y == np.round(y)):
        y = y.astype(np.int32)
    return np.fromfile(folder / f"{part}.f64").reshape(len(y), -1), y


def folds_accuracy(estimators: list[Any], splits: int, X: np.ndarray, y: np.ndarray) -> float:
    """A plain loop, which is quicker than cross_validate."""
    splitter = StratifiedShuffleSplit(splits, test_size=0.1, random_state=42)
    hits = []
    for estimator in estimators:
        for train, test in splitter.split(X, y):
            hits.append(estimator.fit(X[train], y[train]).predict(X[test]) == y[test])
    return float(np.mean(hits))


def score_on(truth: Any, predicted: np.ndarray, is_numeric: bool) -> float:
    if is_numeric:
        return float(np.sqrt(np.mean((predicted - truth) ** 2)))
    return float(np.mean(predicted == truth))


def table_trial(peer: str, work: dict[str, Any]) -> Trial:
    """Text becomes categories and dates become numbers beforehand, as part of reading."""
    X, y, test, truth = read_parts(work["stem"], work["target"])
    for name in X.select_dtypes(["object", "string"]):
        is_date = X[name].dropna().str.fullmatch(r"\d{4}-\d\d-\d\d").all()
        kind = "datetime64[s]" if is_date else pd.CategoricalDtype(X[name].dropna().unique())
        for rows in (X, test):
            rows[name] = rows[name].astype(kind).astype("int64" if is_date else kind)
    estimator = estimator_for(peer, work)
    return Trial(
        lambda: estimator.fit(X, y),
        lambda model: score_on(truth, model.predict(test), work["isNumeric"]),
    )


def write_model(work: dict[str, Any], folder: Path) -> None:
    model = estimator_for(work["peer"], work).fit(*read_rows(folder, "train"))
    (model.booster_ if work["peer"] == "LightGBM" else model).save_model(folder / work["file"])


def load_predict(peer: str, path: Path) -> Callable[[np.ndarray], np.ndarray]:
    booster = import_module(peer.lower()).Booster(model_file=path)
    return booster.predict if peer == "LightGBM" else booster.inplace_predict


def trial_for(peer: str, work: dict[str, Any], folder: Path) -> Trial:
    kind = work["type"]
    if kind == "table":
        return table_trial(peer, work)
    if kind == "read":
        for name in READER_MODULES:
            import_module(name)
        return Trial(lambda: read_file(folder / work["file"]))
    # Estimators with no seed of their own draw from this one.
    np.random.seed(0)
    X, y = read_rows(folder, "train")
    if kind == "folds":
        estimators = [estimator_for(peer, spec) for spec in work["estimators"]]
        return Trial(lambda: folds_accuracy(estimators, work["splits"], X, y), float)
    test_X, test_y = read_rows(folder, "test")
    if kind == "matmul":
        return Trial(lambda: X @ test_X)

    if kind == "import":
        predict = load_predict(peer, folder / work["file"])
        return Trial(lambda: predict(test_X), lambda answers: score_on(test_y, answers, True))

    def score(model: Any) -> float:
        return score_on(test_y, model.predict(test_X), test_y.dtype != np.int32)

    # Made here, so that importing the peer is not timed.
    estimator = estimator_for(peer, work)
    if kind == "transform":
        return Trial(lambda: estimator.fit_transform(X, y))
    if kind == "fit":
        rows = X.tolist() if work.get("input") == "arrays" else X
        return Trial(lambda: estimator.fit(rows, y), score)
    model = estimator.fit(X, y)
    if kind == "save":
        return Trial(
            lambda: pickle.loads(pickle.dumps(model)), score, lambda: len(pickle.dumps(model))
        )
    query = test_X[: work.get("rows")]
    return Trial(lambda: model.predict(query), lambda _: score(model))
