# Scores a tagger's predictions, such as
#   {"model": "v7", "gold": ["B-PER", "O"], "predicted": ["B-PER", "B-LOC"]}
# docs/monitor.md describes every setting.
name: ner
kafka: {bootstrap.servers: "localhost:9092"}
input: {topic: predictions}

# If gold comes later, on a topic of its own, as {"id": 17, "gold": ["B-PER", "O"]}:
# gold: {topic: gold, wait: 24h}

windows:
  - {size: 5m, every: 10s}
  - {size: 1h}
lateness: 1m

alerts:
  - {window: 5m, f1_below: 0.8}
  - {window: 1h, worse_than: v6}
  - {silent: 10m}

output: {topic: ner.scores}
