"""Learns a tree's node embeddings from a feed, and exports them for `tree search`.

A user is the mean embedding of their history, and a node's score is its dot product
with that, plus the node's bias. The feed is that of tree_feed.yaml.
Needs numpy, pyarrow and confluent-kafka.
"""

import argparse
import contextlib
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from batches import read_batches
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ids = NDArray[np.int64]
Histories = dict[int, list[int]]

EXPORT_EVERY_SECONDS = 60


def flatten(batch: pa.RecordBatch, column: str) -> tuple[Ids, Ids]:
    """The values of a list column, and the row of each."""
    lists = batch.column(column)
    return lists.flatten().to_numpy(), lists.value_parent_indices().to_numpy()


def sum_by(groups: Ids, values: Floats, count: int) -> Floats:
    """Adds up the rows of each group."""
    return np.stack([np.bincount(groups, v, count) for v in values.T], axis=1)


class Model:
    """Logistic regression on node embeddings, whose last number is the bias."""

    def __init__(self, dimension: int, rate: float) -> None:
        self.rate = rate
        self.random = np.random.default_rng(0)
        self.table: Floats = np.zeros((0, dimension + 1))
        self.squares: Floats = np.zeros((0, dimension + 1))

    def reserve(self, rows: int) -> None:
        """Makes room for new nodes. A newer tree keeps the ids of the old ones."""
        if rows > len(self.table):
            shape = (rows - len(self.table), self.table.shape[1])
            self.table = np.vstack([self.table, self.random.normal(0, 0.01, shape)])
            self.squares = np.vstack([self.squares, np.ones(shape)])

    def queries(self, history: Ids, rows: Ids, count: int) -> tuple[Floats, Floats]:
        """Each row's vector, and the weight that each id of the histories has in it."""
        known = history != 0
        weights = known / np.bincount(rows, known, count).clip(1)[rows]
        vectors = sum_by(rows, self.table[history] * weights[:, None], count)
        vectors[:, -1] = 1
        return vectors, weights

    def train(self, batch: pa.RecordBatch) -> Floats:
        """Takes one step of Adagrad, and returns the loss at each sampled node."""
        history, history_rows = flatten(batch, "tree.history")
        nodes, rows = flatten(batch, "tree.node")
        labels, _ = flatten(batch, "tree.label")
        users, weights = self.queries(history, history_rows, len(batch))
        scores = (users[rows] * self.table[nodes]).sum(axis=1)
        errors = (0.5 + 0.5 * np.tanh(scores / 2) - labels)[:, None]

        by_user = sum_by(rows, errors * self.table[nodes], len(batch))
        by_user[:, -1] = 0
        by_id = [errors * users[rows], by_user[history_rows] * weights[:, None]]
        ids, groups = np.unique(np.concatenate([nodes, history]), return_inverse=True)
        gradient = sum_by(groups, np.concatenate(by_id), len(ids))
        self.squares[ids] += gradient**2
        self.table[ids] -= self.rate * gradient / np.sqrt(self.squares[ids])
        losses: Floats = np.logaddexp(0, scores) - labels * scores
        return losses


def remember(batch: pa.RecordBatch, histories: Histories) -> None:
    """Keeps each user's longest history, with the leaf that followed it."""
    columns = batch.select(["user", "tree.history", "tree.node"]).to_pydict()
    for users, history, nodes in zip(*columns.values(), strict=True):
        for user in users:
            if len(history) + 1 >= len(histories.get(user, [])):
                histories[user] = history + (nodes[:1] or [0])


def write_vectors(path: Path, ids: list[int], vectors: Floats) -> None:
    """Replaces a file at one stroke, so that a search never reads half of it."""
    draft = path.with_suffix(".part")
    with draft.open("w") as out:
        for key, vector in zip(ids, vectors, strict=True):
            print(key, *(f"{value:.5f}" for value in vector), sep=",", file=out)
    draft.replace(path)


def export(model: Model, histories: Histories, folder: Path) -> None:
    lengths = [len(history) for history in histories.values()]
    rows = np.repeat(np.arange(len(lengths)), lengths)
    users, _ = model.queries(np.concatenate([*histories.values()]), rows, len(lengths))
    folder.mkdir(parents=True, exist_ok=True)
    write_vectors(folder / "nodes.csv", list(range(len(model.table))), model.table)
    write_vectors(folder / "users.csv", list(histories), users)


def learn(args: argparse.Namespace, model: Model, histories: Histories) -> None:
    exported = time.monotonic()
    for epoch in range(1, args.epochs + 1):
        loss, count = 0.0, 0
        follow = args.follow and epoch == args.epochs
        for batch in read_batches(args.servers, args.topic, follow):
            model.reserve(int(batch.schema.metadata[b"gristmill.tree.embedding_size"]))
            losses = model.train(batch)
            loss, count = loss + losses.sum(), count + len(losses)
            remember(batch, histories)
            if follow and time.monotonic() - exported > EXPORT_EVERY_SECONDS:
                export(model, histories, args.folder)
                exported = time.monotonic()
        print(f"epoch {epoch}: loss {loss / max(count, 1):.4f}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("servers", help="the broker, such as localhost:9092")
    parser.add_argument("topic", help="the feed's output topic")
    parser.add_argument("folder", type=Path, help="gets nodes.csv and users.csv")
    parser.add_argument("--epochs", type=int, default=3, help="passes over the topic")
    parser.add_argument("--dimension", type=int, default=32)
    parser.add_argument("--rate", type=float, default=0.3, help="0 learns nothing")
    parser.add_argument("--follow", action="store_true", help="go on until Ctrl-C")
    args = parser.parse_args()

    model = Model(args.dimension, args.rate)
    histories: Histories = {}
    with contextlib.suppress(KeyboardInterrupt):
        learn(args, model, histories)
    if not histories:
        raise SystemExit(f"{args.topic} has no batches yet; is the feed running?")
    export(model, histories, args.folder)


if __name__ == "__main__":
    main()
