"""The peers that take a table as it is, each with its defaults and on one thread."""

import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

# Gives numbers, or a column of probabilities for each class.
Predict = Callable[[pd.DataFrame], Any]
# A wrong answer that is given as certain costs this much, for every contender.
LEAST_PROBABILITY = 1e-6
BEST_QUALITY = {
    "presets": "best_quality",
    "time_limit": 120,
    "dynamic_stacking": False,
    "num_stack_levels": 0,
    "ag_args_ensemble": {"fold_fitting_strategy": "sequential_local"},
}


def fit_booster(peer: str, X: pd.DataFrame, y: pd.Series, is_numeric: bool) -> Predict:
    texts = [name for name in X if pd.api.types.is_string_dtype(X[name].dtype)]
    role = "Regressor" if is_numeric else "Classifier"
    if peer == "CatBoost":
        options = {"thread_count": 1, "verbose": 0, "allow_writing_files": False}
        model = getattr(import_module("catboost"), f"CatBoost{role}")(cat_features=texts, **options)
        kinds = dict.fromkeys(texts, object)
    else:
        model = getattr(import_module("lightgbm"), f"LGBM{role}")(n_jobs=1, verbose=-1)
        kinds = {name: pd.CategoricalDtype(X[name].fillna("").unique()) for name in texts}

    def prepared(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.fillna(dict.fromkeys(texts, "")).astype(kinds)

    model.fit(prepared(X), y)
    if is_numeric:
        return lambda rows: model.predict(prepared(rows))
    return lambda rows: pd.DataFrame(model.predict_proba(prepared(rows)), columns=model.classes_)


def fit_autogluon(peer: str, X: pd.DataFrame, y: pd.Series, is_numeric: bool, path: str) -> Predict:
    model = import_module("autogluon.tabular").TabularPredictor(
        label=y.name,
        problem_type="regression" if is_numeric else "binary" if y.nunique() == 2 else "multiclass",
        eval_metric="rmse" if is_numeric else "log_loss",
        path=path,
        verbosity=0,
        learner_kwargs={"label_count_threshold": 1},
    )
    model.fit(X.join(y), num_cpus=1, num_gpus=0, **(BEST_QUALITY if "best" in peer else {}))
    return model.predict if is_numeric else model.predict_proba


def read_parts(stem: str, target: str) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """The training rows and their targets, then the test rows and theirs."""
    X, test = (
        pd.read_csv(f"{stem}.{part}.csv.gz", keep_default_na=False, na_values=[""])
        for part in ("train", "test")
    )
    return X, X.pop(target), test, test.pop(target)


def fit_table(contender: str, stem: str, target: str, isNumeric: bool) -> dict[str, float]:
    X, y, test, truth = read_parts(stem, target)
    is_autogluon = contender.startswith("AutoGluon")
    # Importing is not timed.
    for name in ["catboost", "lightgbm", *["autogluon.tabular", "torch", "xgboost"] * is_autogluon]:
        import_module(name)
    with tempfile.TemporaryDirectory() as path:
        began = time.process_time()
        if is_autogluon:
            predict = fit_autogluon(contender, X, y, isNumeric, path)
        else:
            predict = fit_booster(contender, X, y, isNumeric)
        seconds = time.process_time() - began
        answers = predict(test)
    if isNumeric:
        loss = np.sqrt(np.mean((np.asarray(answers) - truth.to_numpy()) ** 2))
    else:
        given = answers.to_numpy()[np.arange(len(truth)), answers.columns.get_indexer(truth)]
        loss = -np.mean(np.log(np.maximum(given, LEAST_PROBABILITY)))
    return {"loss": float(loss), "seconds": seconds}
