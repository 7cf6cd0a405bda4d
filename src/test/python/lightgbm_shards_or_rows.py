"""Trains LightGBM on a Dataset file and on the raw records, and compares the two.

python lightgbm_shards_or_rows.py MERGED.bin BINS.json RECORDS.jsonl
"""

import runpy
import sys
from pathlib import Path

import lightgbm
import numpy

merged, bins_file, records_file = sys.argv[1:]
serving = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "serving.py"))
bins = serving["Bins"](Path(bins_file))
records = [
    serving["parse"](line) for line in Path(records_file).read_text().splitlines()
]
rows = numpy.array([bins.lightgbm_input(record) for record in records])

loading = dict(line.split("=") for line in Path(merged + ".params").read_text().split())
parameters = loading | {"objective": "binary", "verbosity": -1, "num_threads": 1}
raw = lightgbm.Dataset(
    rows,
    label=[float(record["y"]) for record in records],
    weight=[float(record["w"]) for record in records],
    categorical_feature=[1],
)
from_shards = lightgbm.train(parameters, lightgbm.Dataset(merged), 30)
from_rows = lightgbm.train(parameters, raw, 30)

differing = numpy.sum(from_shards.predict(rows) != from_rows.predict(rows))
splits = from_shards.feature_importance()
uses_all = splits[0] > 0 and splits[1] > 0 and splits[2:].any()
used = "price, brand and terms" if uses_all else str(splits)
print(f"{differing} of {len(rows)} predictions differ; the trees use {used}")
