"""Learns to match queries with documents from a feed, and ranks held-out documents.

Each tower maps a text's letter trigrams to a unit vector, through one shared table.
A query's negatives are the other documents of its batch. The feed is that of
pairs_feed.yaml or dssm_feed.yaml. Needs numpy, scipy, pyarrow and confluent-kafka.
"""

import argparse
import json
import time
import zlib
from pathlib import Path

import numpy as np
import pyarrow as pa
from batches import read_batches
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import log_softmax

Floats = NDArray[np.floating]

SHARPNESS = 10
HOLD_OUT_ONE_IN = 5
MOST_HELD_OUT = 5000
REPORT_EVERY_SECONDS = 60


def matrix(batch: pa.RecordBatch, feature: str, dim: int) -> csr_array:
    """A feature's two list columns are a CSR matrix as they stand."""
    index, value = batch.column(f"{feature}.index"), batch.column(f"{feature}.value")
    counts = value.values.to_numpy()
    damped = np.sign(counts) * np.log1p(np.abs(counts))
    arrays = damped, index.values.to_numpy(), index.offsets.to_numpy()
    return csr_array(arrays, shape=(len(batch), dim))


def row_keys(texts: csr_array) -> NDArray[np.int64]:
    """A number for each row, which equal texts share."""
    rows = np.split(texts.indices.astype(np.int32), texts.indptr[1:-1])
    return np.array([zlib.crc32(row.tobytes()) for row in rows])


class Model:
    """Softmax over the cosines of a batch's queries and documents, by Adagrad."""

    def __init__(self, dim: int, width: int, rate: float) -> None:
        self.rate = rate
        self.table = np.random.default_rng(0).normal(0, width**-0.5, (dim, width))
        self.squares = np.full(dim, 1e-3)

    def embed(self, texts: csr_array) -> tuple[Floats, Floats]:
        """Each text's unit vector, and the length that it had before."""
        vectors = texts @ self.table
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        return vectors / lengths, lengths

    def train(self, queries: csr_array, docs: csr_array) -> float:
        """Takes one step, and returns the sum of the queries' losses."""
        texts = vstack([queries, docs], format="csr")
        units, lengths = self.embed(texts)
        query, doc = np.split(units, 2)
        log_chances = log_softmax(SHARPNESS * query @ doc.T, axis=1)
        errors = SHARPNESS * (np.exp(log_chances) - np.eye(len(query)))

        by_unit = np.vstack([errors @ doc, errors.T @ query])
        along = (by_unit * units).sum(axis=1, keepdims=True)
        used = np.unique(texts.indices)
        gradient = texts[:, used].T @ ((by_unit - along * units) / lengths)
        self.squares[used] += (gradient**2).sum(axis=1)
        self.table[used] -= self.rate * gradient / np.sqrt(self.squares[used, None])
        return float(-np.trace(log_chances))


class HeldOut:
    """Pairs whose document is never trained on, with any query."""

    def __init__(self) -> None:
        self.queries: dict[tuple[int, int], csr_array] = {}
        self.docs: dict[int, csr_array] = {}

    def take(self, queries: csr_array, docs: csr_array) -> tuple[csr_array, csr_array]:
        """Keeps its pairs of a batch, and returns the others."""
        query_keys, doc_keys = row_keys(queries), row_keys(docs)
        held = doc_keys % HOLD_OUT_ONE_IN == 0
        for row in np.flatnonzero(held)[: MOST_HELD_OUT - len(self.queries)]:
            self.queries[query_keys[row], doc_keys[row]] = queries[[row]]
            self.docs[doc_keys[row]] = docs[[row]]
        return queries[~held], docs[~held]

    def rank(self, model: Model) -> str:
        """How often a query's own document comes first among all that are held out."""
        if not self.docs:
            return "nothing is held out yet"
        query, _ = model.embed(vstack(list(self.queries.values())))
        doc, _ = model.embed(vstack(list(self.docs.values())))
        keys = np.array(list(self.docs))
        own = np.array([doc_key for _, doc_key in self.queries])
        first = np.mean(keys[(query @ doc.T).argmax(axis=1)] == own)
        return f"first {first:.3f} of {len(own)} queries (chance {1 / len(keys):.3f})"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("servers", help="the broker, such as localhost:9092")
    parser.add_argument("topic", help="the feed's output topic")
    parser.add_argument("--passes", type=int, default=3, help="over the topic")
    parser.add_argument("--width", type=int, default=256, help="of a text's vector")
    parser.add_argument("--rate", type=float, default=0.2, help="0 learns nothing")
    parser.add_argument("--save", type=Path, help="a .npy file for the table")
    parser.add_argument(
        "--follow", action="store_true", help="go on for ever, reporting each minute"
    )
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    first = next(read_batches(args.servers, args.topic, args.follow), None)
    if first is None:
        raise SystemExit(f"{args.topic} has no batches yet; is the feed running?")
    dim = max(json.loads(first.schema.metadata[b"gristmill.dims"]).values())
    model, held_out = Model(dim, args.width, args.rate), HeldOut()

    def report(title: str, loss: float, rows: int) -> None:
        mean = loss / max(rows, 1)
        print(f"{title}: loss {mean:.4f}, held out: {held_out.rank(model)}", flush=True)
        if args.save:
            np.save(args.save, model.table)

    for number in range(1, args.passes + 1):
        loss, rows, reported = 0.0, 0, time.monotonic()
        follow = args.follow and number == args.passes
        for batch in read_batches(args.servers, args.topic, follow):
            pair = matrix(batch, "query", dim), matrix(batch, "doc", dim)
            queries, docs = held_out.take(*pair)
            if queries.shape[0] > 1:
                loss, rows = loss + model.train(queries, docs), rows + queries.shape[0]
            if follow and time.monotonic() - reported > REPORT_EVERY_SECONDS:
                report("last minute", loss, rows)
                loss, rows, reported = 0.0, 0, time.monotonic()
        report(f"pass {number}", loss, rows)
    print(f"untrained, held out: {held_out.rank(Model(dim, args.width, 0))}")


if __name__ == "__main__":
    main()
