// Prometheus's own `promtool` runs the alert rules over two hours of made-up series, from two API processes.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const YAML = require('yaml');

const RULES = path.join(__dirname, '../../examples/prometheus-alerts.yml');

const level = (value) => `${value}+0x120`;
const perMinute = (count) => `0+${count}x120`;

const HEALTHY = {
  'hookline_backlog{}': level(5),
  'hookline_backlog_age_seconds{}': level(1),
  'hookline_attempts_total{outcome="success"}': perMinute(100),
  'hookline_attempts_total{outcome="dns"}': perMinute(5),
  'hookline_deliveries_ended_total{result="delivered"}': perMinute(100),
  'hookline_deliveries_ended_total{result="undelivered"}': perMinute(3),
  'hookline_endpoints{status="disabled"}': level(2),
  'hookline_endpoints_failing{}': level(5),
  'hookline_own_trouble{cause="proxy"}': level(0),
  'hookline_temporal_backlog{}': level(0),
  'hookline_retries_total{}': perMinute(10),
  'hookline_retry_lateness_seconds_total{}': perMinute(200),
  'hookline_http_requests_total{status="202"}': perMinute(100),
  'hookline_http_requests_total{status="503"}': perMinute(3),
};

/** For each rule, the series that differ from the healthy ones when it should fire. */
const FAULTS = {
  HooklineDown: { 'hookline_backlog{}': '5+0x100 stale' },
  HooklineNotSending: {
    'hookline_backlog_age_seconds{}': level(300),
    'hookline_attempts_total{outcome="success"}': level(0),
    'hookline_attempts_total{outcome="dns"}': level(0),
  },
  HooklineOwnTrouble: { 'hookline_own_trouble{cause="proxy"}': level(1) },
  HooklineApiErrors: { 'hookline_http_requests_total{status="503"}': perMinute(10) },
  HooklineCannotReachReceivers: { 'hookline_attempts_total{outcome="dns"}': perMinute(200) },
  HooklineTemporalBacklog: { 'hookline_temporal_backlog{}': level(40) },
  HooklineBacklogOld: { 'hookline_backlog_age_seconds{}': level(1000) },
  HooklineRetriesLate: { 'hookline_retry_lateness_seconds_total{}': perMinute(400) },
  HooklineDeliveriesUndelivered: { 'hookline_deliveries_ended_total{result="undelivered"}': perMinute(10) },
  HooklineEndpointDisabled: { 'hookline_endpoints{status="disabled"}': '2+0x90 3+0x30' },
};

/** What promtool says on being told to expect exactly these alerts. */
function verdictOn(series, alerts) {
  const input_series = ['a', 'b'].flatMap((instance) =>
    Object.entries(series).map(([name, values]) => ({
      series: name.replace('{', `{job="hookline",instance="${instance}",`),
      values,
    })),
  );
  const firing = {
    expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
    eval_time: '2h',
    exp_samples: alerts.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
  };
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-rules-'));
  const file = path.join(folder, 'test.yml');
  fs.writeFileSync(
    file,
    YAML.stringify({ rule_files: [RULES], tests: [{ interval: '1m', input_series, promql_expr_test: [firing] }] }),
  );
  const { error, stdout, stderr } = spawnSync('promtool', ['test', 'rules', file], { encoding: 'utf8' });
  fs.rmSync(folder, { recursive: true });
  return error?.message ?? stdout + stderr;
}

test('every rule has a fault below', () => {
  expect(Object.keys(FAULTS).toSorted()).toEqual(
    fs
      .readFileSync(RULES, 'utf8')
      .match(/(?<=alert: )\w+/g)
      .toSorted(),
  );
});

test('none fires on a healthy service', () => {
  expect(verdictOn(HEALTHY, [])).toContain('SUCCESS');
});

test.each(Object.keys(FAULTS))('%s fires on its fault, once, and alone', (alert) => {
  expect(verdictOn({ ...HEALTHY, ...FAULTS[alert] }, [alert])).toContain('SUCCESS');
});
