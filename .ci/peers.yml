# The outside programs that the extra tests and the benchmarks run.
channels: [conda-forge]
dependencies:
  - python=3.12
  - lightgbm=4.7.0
  - py-xgboost-cpu
  - seqeval
  - scikit-learn
  - numpy
  - scipy
  - pyarrow
  - python-confluent-kafka
  - python-xxhash
  - prometheus
  - docker-compose
  - ruff
  - mypy
  - shellcheck
