# docker build -f deploy/kubernetes/Dockerfile -t gristmill-job:0.1.0 target
FROM flink:2.2.1-java17
COPY gristmill-job.jar /opt/gristmill/
