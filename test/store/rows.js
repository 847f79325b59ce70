// Rows with every column filled, for tests that care about a few of them.
const { randomBytes } = require('node:crypto');
const { initialState } = require('../../dist/core/domain/delivery/delivery');
const { firstIdAt, newId } = require('../../dist/core/domain/ids');
const { DELIVERIES } = require('../../dist/core/store/queries/deliveries/deliveries');
const { writeEndpoint } = require('../../dist/core/store/queries/endpoints/endpoints');
const { insertEvents } = require('../../dist/core/store/queries/events/events');
const { insertQueue } = require('../../dist/core/store/queries/endpoints/queues');
const { insertTenant } = require('../../dist/core/store/queries/accounts/tenants');
const { write } = require('./stores');

const idAt = (prefix, ms) => firstIdAt(prefix, ms) + randomBytes(10).toString('hex');
const idsOf = (rows) => (rows.rows ?? rows).map((row) => row.id);

const aTenant = (fields) => ({
  id: newId('tnt'),
  name: 'Zoë’s shop',
  uid: null,
  metadata: {},
  throttle_rate: null,
  updated_at: null,
  contacts: { technical: ['ops@example.com'], admins: [] },
  endpoint_quota: 100,
  default_policy: null,
  created_at: Date.now(),
  ...fields,
});

const aKey = (fields) => ({
  id: newId('key'),
  name: null,
  role: 'tenant',
  tenant_id: 'default',
  scopes: ['*'],
  hash: randomBytes(32).toString('hex'),
  portal: 0,
  read_only: 0,
  expires_at: null,
  revoked_at: null,
  ...fields,
});

const anEndpoint = (fields) => ({
  id: newId('ep'),
  tenant_id: 'default',
  status: 'active',
  disabled_reason: null,
  locked: false,
  epoch: 0,
  status_changed_at: 1,
  policy: 'standard',
  owner_key_id: null,
  owner: null,
  settings: { description: '', event_types: null, tags: null, filter: null, max_in_flight: 64 },
  receiver: { url: 'https://example.com/hook', secrets: [{ secret: 'whsec_in-the-clear', expiresAt: null }] },
  ...fields,
});

let lastSeq = Date.now() * 1000;

const anEvent = (fields) => ({
  tenant_id: 'default',
  seq: ++lastSeq,
  id: newId('evt'),
  type: 'invoice.paid',
  occurred_at: 1,
  contains_pii: 0,
  ordering_key: null,
  traceparent: null,
  tracestate: null,
  uid: null,
  request_key: null,
  raw_media_type: null,
  created_at: null,
  tags: null,
  data: '{}',
  ...fields,
});

const aDelivery = (endpoint, event, fields) => ({
  ...initialState(1000),
  ...(fields?.status && fields.status !== 'pending' && { stage: null, deadline_at: null, ended_at: 2000 }),
  id: newId('dlv'),
  tenant_id: endpoint.tenant_id,
  endpoint_id: endpoint.id,
  event_seq: event.seq,
  event_id: event.id,
  event_type: event.type,
  contains_pii: 0,
  data_length: 2,
  envelope: 1,
  policy_version: 'version',
  replay_of: null,
  recovered_by: null,
  recovery_id: null,
  retried_by: null,
  ordering_key: null,
  ...fields,
});

const anEventType = (fields) => ({
  description: '',
  json_schema: null,
  example: null,
  schemas: null,
  archived: 0,
  deprecated: 0,
  feature_flag: null,
  created_at: 1000,
  updated_at: 1000,
  ...fields,
});

const anAttempt = (fields) => ({
  number: 1,
  started_at: 1000,
  duration_ms: 12,
  response_status: 503,
  error_class: 'http_5xx',
  error_message: 'HTTP 503',
  url: 'https://example.com/hook',
  remote_ip: '192.0.2.1',
  request_headers: { 'webhook-id': 'evt_1' },
  response_headers: {},
  response_body: 'busy',
  ...fields,
});

const aRecovery = (endpoint, fields) => ({
  id: newId('rec'),
  tenant_id: endpoint.tenant_id,
  endpoint_id: endpoint.id,
  select: 'missed',
  since: 0,
  until: null,
  through: Date.now() + 60_000,
  event_types: null,
  scopes: ['*'],
  tag: null,
  include_pending: false,
  resume: false,
  status: 'running',
  total: 0,
  replayed: 0,
  retried: 0,
  untracked: 0,
  arrived: 0,
  failed: 0,
  cancelled: 0,
  retrying: 0,
  resumed_endpoints: 0,
  resuming: null,
  skipped_endpoints: 0,
  visited_id: '',
  revisited_id: '',
  waiting_for: null,
  wake_at: null,
  has_old_run: 0,
  ended_at: null,
  ...fields,
});

/** Stores an endpoint with its queue, in a tenant of its own unless `fields` names one. */
function addEndpoint({ db, cipher }, fields) {
  const endpoint = anEndpoint({ tenant_id: newId('tnt'), ...fields });
  return db.transaction(async (tx) => {
    await insertTenant(tx, aTenant({ id: endpoint.tenant_id }));
    writeEndpoint(tx, cipher, endpoint, endpoint.receiver.url);
    insertQueue(tx, endpoint);
    return endpoint;
  });
}

/** Stores a delivery for each list of fields, with an event of its own that takes the fields under `event`. */
async function addDeliveries({ db }, endpoint, fieldsOfEach) {
  const events = fieldsOfEach.map(({ event }) => anEvent({ tenant_id: endpoint.tenant_id, ...event }));
  const deliveries = fieldsOfEach.map(({ event: _, ...fields }, at) => aDelivery(endpoint, events[at], fields));
  await write(db, (tx) => {
    insertEvents(tx, events);
    tx.insert(DELIVERIES, deliveries);
  });
  return deliveries;
}

/** Every row of a list, read `limit` at a time. */
async function allPages(list, limit = 2) {
  const rows = [];
  for (let after; after !== null;) {
    const page = await list({ limit, after });
    rows.push(...page.rows);
    after = page.last;
  }
  return rows;
}

module.exports = {
  aDelivery,
  addDeliveries,
  addEndpoint,
  aKey,
  allPages,
  anAttempt,
  anEndpoint,
  anEvent,
  anEventType,
  aRecovery,
  aTenant,
  idAt,
  idsOf,
};
