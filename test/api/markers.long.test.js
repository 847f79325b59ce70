// Plants a marker in every field that can hold a secret or personal data, and looks for the markers everywhere.
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { gunzipSync } = require('node:zlib');
const { newFolder, runCli } = require('../cli/run-cli');
const { startMailServer } = require('../support/mail-server');
const { startReceivers } = require('../support/receiver');
const { startService } = require('../support/service');
const { until } = require('../support/until');
const { storedText } = require('./stored-text');

const markersFor = (...names) => Object.fromEntries(names.map((name) => [name, `m${randomBytes(12).toString('hex')}`]));
/** The names of the markers that the text holds. */
const foundIn = (text, markers) => Object.keys(markers).filter((name) => text.includes(markers[name]));

const LIMIT_MS = 180_000;
const TENANT = 'acme';

/** A receiver that fails, and repeats all of the request in its response. */
const echo = ({ body, headers, url }) => ({
  status: 500,
  headers: { 'x-echo': `${body} ${headers.tracestate}`, 'x-credential': headers['x-token'] },
  body: JSON.stringify({ url, body, headers }),
});

/** An endpoint and an event with markers of their own. The delivery runs out of retries, and the endpoint is disabled. */
async function plantEndpoint(api, receivers) {
  const credentials = markersFor('path', 'query', 'header', 'clientSecret', 'accessToken');
  credentials.signingSecret = randomBytes(24).toString('base64');
  const labels = markersFor('description', 'metadata', 'filter');
  const content = markersFor('data', 'orderingKey', 'tag', 'tracestate');
  const token = JSON.stringify({ access_token: credentials.accessToken, token_type: 'Bearer', expires_in: 3600 });
  const receiver = receivers.add(echo);
  const endpoint = await api.post(
    '/v1/webhook-endpoints',
    {
      tenant_id: TENANT,
      url: `${receiver.url}/${credentials.path}?token=${credentials.query}`,
      secret: `whsec_${credentials.signingSecret}`,
      headers: { 'X-Token': credentials.header },
      oauth2: {
        token_url: receivers.add({ status: 200, body: token }).url,
        client_id: 'a',
        client_secret: credentials.clientSecret,
      },
      description: labels.description,
      metadata: { owner: labels.metadata },
      filter: { name: { $ne: labels.filter } },
      event_types: [`type-${labels.filter.slice(1, 5)}`],
      ordered: true,
      policy: 'twice',
    },
    { 'idempotency-key': randomBytes(8).toString('hex') },
  );
  const event = await api.post(
    '/v1/events',
    {
      tenant_id: TENANT,
      type: endpoint.event_types[0],
      data: { name: content.data },
      ordering_key: content.orderingKey,
      tags: [content.tag],
    },
    { traceparent: `00-${'1'.repeat(32)}-${'2'.repeat(16)}-01`, tracestate: `shop=${content.tracestate}` },
  );
  const deliveryId = event.deliveries[0].id;
  await until(async () => (await api.get(`/v1/deliveries/${deliveryId}`)).status !== 'pending');
  const { headers } = receiver.requests[0];
  expect(headers).toMatchObject({
    tracestate: `shop=${content.tracestate}`,
    authorization: `Bearer ${credentials.accessToken}`,
  });
  content.signature = headers['webhook-signature'];
  await api.post(`/v1/webhook-endpoints/${endpoint.id}/disable`);
  return { credentials, labels, content, endpointId: endpoint.id, eventId: event.id, deliveryId };
}

/** An endpoint of each kind that has credentials, each with a failed delivery: its broker is only an HTTP server. */
async function plantDestinations(api, receivers) {
  const credentials = markersFor('sqs', 'rabbitmq', 'kafka');
  const server = `127.0.0.1:${receivers.port}`;
  const destinations = [
    { type: 'sqs', queue_url: `http://${server}/1/q`, access_key_id: 'a', secret_access_key: credentials.sqs },
    { type: 'rabbitmq', url: `amqp://a:${credentials.rabbitmq}@${server}` },
    { type: 'kafka', brokers: [server], topic: 't', sasl: { username: 'a', password: credentials.kafka } },
  ];
  const planted = [];
  for (const destination of destinations) {
    const fields = { tenant_id: TENANT, destination, event_types: [destination.type], policy: 'twice' };
    const endpoint = await api.post('/v1/webhook-endpoints', fields, { 'idempotency-key': destination.type });
    const event = await api.post('/v1/events', { tenant_id: TENANT, type: destination.type, data: {} });
    const deliveryId = event.deliveries[0].id;
    await until(async () => (await api.get(`/v1/deliveries/${deliveryId}`)).status !== 'pending');
    await api.post(`/v1/webhook-endpoints/${endpoint.id}/disable`);
    planted.push({ type: destination.type, endpointId: endpoint.id, eventId: event.id, deliveryId });
  }
  return { credentials, planted };
}

/** All that a key gets from every GET route. */
async function responsesTo(service, key, { endpointId, eventId, deliveryId }) {
  const ids = { 'webhook-endpoints': endpointId, events: eventId, deliveries: deliveryId, tenants: TENANT };
  const { paths } = await service.api.get('/openapi.json');
  const texts = [];
  for (const template of Object.keys(paths).filter((it) => paths[it].get)) {
    const route = template.replace(/\{\w+\}/g, ids[template.split('/')[2]] ?? 'none');
    texts.push((await service.apiAs(key).request('GET', route)).text);
  }
  return texts.join('\n');
}

/** Stops the service, gives what its disks and a backup hold, and starts it again. */
async function atRest(service, changedSettings) {
  await service.kill('SIGTERM');
  const file = path.join(newFolder(), 'backup');
  expect(await runCli(['backup', file], { env: service.settings })).toMatchObject({ code: 0 });
  const temporalFiles = fs.readdirSync(service.dataDir).filter((name) => name.startsWith('temporal.db'));
  const histories = temporalFiles.map((name) => fs.readFileSync(path.join(service.dataDir, name), 'latin1')).join();
  const [disks, backup] = [await storedText(service), gunzipSync(fs.readFileSync(file)).toString()];
  await service.start(changedSettings);
  return { histories, disks, backup, all: disks + backup };
}

test.each(['sqlite', 'postgres'])(
  'on %s, secrets and personal data are only where they belong, and removing them leaves nothing',
  async (store) => {
    const [receivers, mail] = await Promise.all([startReceivers(), startMailServer()]);
    const service = await startService({ store, env: mail.env });
    const { api } = service;
    try {
      const tenant = markersFor('name', 'contact', 'keyName', 'portalUser');
      await api.put('/v1/policies/twice', { retry: { delays: ['50ms'] } });
      await api.post('/v1/tenants', {
        id: TENANT,
        name: tenant.name,
        contacts: { technical: [`${tenant.contact}@example.com`] },
      });
      const [erased, expiring] = [await plantEndpoint(api, receivers), await plantEndpoint(api, receivers)];
      const brokers = await plantDestinations(api, receivers);
      await until(() => mail.mails.length >= 5);

      const newKey = async (fields) => (await api.post('/v1/api-keys', fields)).key;
      const newLink = async (fields) =>
        /[\w-]+$/.exec(
          (await api.post(`/v1/tenants/${TENANT}/portal-links`, { actor: tenant.portalUser, ...fields })).url,
        )[0];
      const keys = {
        admin: service.adminKey,
        tenant: await newKey({ role: 'tenant', tenant_id: TENANT, name: tenant.keyName }),
        portal: await newLink(),
        readOnlyPortal: await newLink({ read_only: true }),
        viewer: await newKey({ role: 'viewer' }),
        monitor: await newKey({ role: 'monitor' }),
        publisher: await newKey({ role: 'publisher' }),
        otherTenant: await newKey({ role: 'tenant', tenant_id: 'default' }),
      };

      const { credentials, labels, content } = erased;
      const seen = {};
      for (const [role, key] of Object.entries(keys)) {
        const text = await responsesTo(service, key, erased);
        seen[role] = foundIn(text, { ...credentials, ...keys, data: content.data, description: labels.description });
      }
      const [log, withSecrets] = [
        ['data', 'description'],
        ['path', 'query', 'signingSecret', 'data', 'description'],
      ];
      expect(seen).toEqual({
        // Only an admin reads an endpoint's credentials, which an export needs.
        admin: ['path', 'query', 'header', 'clientSecret', 'signingSecret', 'data', 'description'],
        tenant: withSecrets,
        portal: withSecrets,
        readOnlyPortal: log,
        viewer: log,
        monitor: [],
        publisher: [],
        otherTenant: [],
      });

      for (const it of brokers.planted) {
        for (const role of ['admin', 'tenant', 'portal', 'viewer']) {
          const found = foundIn(await responsesTo(service, keys[role], it), brokers.credentials);
          expect([role, found]).toEqual([role, role === 'admin' ? [it.type] : []]);
        }
      }

      const planted = await atRest(service);
      expect(foundIn(planted.all, { ...credentials, ...brokers.credentials, ...keys })).toEqual([]);
      expect(foundIn(planted.backup, content)).toEqual(Object.keys(content));
      expect(planted.histories).toContain(erased.deliveryId);

      await api.delete(`/v1/events/${erased.eventId}/content?tenant_id=${TENANT}`);
      await api.delete(`/v1/webhook-endpoints/${erased.endpointId}`);
      expect(foundIn(await responsesTo(service, keys.admin, erased), { ...content, ...credentials })).toEqual([]);
      const afterErasing = await atRest(service, { HOOKLINE_RETENTION: '2s' });
      expect(foundIn(afterErasing.all, content)).toEqual([]);
      expect(foundIn(afterErasing.backup, expiring.content)).toEqual(Object.keys(content));

      const expired = { ...labels, ...expiring.content };
      await until(
        async () => {
          expect(foundIn(await responsesTo(service, keys.admin, erased), expired)).toEqual([]);
          return (await api.get('/v1/alerts')).data.length === 0;
        },
        { everyMs: 1000 },
      );
      expect(foundIn((await atRest(service, { HOOKLINE_RETENTION: '30d' })).all, expired)).toEqual([]);

      const last = await plantEndpoint(api, receivers);
      const aboutTenant = async () =>
        JSON.stringify(await api.get('/v1/events?tenant_id=operator')).includes(last.endpointId);
      await until(aboutTenant);
      await api.delete(`/v1/tenants/${TENANT}`);
      await until(async () => !(await aboutTenant()));
      const end = await atRest(service);
      expect(foundIn(end.all, { ...tenant, ...last.labels, ...last.content })).toEqual([]);
      expect(foundIn(end.all, expiring.labels)).toEqual([]);

      for (const it of [erased, expiring, last]) {
        const hidden = {
          ...it.credentials,
          ...brokers.credentials,
          ...it.content,
          ...keys,
          metadata: it.labels.metadata,
        };
        const places = { logs: service.output.join('\n'), mails: JSON.stringify(mail.mails), histories: end.histories };
        for (const [place, text] of Object.entries(places)) expect([place, foundIn(text, hidden)]).toEqual([place, []]);
      }
    } finally {
      await Promise.all([service.stop(), mail.stop()]);
      receivers.close();
    }
  },
  LIMIT_MS,
);
