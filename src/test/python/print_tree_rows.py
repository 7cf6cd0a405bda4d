"""Prints a feed's rows as JSON Lines, read with only confluent-kafka and pyarrow.

Usage: print_tree_rows.py SERVERS TOPIC
"""

import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "examples"))

from batches import read_batches

for batch in read_batches(sys.argv[1], sys.argv[2]):
    columns = batch.select(["id", "tree.node", "tree.label", "tree.history"])
    renamed = columns.rename_columns(["number", "nodes", "labels", "history"])
    for row in renamed.to_pylist():
        print(json.dumps(row))
