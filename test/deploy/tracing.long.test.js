const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const { json } = require('node:stream/consumers');
const { readSettings } = require('../../dist/runtime/settings/settings');
const { useScenarios } = require('../support/scenario');
const { until } = require('../support/until');

const TRACE_ID = '4bf92f3577b34da6a3ce929d0e0e4736';
const PUBLISHER_SPAN_ID = '00f067aa0ba902b7';
const STATUS_ERROR = 2;

const flatten = (attributes) => Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** Takes OTLP over HTTP as JSON, and keeps the spans. */
async function startCollector() {
  const spans = [];
  const paths = new Set();
  const server = http.createServer(async (request, response) => {
    paths.add(request.url);
    for (const { resource, scopeSpans } of (await json(request)).resourceSpans) {
      for (const span of scopeSpans.flatMap((scope) => scope.spans)) {
        spans.push({ ...span, attributes: flatten(span.attributes), resource: flatten(resource.attributes) });
      }
    }
    response.setHeader('content-type', 'application/json').end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    spans,
    paths,
    close: () => server.close().closeAllConnections(),
  };
}

test.each([
  [{}, false],
  [{ OTEL_SERVICE_NAME: 'hooks' }, false],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318' }, true],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'http://collector:4318/v1/traces' }, true],
  [{ OTEL_TRACES_EXPORTER: 'otlp' }, true],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318', OTEL_TRACES_EXPORTER: 'none' }, false],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318', OTEL_SDK_DISABLED: 'TRUE' }, false],
])('with %j, tracing is %s', (env, isTracing) => {
  expect(readSettings(env).isTracing).toBe(isTracing);
});

describe('switched on', () => {
  let collector;
  const scenario = useScenarios(async () => {
    collector = await startCollector();
    const env = {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '100',
      OTEL_SERVICE_NAME: 'hooks',
    };
    return { env };
  });
  afterAll(() => collector.close());

  const callsOf = (eventId, count) =>
    until(() => {
      const calls = collector.spans.filter(
        ({ name, attributes }) => name === 'call' && attributes['hookline.event.id'] === eventId,
      );
      return calls.length === count && calls;
    });

  /** The span and those above it, up to the publish. */
  async function ancestry(span) {
    if (span.name === 'publish') return [span];
    return [
      span,
      ...(await ancestry(await until(() => collector.spans.find(({ spanId }) => spanId === span.parentSpanId)))),
    ];
  }

  test("a publisher's trace goes through the workflow to each call, and on to the receiver", async () => {
    const s = await scenario({ policy: { retry: { delays: ['50ms'] } }, answers: [503, 204] });
    await s.api.patch(s.path, { url: `${s.receiver.url}?token=hunter2` });
    const traceparent = `00-${TRACE_ID}-${PUBLISHER_SPAN_ID}-01`;
    const body = { tenant_id: s.tenantId, type: 'invoice.paid', data: { card: 'hunter2' } };
    const event = await s.api.post('/v1/events', body, { traceparent });
    const delivery = await s.ended(event.deliveries[0].id);

    const calls = await callsOf(event.id, 2);
    expect(calls).toMatchObject([
      {
        status: { code: STATUS_ERROR },
        attributes: { 'hookline.attempt': 1, 'http.response.status_code': 503, 'error.type': 'http_5xx' },
      },
      { attributes: { 'hookline.attempt': 2, 'http.response.status_code': 204, 'hookline.delivery.id': delivery.id } },
    ]);
    for (const call of calls) {
      expect(await ancestry(call)).toMatchObject([
        { traceId: TRACE_ID, resource: { 'service.name': 'hooks' } },
        { name: 'delivery workflow', attributes: { 'temporal.workflow.id': delivery.workflow_id } },
        {
          parentSpanId: PUBLISHER_SPAN_ID,
          attributes: { 'hookline.event.id': event.id, 'hookline.tenant.id': s.tenantId },
        },
      ]);
    }
    expect(s.receiver.requests.map(({ headers }) => headers.traceparent)).toEqual(
      calls.map(({ spanId }) => `00-${TRACE_ID}-${spanId}-01`),
    );
    expect(JSON.stringify(collector.spans)).not.toContain('hunter2');
    expect([...collector.paths]).toEqual(['/v1/traces']);
  });

  test('deliveries that are made together each name their own workflow, or none under direct', async () => {
    const s = await scenario({ policy: { first_attempt: 'workflow' } });
    const direct = await scenario({ policy: { first_attempt: 'direct' } });
    const events = Array.from({ length: 40 }, (_, n) => ({
      tenant_id: [s, direct][n % 2].tenantId,
      type: 'a.b',
      data: {},
    }));
    const { data: receipts } = await s.api.post('/v1/events/batch', { events });

    for (const [n, { id, deliveries }] of receipts.entries()) {
      const [, ...above] = await ancestry((await callsOf(id, 1))[0]);
      const workflow = { attributes: { 'temporal.workflow.id': `delivery-${deliveries[0].id}` } };
      expect(above).toMatchObject([...(n % 2 ? [] : [workflow]), { attributes: { 'hookline.event.id': id } }]);
    }
  });

  test('deliveries go on while the collector is down, and the log says so', async () => {
    const s = await scenario();
    collector.close();
    expect(await s.deliver()).toMatchObject({ status: 'delivered' });
    await until(() => scenario.service.output.some((line) => line.includes('"source":"opentelemetry"')));
  });
});

describe('switched off', () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-modules-'));
  const [script, list] = ['list-modules.js', 'modules.txt'].map((name) => path.join(folder, name));
  fs.writeFileSync(
    script,
    `process.on('SIGUSR2', () => require('node:fs').writeFileSync(${JSON.stringify(list)}, Object.keys(require.cache).join('\\n')));`,
  );
  const scenario = useScenarios({ nodeArgs: ['--require', script] });
  afterAll(() => fs.rmSync(folder, { recursive: true }));

  test('the SDK is not loaded, and no trace context is made up', async () => {
    const s = await scenario();
    await s.deliver();
    expect(s.receiver.requests[0].headers).not.toHaveProperty('traceparent');

    process.kill(scenario.service.pid(), 'SIGUSR2');
    const modules = await until(() => fs.readFileSync(list, 'utf8'));
    expect(modules).toContain('runtime/service.js');
    // prom-client loads `@opentelemetry/api`, which holds only the interfaces.
    expect(modules).not.toMatch(/@opentelemetry\/(?!api\/)|runtime\/tracing/);
  });
});
