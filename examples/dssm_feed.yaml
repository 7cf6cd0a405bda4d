# A feed for two_tower_trainer.py from CNTK's DSSM files. The epochs are in the topic, each newly
# shuffled, so run the trainer with --passes 1.
name: dssm
kafka:
  bootstrap.servers: localhost:9092
input:
  files: [query.bin, doc.bin]
  format: dssm
  epochs: 10
batch:
  rows: 64
  distinct: doc
output:
  topic: dssm.batches
