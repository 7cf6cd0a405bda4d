"""Reads a feed's batches from Kafka. Needs confluent-kafka and pyarrow."""

from collections.abc import Iterator

import pyarrow as pa
from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    KafkaError,
    KafkaException,
    TopicPartition,
)


def read_batches(
    servers: str, topic: str, follow: bool = False
) -> Iterator[pa.RecordBatch]:
    """Yields a topic's committed batches from its start.

    Stops at the topic's end, or with `follow` waits for new batches for ever.
    """
    consumer = Consumer(
        {
            "bootstrap.servers": servers,
            "group.id": "gristmill-example",
            "enable.auto.commit": False,
            "enable.partition.eof": not follow,
            # The feed writes in transactions; this hides those that a crash aborted.
            "isolation.level": "read_committed",
        }
    )
    try:
        topics = consumer.list_topics(timeout=30).topics
        if topic not in topics:
            raise SystemExit(f"{servers} has no topic {topic}; start the feed first")
        unread = set(topics[topic].partitions)
        consumer.assign([TopicPartition(topic, p, OFFSET_BEGINNING) for p in unread])
        while unread:
            message = consumer.poll(1.0)
            if message is None:
                continue
            error = message.error()
            if error is None:
                yield pa.ipc.open_stream(message.value()).read_next_batch()
            elif error.code() == KafkaError._PARTITION_EOF:
                unread.discard(message.partition())
            else:
                raise KafkaException(error)
    finally:
        consumer.close()
