# Sample Prometheus rules. They expect a scrape job named holdshort. docs/monitoring.md explains each metric.
groups:
  - name: holdshort
    rules:
      - alert: HoldshortReplicaDown
        expr: up{job="holdshort"} == 0
        for: 2m
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: HoldshortDatabaseAway
        expr: holdshort_database_up == 0
        for: 1m
        annotations:
          summary: "{{ $labels.instance }} cannot reach the database, so its agents cannot go on."
      - alert: HoldshortDatabaseUnwritable
        expr: holdshort_database_writable == 0 and holdshort_database_up == 1
        for: 1m
        annotations:
          summary: The database's disk is full, or the database is read-only. Run holdshort doctor.
      - alert: HoldshortUrgentReviewWaits
        expr: max by (queue) (holdshort_install_oldest_pending_seconds{priority=~"critical|high"}) > 900
        annotations:
          summary: "An urgent review has waited in {{ $labels.queue }} for over 15 minutes."
      - alert: HoldshortReviewsExpire
        expr: sum(increase(holdshort_timeouts_total{result="expired"}[1h])) > 5
        annotations:
          summary: Reviews are expiring with no decision.
      - alert: HoldshortDeadlinesBehind
        expr: max(holdshort_install_overdue_seconds) > 30
        for: 2m
        annotations:
          summary: Reviews are not being timed out. Run holdshort doctor.
      - alert: HoldshortSealingBehind
        expr: max(holdshort_install_sealing_lag_seconds) > 30
        for: 2m
        annotations:
          summary: Audit rows are not being sealed, so the event feed is behind too. Run holdshort doctor.
      - alert: HoldshortFollowersBehind
        expr: max(holdshort_install_follower_lag_rows) > 1000
        for: 5m
        annotations:
          summary: Notifications and model work are falling behind the audit. Look for "failure" in the log.
      - alert: HoldshortDeliveriesFail
        expr: max(holdshort_install_failing_channels) > 0
        for: 10m
        annotations:
          summary: A channel is failing, so people may not hear of reviews.
      - alert: HoldshortModelFails
        expr: sum(rate(holdshort_model_calls_total{result!="valid"}[15m])) / sum(rate(holdshort_model_calls_total[15m])) > 0.5
        for: 15m
        annotations:
          summary: Most calls to the model fail. Reviews go on with template summaries.
      - alert: HoldshortErrors
        expr: sum(rate(holdshort_http_responses_total{status="500"}[5m])) > 0
        for: 5m
        annotations:
          summary: Requests are failing. Look for "failure" in the log.
