# Both jobs on a Flink cluster, with simulated traffic, the dashboard and Prometheus.
#
#   ./mvnw -Prelease -DskipTests package
#   docker compose up
#
# Dashboard: localhost:8080. Flink: localhost:8081. Prometheus: localhost:9090. Kafka: localhost:9092.
name: gristmill

x-flink: &flink
  image: flink:2.2.1-java17
  environment:
    FLINK_CONF_DIR: /opt/gristmill/flink-conf
    JAVA_OPTS: -Xmx256m
  volumes:
    - ./flink-conf:/opt/gristmill/flink-conf:ro
    - ./bin:/opt/gristmill/bin:ro
    - ./target/gristmill.jar:/opt/gristmill/lib/gristmill.jar:ro
    - ./target/gristmill-job.jar:/opt/gristmill/lib/gristmill-job.jar:ro
    - ./target/lib/runtime:/opt/gristmill/lib/runtime:ro
    - data:/var/lib/gristmill
  restart: unless-stopped

# The client stays attached, so a job that its JobManager has lost is submitted again, and resumes.
x-job: &job
  <<: *flink
  restart: on-failure
  depends_on:
    taskmanager: {condition: service_healthy}
    traffic: {condition: service_healthy}

x-check: &check
  interval: 5s
  timeout: 20s
  retries: 30

services:
  kafka:
    image: apache/kafka:4.2.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:19093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://localhost:19093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://localhost:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_HOURS: 6
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped
    healthcheck:
      <<: *check
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "localhost:9092", --list]
      interval: 15s

  # A new volume belongs to root, and Flink's image runs as the user flink.
  volume-owner:
    <<: *flink
    user: root
    entrypoint: [chown, "flink:flink", /var/lib/gristmill]
    restart: "no"

  jobmanager:
    <<: *flink
    command: >-
      jobmanager
      -D jobmanager.rpc.address=jobmanager
      -D jobmanager.bind-host=0.0.0.0
      -D rest.address=jobmanager
      -D rest.bind-address=0.0.0.0
      -D metrics.reporters=prom
    ports: ["127.0.0.1:8081:8081"]
    depends_on:
      volume-owner: {condition: service_completed_successfully}
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://localhost:8081/overview"]

  taskmanager:
    <<: *flink
    command: >-
      taskmanager
      -D jobmanager.rpc.address=jobmanager
      -D taskmanager.bind-host=0.0.0.0
      -D metrics.reporters=prom
    depends_on:
      jobmanager: {condition: service_healthy}
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://localhost:9249/metrics"]

  # It also writes the two jobs' settings, their bins and their tree.
  traffic:
    <<: *flink
    entrypoint: /opt/gristmill/bin/gristmill
    command: [demo, --traffic-only, --bootstrap, "kafka:19092", --dir, /var/lib/gristmill/demo]
    depends_on:
      kafka: {condition: service_healthy}
      volume-owner: {condition: service_completed_successfully}
    healthcheck:
      <<: *check
      test: [CMD, test, -f, /var/lib/gristmill/demo/ner.yaml]

  feed:
    <<: *job
    entrypoint: flink
    command: [run, -m, "jobmanager:8081", --shutdownOnAttachedExit, /opt/gristmill/lib/gristmill-job.jar,
              feed, /var/lib/gristmill/demo/clicks.yaml]

  monitor:
    <<: *job
    entrypoint: flink
    command: [run, -m, "jobmanager:8081", --shutdownOnAttachedExit, /opt/gristmill/lib/gristmill-job.jar,
              monitor, /var/lib/gristmill/demo/ner.yaml]

  dashboard:
    <<: *flink
    entrypoint: /opt/gristmill/bin/gristmill
    command: [dashboard, /var/lib/gristmill/demo/clicks.yaml, /var/lib/gristmill/demo/ner.yaml,
              --host, 0.0.0.0, --port, "8080"]
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      traffic: {condition: service_healthy}
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://localhost:8080/"]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro"]
    restart: unless-stopped
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://localhost:9090/-/ready"]

volumes:
  kafka:
  data:
