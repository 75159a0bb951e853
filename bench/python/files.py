"""One table of numbers, text and missing values in every format, written and read by pandas."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
from scipy.io import arff

ROWS = 100_000
# The peers read these formats at a few thousand rows a second.
FEWER_ROWS = {".xlsx": 10_000, ".arff": 20_000, ".pkl": 20_000}
LARGE_BYTES = 500_000_000
# pandas imports these on first use, and importing is not timed.
READER_MODULES = [
    "openpyxl",
    "pandas.core.arrays.arrow.extension_types",
    *(f"pyarrow.{name}" for name in ("dataset", "feather", "pandas_compat", "parquet")),
]

pyarrow.set_cpu_count(1)
pyarrow.set_io_thread_count(1)


def make_table(rows: int) -> pd.DataFrame:
    random = np.random.RandomState(0)
    table = pd.DataFrame({f"x{i}": random.normal(0, 100, rows).round(4) for i in range(12)})
    for i in range(4):
        table[f"count{i}"] = random.poisson(10**i, rows)
    table["income"] = random.lognormal(10, 1, rows).round(2)
    table.loc[random.rand(rows) < 0.1, "income"] = np.nan
    table["region"] = random.choice(["north", "south", "east", "west"], rows)
    table["town"] = random.choice([f"town-{i}" for i in range(200)], rows)
    table["label"] = np.where(table.x0 + table.x1 + random.normal(0, 50, rows) > 0, "yes", "no")
    return table


def arff_text(table: pd.DataFrame) -> str:
    lines = ["@relation table"]
    for name, column in table.items():
        is_number = pd.api.types.is_numeric_dtype(column)
        kind = "numeric" if is_number else "{" + ",".join(column.unique()) + "}"
        lines.append(f"@attribute {name} {kind}")
    return "\n".join([*lines, "@data", table.to_csv(header=False, index=False, na_rep="?")])


def write_file(path: Path) -> None:
    if path.exists():
        return
    table = make_table(FEWER_ROWS.get(path.suffix, ROWS))
    match path.suffix:
        case ".csv" if path.stem == "500MB":
            header, body = table.to_csv(index=False).split("\n", 1)
            with path.open("w") as file:
                file.writelines([f"{header}\n", *[body] * (LARGE_BYTES // len(body))])
        case ".csv" | ".gz":
            table.to_csv(path, index=False)
        case ".parquet":
            table.to_parquet(path)
        case ".arrow":
            table.to_feather(path)
        case ".json" | ".jsonl":
            table.to_json(path, orient="records", lines=path.suffix == ".jsonl")
        case ".xlsx":
            table.to_excel(path, index=False)
        case ".arff":
            path.write_text(arff_text(table))
        case ".pkl":
            path.write_bytes(pickle.dumps(table.rename(index=str).to_dict("index")))


def read_file(path: Path) -> pd.DataFrame:
    match path.suffix:
        case ".parquet":
            return pd.read_parquet(path, use_threads=False)
        case ".arrow":
            return pd.read_feather(path, use_threads=False)
        case ".json" | ".jsonl":
            return pd.read_json(path, lines=path.suffix == ".jsonl")
        case ".xlsx":
            return pd.read_excel(path)
        case ".arff":
            return pd.DataFrame(arff.loadarff(path)[0])
        case ".pkl":
            return pd.DataFrame.from_dict(pickle.loads(path.read_bytes()), orient="index")
    return pd.read_csv(path)
