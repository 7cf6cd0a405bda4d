"""Prints seqeval's micro F1 for a file of CoNLL columns or of JSON Lines records."""

import json
import sys

from seqeval.metrics import f1_score

Sequences = list[list[str]]


def read_columns(path: str) -> tuple[Sequences, Sequences]:
    gold: Sequences = [[]]
    predicted: Sequences = [[]]
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            if cells := line.split():
                gold[-1].append(cells[-2])
                predicted[-1].append(cells[-1])
            else:
                gold.append([])
                predicted.append([])
    return gold, predicted


def read_records(path: str) -> tuple[Sequences, Sequences]:
    with open(path, encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    return [r["gold"] for r in records], [r["predicted"] for r in records]


if __name__ == "__main__":
    read = read_records if sys.argv[1].endswith(".jsonl") else read_columns
    print(f1_score(*read(sys.argv[1])))
