# Alerts for both jobs. They hold for Flink's reporter (see prometheus.yml) and for the dashboard's
# /metrics. The thresholds are a start: set them for your own models and traffic.
groups:
  - name: gristmill-scores
    rules:
      - alert: GristmillMonitorAlert
        expr: max by (job_name) (gristmill_alerts_firing) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} of {{ $labels.job_name }}'s own alerts are firing"
          description: "The dashboard and the topic {{ $labels.job_name }}.alerts say which."

      # The whole 95% interval must be below the threshold, so that noise pages nobody. A retired
      # model keeps its last score, so one that is an hour behind the others is left out.
      - alert: GristmillLowF1
        expr: |
          max by (job_name, model, window) (
            gristmill_model_window_f1_high{window!="total"} < 0.8
            and gristmill_model_window_gold >= 100
            and (
              gristmill_model_window_end > on (job_name, window) group_left ()
              max by (job_name, window) (gristmill_model_window_end) - 3600
            )
          )
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The F1 of {{ $labels.model }} over {{ $labels.window }} is below 0.8"

  - name: gristmill-health
    rules:
      # On a cluster a stopped job's metrics vanish; the dashboard says that it is not up.
      - alert: GristmillJobDown
        expr: |
          max by (job_name) (gristmill_up) == 0
          or (
            group by (job_name) (last_over_time(gristmill_rejected[6h]))
            unless group by (job_name) (gristmill_rejected)
          )
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} is not running"

      - alert: GristmillNoMetrics
        expr: absent(gristmill_rejected) and absent(gristmill_up)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No Gristmill job reports, so none of these rules can fire
          description: Check the scrape targets, and that Flink's prefix is relabelled away.

      - alert: GristmillFallingBehind
        expr: |
          max by (job_name) (gristmill_lag) > 100000
          and max by (job_name) (deriv(gristmill_lag[10m])) >= 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} is {{ $value | humanize }} records behind, and not catching up"

      - alert: GristmillManyRejects
        expr: |
          sum by (job_name) (rate(gristmill_rejected[5m]))
          > 0.01 * sum by (job_name) (rate(gristmill_rows[5m]) or rate(gristmill_predictions[5m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} rejects more than one record in a hundred"
          description: "The topic {{ $labels.job_name }}.rejected has them, with the reasons."

      - alert: GristmillDrift
        expr: max by (job_name, feature) (gristmill_feature_psi) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.feature }} in {{ $labels.job_name }} has drifted from its bins"
