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


def read_table(table: dict[str, Any]) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """Text becomes categories and dates become numbers beforehand, as part of reading."""
    X, y, test, truth = read_parts(table["stem"], table["target"])
    for name in X.select_dtypes(["object", "string"]):
        is_date = X[name].dropna().str.fullmatch(r"\d{4}-\d\d-\d\d").all()
        kind = "datetime64[s]" if is_date else pd.CategoricalDtype(X[name].dropna().unique())
        for rows in (X, test):
            rows[name] = rows[name].astype(kind).astype("int64" if is_date else kind)
    return X, y, test, truth


def table_trial(peer: str, work: dict[str, Any]) -> Trial:
    X, y, test, truth = read_table(work)
    estimator = estimator_for(peer, work)
    return Trial(
        lambda: estimator.fit(X, y),
        lambda model: score_on(truth, model.predict(test), work["isNumeric"]),
    )


def parts_to_import(work: dict[str, Any], folder: Path) -> tuple[Any, Any, Any, Any]:
    """Classes are numbered in sorted order, as XGBoost needs."""
    if "table" not in work:
        return *read_rows(folder, "train"), *read_rows(folder, "test")
    X, y, test, truth = read_table(work["table"])
    if work["table"]["isNumeric"]:
        return X, y, test, truth
    classes = np.unique(y)
    return X, np.searchsorted(classes, y), test, np.searchsorted(classes, truth)


def write_model(work: dict[str, Any], folder: Path) -> None:
    X, y, _, _ = parts_to_import(work, folder)
    model = estimator_for(work["peer"], work).fit(X, y)
    (model.booster_ if work["peer"] == "LightGBM" else model).save_model(folder / work["file"])


def import_trial(peer: str, work: dict[str, Any], folder: Path) -> Trial:
    library = import_module(peer.lower())
    _, _, test, truth = parts_to_import(work, folder)
    query = test.take(np.arange(work["rows"]) % len(test), axis=0)

    def load() -> Callable[[Any], np.ndarray]:
        booster = library.Booster(model_file=folder / work["file"])
        return booster.predict if peer == "LightGBM" else booster.inplace_predict

    def score(_: Any) -> float:
        outputs = load()(test)
        if work["model"].endswith("Regressor"):
            return score_on(truth, outputs, True)
        return score_on(truth, outputs.argmax(axis=1) if outputs.ndim > 1 else outputs > 0.5, False)

    loaded = None if work.get("withLoading") else load()
    return Trial(lambda: (loaded or load())(query), score)


def trial_for(peer: str, work: dict[str, Any], folder: Path) -> Trial:
    kind = work["type"]
    if kind == "table":
        return table_trial(peer, work)
    if kind == "import":
        return import_trial(peer, work, folder)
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
