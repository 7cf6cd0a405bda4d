"""Saves LightGBM's Dataset of a text file, and prints the seconds that took.

python lightgbm_text_to_dataset.py DATA OUT.bin [key=value ...]
"""

import sys
import time
from pathlib import Path

import lightgbm

data, out, *words = sys.argv[1:]
parameters = dict(word.split("=") for word in words) | {"verbosity": "-1"}
listed = parameters.pop("categorical_feature", "")
categorical = [int(column) for column in listed.split(",") if column]
Path(out).unlink(missing_ok=True)
start = time.perf_counter()
dataset = lightgbm.Dataset(
    data, params=parameters, categorical_feature=categorical or "auto"
)
dataset.construct().save_binary(out)
print(time.perf_counter() - start)
