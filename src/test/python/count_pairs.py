"""Prints what pyarrow finds in each epoch of a folder of query and document batches."""

import sys
from collections import defaultdict
from pathlib import Path

import pyarrow as pa

epochs: dict[int, list[pa.RecordBatch]] = defaultdict(list)
for path in sorted(Path(sys.argv[1]).glob("*")):
    with pa.ipc.open_stream(path) as reader:
        epochs[int(reader.schema.metadata[b"gristmill.epoch"])].extend(reader)
for epoch, batches in epochs.items():
    table = pa.Table.from_batches(batches)
    table.validate(full=True)
    query, doc = (
        len(table[f"{side}.index"].combine_chunks().flatten())
        for side in ("query", "doc")
    )
    print(f"epoch {epoch}: {len(batches)} batches, {len(table)} rows, {query} + {doc}")
