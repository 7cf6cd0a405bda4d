# The feed that tree_trainer.py reads. A sample is one purchase, with its buyer's earlier ones:
#   {"user": 7, "item": 1075313, "history": [995211, 8118533]}
name: purchases
kafka:
  bootstrap.servers: localhost:9092
input:
  topic: purchases
  format: json
features:
  user: ids
  item: ids
  history: ids
tree:
  path: items.pb
  target: item
  history: history
  # A beam of 50 keeps every node of levels 0 to 5, so the model need not learn those.
  start: 6
  negatives: [2, 2, 2, 3, 3, 3, 4, 4, 6, 8]
output:
  topic: purchases.batches
