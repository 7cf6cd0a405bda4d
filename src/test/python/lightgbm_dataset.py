"""Asks the real LightGBM what Gristmill's Datasets should be.

Each command takes folders that binning.PeerFolder wrote: raw rows as little-endian arrays, and
params.txt with key=value lines.
"""

import json
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import lightgbm as lgb
import numpy as np
import scipy.sparse

TRAINING = {"num_leaves": 15, "min_data_in_leaf": 5, "force_col_wise": True}


def parameters(file: Path) -> dict[str, Any]:
    given = dict(line.split("=", 1) for line in file.read_text().splitlines())
    return given | {"num_threads": 1, "verbosity": -1}


def raw_dataset(folder: Path, reference: lgb.Dataset | None = None) -> lgb.Dataset:
    params = parameters(folder / "params.txt")
    categorical = params.pop("categorical_feature", "")
    labels = np.fromfile(folder / "labels", "<f8")
    values = np.fromfile(folder / "values", "<f8")
    rows: Any
    if (folder / "offsets").exists():
        indices, offsets = (
            np.fromfile(folder / f, "<i4") for f in ("indices", "offsets")
        )
        rows = scipy.sparse.csr_matrix((values, indices, offsets))
    else:
        rows = np.ascontiguousarray(values.reshape(-1, len(labels)).T)
    return lgb.Dataset(
        rows,
        labels,
        reference=reference,
        params=params,
        categorical_feature=[int(c) for c in categorical.split(",") if c] or "auto",
        free_raw_data=False,
    )


def our_dataset(folder: Path) -> lgb.Dataset:
    """Loads our file with nothing but the parameters that were written beside it."""
    return lgb.Dataset(
        folder / "ours.bin", params=parameters(folder / "ours.bin.params")
    )


def construct(folder: Path) -> None:
    """Fits and saves the raw rows."""
    raw_dataset(folder).save_binary(folder / "theirs.bin")


def construct_from_text(folder: Path) -> None:
    """Fits and saves the raw rows by way of a TSV file, which two_round needs."""
    raw = raw_dataset(folder)
    table = np.column_stack([np.asarray(raw.label), np.asarray(raw.data)])
    np.savetxt(folder / "rows.tsv", table, delimiter="\t")
    raw.data, raw.label = folder / "rows.tsv", None
    raw.save_binary(folder / "theirs.bin")


def apply(folder: Path) -> None:
    """Bins the raw rows with our mappers, and prints the seconds that took."""
    dataset = raw_dataset(folder, reference=our_dataset(folder).construct())
    start = time.perf_counter()
    dataset.construct()
    print(time.perf_counter() - start)
    (folder / "theirs.bin").unlink(missing_ok=True)
    dataset.save_binary(folder / "theirs.bin")


def train(folder: Path) -> None:
    """Trains on our file and on the raw rows, and prints what both models make of those rows."""
    raw = raw_dataset(folder)
    rows = raw.data
    ours, theirs = (
        lgb.train((dataset.params or {}) | TRAINING, dataset, num_boost_round=8)
        for dataset in (our_dataset(folder), raw)
    )
    answer = {
        "ours": np.asarray(ours.predict(rows)).tolist(),
        "theirs": np.asarray(theirs.predict(rows)).tolist(),
        "trees": [tree["tree_structure"] for tree in ours.dump_model()["tree_info"]],
        "leaves": np.asarray(ours.predict(rows, pred_leaf=True)).T.tolist(),
    }
    print(json.dumps(answer))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Overriding the parameters from Reference")
    commands = {f.__name__: f for f in (construct, construct_from_text, apply, train)}
    for name in sys.argv[2:]:
        commands[sys.argv[1]](Path(name))
