# Alert rules for Prometheus, which scrapes Hookline as docs/monitoring.md shows.
# Every API process reports the same figures for the whole service, so the rules take their `max`. Only the counts of
# requests belong to one process, and are summed.
groups:
  - name: hookline
    rules:
      # Not `up`, since workers are scraped too, and only an API reports the backlog.
      - alert: HooklineDown
        expr: absent(hookline_backlog)
        for: 2m
        labels: { severity: page }
        annotations:
          summary: No Hookline API can be scraped, so publishing is probably refused.
          action: Run `hookline doctor`. A scrape also fails while the store is down.

      - alert: HooklineNotSending
        expr: max(hookline_backlog_age_seconds) > 120 and max(sum by (instance) (rate(hookline_attempts_total[5m]))) == 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Deliveries are due, and no call is being made.
          action: Check that a worker runs and reaches Temporal. Nothing is lost meanwhile.

      - alert: HooklineOwnTrouble
        expr: max by (cause) (hookline_own_trouble) == 1
        for: 2m
        labels: { severity: page }
        annotations:
          summary: 'Hookline cannot make calls, for a reason on its own side: {{ $labels.cause }}.'
          action: Run `hookline doctor`. No attempt is used meanwhile.

      - alert: HooklineApiErrors
        expr: sum(rate(hookline_http_requests_total{status=~"5.."}[5m])) / sum(rate(hookline_http_requests_total[5m])) > 0.05
        for: 5m
        labels: { severity: page }
        annotations:
          summary: '{{ $value | humanizePercentage }} of requests to the API fail.'
          action: Read the API's log. A 503 means that the store is down or overloaded.

      - alert: HooklineRetriesLate
        expr: max(rate(hookline_retry_lateness_seconds_total[10m]) / rate(hookline_retries_total[10m])) > 30
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: Retries are late by {{ $value | humanizeDuration }} on average.
          action: Check Temporal's load and the endpoints' limits, or add workers.

      - alert: HooklineTemporalBacklog
        expr: max(hookline_temporal_backlog) > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $value | humanize }} deliveries wait for Temporal to start their workflows.'
          action: 'Give the busiest endpoints first_attempt: direct, raise HOOKLINE_MAX_WORKFLOW_STARTS, or give Temporal more cores.'

      - alert: HooklineBacklogOld
        expr: max(hookline_backlog_age_seconds) > 900
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: A delivery has waited {{ $value | humanizeDuration }} for its turn.
          action: Find the endpoint with `hookline endpoints list`. Raise its limits, or add workers.

      # Receivers fail one at a time. When most calls cannot even connect, the fault is usually on the sender's side.
      - alert: HooklineCannotReachReceivers
        expr: |
          max(
            sum by (instance) (rate(hookline_attempts_total{outcome=~"dns|connect_failed|tls"}[10m]))
            / sum by (instance) (rate(hookline_attempts_total[10m]))
          ) > 0.5
          and max(hookline_endpoints_failing) >= 3
        for: 10m
        labels: { severity: page }
        annotations:
          summary: '{{ $value | humanizePercentage }} of calls do not reach their receiver.'
          action: Check the workers' DNS, firewall, egress proxy and CA certificates.

      - alert: HooklineDeliveriesUndelivered
        expr: |
          max(
            sum by (instance) (increase(hookline_deliveries_ended_total{result="undelivered"}[1h]))
            / sum by (instance) (increase(hookline_deliveries_ended_total[1h]))
          ) > 0.05
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $value | humanizePercentage }} of the deliveries that ended in the last hour did not arrive.'
          action: See why with `hookline deliveries list --status undelivered --since 7d`.

      - alert: HooklineEndpointDisabled
        expr: max(hookline_endpoints{status="disabled"}) > max(hookline_endpoints{status="disabled"} offset 1h)
        labels: { severity: ticket }
        annotations:
          summary: More endpoints are disabled than an hour ago.
          action: Once the receiver is mended, run `hookline resume` and `hookline recover`.
