# Alert rules for Prometheus. They expect a scrape job named "hookline", as in docs/monitoring.md.
# Every API process reports the same figures, for the whole service, so the rules take `max` over instances, never `sum`.
groups:
  - name: hookline
    rules:
      - alert: HooklineDown
        expr: absent(up{job="hookline"} == 1)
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
