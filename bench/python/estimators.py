"""Each peer's counterpart of a Sepal estimator."""

import os
import re
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.preprocessing import OneHotEncoder

THREADS = int(os.environ["OMP_NUM_THREADS"])
CLASSES = {
    "adaBoost": "ensemble.AdaBoostClassifier",
    "decisionTree": "tree.DecisionTreeClassifier",
    "elasticNet": "linear_model.ElasticNet",
    "extraTrees": "ensemble.ExtraTreesClassifier",
    "gaussianNB": "naive_bayes.GaussianNB",
    "gradientBoosting": "ensemble.HistGradientBoostingClassifier",
    "imputer": "impute.SimpleImputer",
    "kNeighbors": "neighbors.KNeighborsClassifier",
    "logisticRegression": "linear_model.LogisticRegression",
    "mlp": "neural_network.MLPClassifier",
    "pca": "decomposition.PCA",
    "randomForest": "ensemble.RandomForestClassifier",
    "ridge": "linear_model.Ridge",
    "selectKBest": "feature_selection.SelectKBest",
    "standardScaler": "preprocessing.StandardScaler",
}


class StudyNetwork:
    """The Iris study's training loop in plain NumPy."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.hidden = options["hiddenLayerSizes"][0]
        self.rate = options["learningRateInit"]
        self.epochs = options["maxIter"]

    def forward(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        hidden = 1 / (1 + np.exp(-(X @ self.w1 + self.b1)))
        return hidden, 1 / (1 + np.exp(-(hidden @ self.w2 + self.b2)))

    def fit(self, X: np.ndarray, y: np.ndarray) -> "StudyNetwork":
        random = np.random.RandomState(0)
        targets = np.eye(y.max() + 1)[y] * 0.98 + 0.01
        self.w1, self.b1 = random.randn(X.shape[1], self.hidden), np.zeros(self.hidden)
        self.w2, self.b2 = random.randn(self.hidden, targets.shape[1]), np.zeros(targets.shape[1])
        step = self.rate / len(X)
        for _ in range(self.epochs):
            hidden, output = self.forward(X)
            output_error = output - targets
            hidden_error = output_error @ self.w2.T * hidden * (1 - hidden)
            self.w2 -= step * (hidden.T @ output_error)
            self.b2 -= step * output_error.sum(axis=0)
            self.w1 -= step * (X.T @ hidden_error)
            self.b1 -= step * hidden_error.sum(axis=0)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.forward(X)[1].argmax(axis=1)


def booster(peer: str, role: str, options: dict[str, Any]) -> Any:
    """The same number of trees and leaves, grown leaf by leaf, at the same learning rate."""
    shared = {"n_estimators": options["maxIter"], "learning_rate": 0.1, "n_jobs": THREADS}
    if peer == "XGBoost":
        shared["enable_categorical"] = True
    if peer == "XGBoost" and "maxDepth" in options:
        # Level by level, as XGBoost's own users grow them.
        return getattr(import_module("xgboost"), f"XGB{role}")(max_depth=options["maxDepth"], **shared)
    leaves = options["maxLeafNodes"]
    if peer == "LightGBM":
        return getattr(import_module("lightgbm"), f"LGBM{role}")(
            num_leaves=leaves, verbose=-1, **shared
        )
    return getattr(import_module("xgboost"), f"XGB{role}")(
        max_leaves=leaves, max_depth=0, grow_policy="lossguide", tree_method="hist", **shared
    )


def estimator_for(peer: str, spec: dict[str, Any]) -> Any:
    model, options = spec["model"].removesuffix("Regressor"), spec.get("options", {})
    role = "Classifier" if model == spec["model"] else "Regressor"
    if peer == "NumPy":
        return StudyNetwork(options)
    if peer in ("LightGBM", "XGBoost"):
        return booster(peer, role, options)
    if model == "oneHot":
        return OneHotEncoder(sparse_output=False)

    arguments = {
        re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name): value
        for name, value in options.items()
    }
    if "estimator" in arguments:
        arguments["estimator"] = estimator_for(peer, arguments["estimator"])
    module, name = CLASSES[model].replace("Classifier", role).split(".")
    if peer == "Intel extension":
        estimator = getattr(import_module(f"sklearnex.{module}"), name)(n_jobs=1, **arguments)
    else:
        estimator = getattr(import_module(f"sklearn.{module}"), name)(**arguments)
    # Sepal's default seed, so that a network starts from the same weights.
    if model == "mlp":
        estimator.set_params(random_state=0)
    return estimator
