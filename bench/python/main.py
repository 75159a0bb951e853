"""Answers the benchmark's questions: one line of JSON in, one line out."""

import gc
import json
import sys
import time
import warnings
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from files import write_file
from peers import Trial, trial_for, write_model
from real_tables import fit_table

PEERS = {"scikit-learn", "scikit-learn-intelex", "lightgbm", "xgboost", "catboost", "numpy", "pandas"}


def measure(trial: Trial, repeats: dict[str, float]) -> dict[str, float | None]:
    """Repeats by the rule that src/measure.ts follows."""
    times, total = [], 0.0
    while total < repeats["maxSeconds"] and (
        len(times) < repeats["runs"] or total < repeats["seconds"]
    ):
        output = None
        began = time.perf_counter()
        output = trial.run()
        times.append(time.perf_counter() - began)
        total += times[-1]
    return {
        **dict(zip(["first", "second"], times)),
        "warm": min(times),
        "score": trial.score(output) if trial.score else None,
        "bytes": trial.bytes() if trial.bytes else None,
    }


def answer(question: dict[str, Any]) -> object:
    if "measure" in question:
        request = question["measure"]
        trial = trial_for(request["contender"], request["work"], Path(request["folder"]))
        # What importing left behind would otherwise be collected during the first call.
        gc.collect()
        return measure(trial, question["repeats"])
    if "table" in question:
        return fit_table(**question["table"])
    if "train" in question:
        return write_model(question["train"]["work"], Path(question["train"]["folder"]))
    if "write" in question:
        return write_file(Path(question["write"]))
    installed = {each.name.replace("_", "-"): each.version for each in distributions()}
    return ", ".join(f"{name} {installed[name]}" for name in sorted(PEERS & installed.keys()))


# Cases stop training early on purpose, which scikit-learn warns of.
warnings.simplefilter("ignore")
for line in sys.stdin:
    try:
        reply = {"answer": answer(json.loads(line))}
    except Exception as error:
        reply = {"error": repr(error)}
    print(json.dumps(reply), flush=True)
