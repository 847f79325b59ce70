// A program written for Svix, which uses most of its API. usage: node tour.mjs <the SDK's package>
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

const { Svix, messageInRaw } = await import(process.argv[2]);
const { SERVER_URL, TOKEN, RECEIVER_URL, FAILING_URL, SECRET, NAME } = process.env;
assert.ok(SERVER_URL.startsWith('http://127.0.0.1:'));
const svix = new Svix(TOKEN, { serverUrl: SERVER_URL });
const { application, endpoint, eventType, message, messageAttempt } = svix;

/** Version 2 renamed some calls. */
const either = (api, name, olderName) => (api[name] ?? api[olderName]).bind(api);
const refusalOf = (call) =>
  call.then(
    () => assert.fail('The call succeeded'),
    (error) => error,
  );

async function listOnce(count, list) {
  for (; ; await sleep(100)) {
    const { data } = await list();
    if (data.length >= count) return data;
  }
}

await svix.health.get();
const type = `${NAME}.paid`;
await eventType.create({ name: type, description: 'Paid', schemas: { 1: { examples: [{ amount: 1 }] } } });
await either(
  eventType,
  'upsert',
  'update',
)(type, { description: 'Was paid', schemas: { 1: { examples: [{ amount: 2 }] } } });
assert.equal((await eventType.patch(type, { deprecated: true })).description, (await eventType.get(type)).description);
await eventType.list({ withContent: true });

const app = await application.create({ name: 'Acme', uid: NAME });
assert.equal((await application.getOrCreate({ name: 'Other', uid: NAME })).id, app.id);
await either(application, 'upsert', 'update')(NAME, { name: 'Acme Ltd', uid: NAME });
assert.deepEqual(
  (await application.patch(NAME, { metadata: { plan: 'pro' } })).metadata,
  (await application.get(NAME)).metadata,
);
await application.list({ order: 'descending' });

const fields = { url: RECEIVER_URL, uid: 'main', eventTypes: [type], filterTypes: [type] };
const main = await endpoint.create(NAME, { ...fields, secret: SECRET });
assert.deepEqual(main.eventTypes ?? main.filterTypes, [type]);
await either(endpoint, 'upsert', 'update')(NAME, 'main', fields);
await endpoint.patch(NAME, 'main', { description: 'Main' });
await either(endpoint, 'setHeaders', 'updateHeaders')(NAME, 'main', { headers: { Authorization: 'Bearer s' } });
await endpoint.patchHeaders(NAME, 'main', { headers: { 'X-Sdk': NAME } });
assert.deepEqual(await endpoint.getHeaders(NAME, 'main'), { headers: { 'X-Sdk': NAME }, sensitive: ['Authorization'] });
assert.equal((await endpoint.get(NAME, main.id)).description, 'Main');
await endpoint.rotateSecret(NAME, 'main', {});
assert.notEqual((await endpoint.getSecret(NAME, 'main')).key, SECRET);
await endpoint.create(NAME, { url: FAILING_URL, uid: 'failing', channels: ['eu'] });
assert.equal((await endpoint.list(NAME)).data.length, 2);

const since = new Date(Date.now() - 60_000);
const invoice = { eventType: type, eventId: 'in_1', payload: { amount: 4200 }, channels: ['eu'] };
const sent = await message.create(NAME, invoice, { idempotencyKey: 'once' });
assert.equal((await message.create(NAME, invoice, { idempotencyKey: 'once' })).id, sent.id);
assert.equal((await refusalOf(message.create(NAME, invoice))).body.code, 'conflict');
assert.deepEqual((await refusalOf(application.create({ name: '' }))).body.detail[0].loc, ['body', 'name']);
assert.equal((await refusalOf(svix.integration.list(NAME))).code, 501);
assert.deepEqual((await message.get(NAME, 'in_1', { withContent: true })).payload, invoice.payload);

const [attempt] = await listOnce(1, () => messageAttempt.listByEndpoint(NAME, 'main', { withContent: true }));
assert.deepEqual(
  [attempt.status, attempt.response, attempt.url, attempt.triggerType],
  [0, 'verified', RECEIVER_URL, 0],
);
assert.deepEqual(await messageAttempt.get(NAME, sent.id, attempt.id), attempt);
await listOnce(1, () => messageAttempt.listByMsg(NAME, sent.id, { status: 2, statusCodeClass: 500 }));
const destinations = (await messageAttempt.listAttemptedDestinations(NAME, sent.id)).data;
assert.deepEqual(
  destinations.map((it) => [it.uid, it.statusText, !!it.nextAttempt]),
  [
    ['failing', 'sending', true],
    ['main', 'success', false],
  ],
);
assert.equal((await messageAttempt.listAttemptedMessages(NAME, 'failing', { status: 3 })).data[0].id, sent.id);
assert.equal((await endpoint.getStats(NAME, 'main')).success, 1);

await messageAttempt.resend(NAME, sent.id, 'main');
assert.equal((await listOnce(2, () => messageAttempt.listByEndpoint(NAME, 'main')))[0].triggerType, 1);
const task = await endpoint.bulkReplay(NAME, 'main', { since });
await listOnce(3, () => messageAttempt.listByEndpoint(NAME, 'main'));
while ((await svix.backgroundTask.get(task.id)).status !== 'finished') await sleep(100);
assert.equal((await endpoint.recover(NAME, 'main', { since })).task, 'endpoint.recover');
await endpoint.create(NAME, { url: RECEIVER_URL, uid: 'late', secret: SECRET });
await endpoint.replayMissing(NAME, 'late', { since });
await listOnce(1, () => messageAttempt.listByEndpoint(NAME, 'late'));
await endpoint.delete(NAME, 'late');

await endpoint.sendExample(NAME, 'main', { eventType: type });
await message.create(NAME, messageInRaw(type, '<amount>1</amount>', 'application/xml'));
await listOnce(5, () => messageAttempt.listByEndpoint(NAME, 'main'));
assert.equal((await message.list(NAME, { eventTypes: [type, 'other'], after: since })).data.length, 3);
await messageAttempt.expungeContent(NAME, sent.id, attempt.id);
await message.expungeContent(NAME, sent.id);

const { token } = await svix.authentication.appPortalAccess(NAME, {});
const customer = new Svix(token, { serverUrl: SERVER_URL });
assert.equal((await customer.endpoint.list(app.id)).data.length, 2);
await customer.authentication.logout();
await eventType.delete(type);
await application.delete(NAME);
