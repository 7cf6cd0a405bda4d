# Criteo's click logs. A line has the label, 13 counts and 26 categories, with tabs between them.
# docs/click-logs.md fits the bins, and promotes them into the folder that is named here.
name: criteo
kafka:
  bootstrap.servers: localhost:9092
input:
  topic: criteo
  format: tsv
  columns: [label, "I{1..13}", "C{1..26}"]
fields: {label: label}
features:
  "I{1..13}": number
  "C{1..26}": category
bins:
  path: bins
output:
  topic: criteo.batches
