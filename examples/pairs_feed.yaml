# A feed for two_tower_trainer.py. A sample is a query, a tab, and a document that answers it.
name: pairs
kafka:
  bootstrap.servers: localhost:9092
input:
  topic: pairs
  format: tsv
  columns: [query, doc]
features:
  query: {kind: text, hash: 30000}
  doc: {kind: text, hash: 30000}
batch:
  rows: 64
  shuffle: 1000
  # The other documents of a batch are a query's negatives, so none may equal its own.
  distinct: doc
output:
  topic: pairs.batches
