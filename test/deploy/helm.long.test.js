// Lints and renders the chart. No cluster runs it.
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const YAML = require('yaml');
const { readSettings } = require('../../dist/runtime/settings/settings');
const { version } = require('../../package.json');
const { findHelm } = require('../../scripts/programs');

const CHART = path.join(__dirname, '../../deploy/helm/hookline');
const REQUIRED = {
  image: { repository: 'registry.example/hookline' },
  existingSecret: 'keys',
  temporal: { address: 'temporal:7233' },
};

function helm(args, values) {
  const input = JSON.stringify({ ...REQUIRED, ...values });
  return execFileSync(findHelm(), [...args, CHART, '--values', '-'], { input, encoding: 'utf8', stdio: 'pipe' });
}

function render(values, release = 'hookline') {
  const objects = YAML.parseAllDocuments(helm(['template', release], values)).map((document) => document.toJS());
  return Object.fromEntries(
    objects.filter(Boolean).map((object) => [`${object.kind}/${object.metadata.name}`, object]),
  );
}

const envOf = (deployment) =>
  Object.fromEntries(deployment.spec.template.spec.containers[0].env.map(({ name, value }) => [name, value]));

// Helm is not packaged for every machine: scripts/programs.js says so when it cannot install it.
const describeWithHelm = findHelm() ? describe : describe.skip;

describeWithHelm('the chart', () => {
  test('it passes the strict lint, and has the version of the package', () => {
    expect(helm(['lint', '--strict'])).toContain('0 chart(s) failed');
    expect(render()['Deployment/hookline-api'].spec.template.spec.containers[0].image).toBe(
      `registry.example/hookline:${version}`,
    );
  });

  test.each([
    ['api', '/healthz'],
    ['worker', '/readyz'],
  ])('the %s is confined, probed, covered by a budget, and given settings that Hookline accepts', (role, readiness) => {
    const objects = render();
    const deployment = objects[`Deployment/hookline-${role}`];
    const { metadata, spec } = deployment.spec.template;
    expect(spec).toMatchObject({ securityContext: { runAsNonRoot: true }, automountServiceAccountToken: false });
    expect(spec.containers).toMatchObject([
      {
        args: [role],
        envFrom: [{ secretRef: { name: 'keys' } }],
        securityContext: {
          readOnlyRootFilesystem: true,
          allowPrivilegeEscalation: false,
          capabilities: { drop: ['ALL'] },
        },
        livenessProbe: { httpGet: { path: '/healthz' } },
        readinessProbe: { httpGet: { path: readiness } },
      },
    ]);
    expect(readSettings(envOf(deployment))).toMatchObject({
      port: spec.containers[0].ports[0].containerPort,
      warnings: [],
    });

    const selects = (labels) => Object.entries(labels).every(([name, value]) => metadata.labels[name] === value);
    expect(selects(deployment.spec.selector.matchLabels)).toBe(true);
    expect(selects(objects[`PodDisruptionBudget/hookline-${role}`].spec.selector.matchLabels)).toBe(true);
    expect(selects(objects['Service/hookline'].spec.selector)).toBe(role === 'api');
  });

  test('settings keep their values, and the optional parts render', () => {
    const objects = render(
      {
        settings: {
          HOOKLINE_ALLOW_HTTP: false,
          HOOKLINE_MAIL_FROM: '"A: $(B)" <a@example.com>',
          OTEL_BSP_MAX_QUEUE_SIZE: 2_000_000,
        },
        extraEnv: [{ name: 'PGPASSWORD', valueFrom: { secretKeyRef: { name: 'postgres', key: 'password' } } }],
        podMonitor: { enabled: true, labels: { release: 'prometheus' }, keySecret: { name: 'monitor' } },
      },
      'shop',
    );
    expect(envOf(objects['Deployment/shop-hookline-worker'])).toMatchObject({
      HOOKLINE_ALLOW_HTTP: 'false',
      HOOKLINE_MAIL_FROM: '"A: $$(B)" <a@example.com>',
      OTEL_BSP_MAX_QUEUE_SIZE: '2000000',
      PGPASSWORD: undefined,
    });
    expect(objects['PodMonitor/shop-hookline'].spec.podMetricsEndpoints).toEqual([
      { port: 'http', authorization: { credentials: { name: 'monitor', key: 'key' } } },
    ]);
  });

  test.each([
    [{ image: {} }, 'Set image.repository'],
    [{ existingSecret: '' }, 'Set existingSecret'],
    [{ temporal: {} }, 'Set temporal.address'],
    [{ settings: { HOOKLINE_ADMIN_KEY: 'in the open' } }, 'HOOKLINE_ADMIN_KEY is a secret'],
    [{ settings: { HOOKLINE_PORT: 9000 } }, 'The chart sets HOOKLINE_PORT'],
    [{ podMonitor: { enabled: true } }, 'Set podMonitor.keySecret.name'],
  ])('%j is refused with its fix', (values, message) => {
    expect(() => render(values)).toThrow(message);
  });
});
