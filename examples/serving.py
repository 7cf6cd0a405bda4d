"""Turns raw records into a model's input with nothing but a bins file.

    python serving.py bins.json requests.jsonl

For each record it prints its bins, for a neural model, and the input of a LightGBM
model. A record is JSON, or a plain row of the table that the bins were fitted on.
Numbers, categories and sparse features are covered; the last as {"index": value}.
"""

import json
import math
import sys
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Mapper:
    """Bins the values of one column."""

    def __init__(self, fitted: Json) -> None:
        self.bounds = [float(bound) for bound in fitted.get("bounds", [])]
        self.has_nan_bin = fitted["missing"] == "nan"
        self.is_numerical = "bounds" in fitted
        codes = fitted.get("codes", range(len(fitted["counts"]) - 1))
        self.bin_of_code = {code: place + 1 for place, code in enumerate(codes)}

    def bin(self, value: float) -> int:
        if not self.is_numerical:
            return self.bin_of_code.get(int(value), 0) if math.isfinite(value) else 0
        if math.isnan(value):
            return len(self.bounds) + 1 if self.has_nan_bin else self.bin(0.0)
        return bisect_left(self.bounds, value)


class Bins:
    """A bins file, as `gristmill bins fit` writes it."""

    def __init__(self, path: Path) -> None:
        file = json.loads(path.read_bytes())
        if file["gristmill_bins"] != 1:
            raise ValueError(f"{path} has a format that this example does not know")
        self.columns = len(file["lightgbm"]["names"])
        self.layout: Json = file["records"]
        self.features: list[Json] = file["features"]
        self.kinds = {
            f["source"]: f["kind"] for f in file["fields"] if f["role"] == "feature"
        }
        self.numbers = {
            feature["name"]: {
                text: n for n, text in enumerate(feature.get("categories", []))
            }
            for feature in self.features
        }
        self.mappers = {
            feature["column"] + mapper["index"]: Mapper(mapper)
            for feature in self.features
            for mapper in feature["mappers"]
        }

    def lightgbm_input(self, record: Json) -> list[float]:
        """Raw values and the numbers of categories, for `Booster.predict`."""
        row = [0.0] * self.columns
        for feature in self.features:
            for index, value in self._values(feature["name"], record):
                if index < feature["width"]:
                    row[feature["column"] + index] = value
        return row

    def bins(self, record: Json) -> list[int]:
        """The bin of each column. One without a mapper always has bin 0."""
        return [
            self.mappers[column].bin(value) if column in self.mappers else 0
            for column, value in enumerate(self.lightgbm_input(record))
        ]

    def read(self, line: str) -> Json:
        """A JSON record, or a table's row by the names of its columns."""
        if line.lstrip().startswith("{"):
            return parse(line)
        cells = line.split(self.layout["separator"])
        record = dict(zip(self.layout["columns"], cells, strict=True))
        return {name: record[name] for name in self.kinds}

    def _values(self, name: str, record: Json) -> Iterator[tuple[int, float]]:
        raw = look_up(record, name)
        if self.kinds[name] == "number":
            yield 0, math.nan if raw in (None, "") else float(raw)
        elif self.kinds[name] == "category":
            text = json.dumps(raw) if isinstance(raw, bool) else raw
            yield 0, self.numbers[name].get(text, math.nan)
        elif self.kinds[name] == "sparse":
            yield from (
                (int(index), float(value)) for index, value in (raw or {}).items()
            )
        else:
            raise ValueError(f"this example does not count the trigrams of '{name}'")


def look_up(record: Json, name: str) -> Any:
    """The value under a name, in which a dot may lead into a nested object."""
    outer, _, inner = name.partition(".")
    if name not in record and isinstance(record.get(outer), dict):
        return look_up(record[outer], inner)
    return record.get(name)


def parse(line: str | bytes) -> Json:
    """Keeps numbers as they were written, since a category is its text."""
    record: Json = json.loads(line, parse_int=str, parse_float=str)
    return record


if __name__ == "__main__":
    bins = Bins(Path(sys.argv[1]))
    for line in Path(sys.argv[2]).read_bytes().splitlines():
        request = bins.read(line.decode())
        print(
            json.dumps(
                {"bins": bins.bins(request), "input": bins.lightgbm_input(request)}
            )
        )
