// As much of Temporal Cloud as a TLS front on loopback can show.
const { execFile } = require('node:child_process');
const { promisify } = require('node:util');
const { createAuthority } = require('../support/certificates');
const { startReceivers } = require('../support/receiver');
const { createScenario } = require('../support/scenario');
const { startService } = require('../support/service');
const { startTemporalServer } = require('../support/temporal-server');
const { until } = require('../support/until');
const { startTemporalFront } = require('./temporal-front');

const API_KEY = 'the-key-of-the-namespace';
const authority = createAuthority();
const cleanUps = [];
let temporalServer;
let receivers;

beforeAll(async () => {
  [temporalServer, receivers] = await Promise.all([startTemporalServer(), startReceivers()]);
});

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).toReversed()) await cleanUp();
});

afterAll(async () => {
  await temporalServer.stop();
  receivers.close();
});

async function startBehindFront({ server = temporalServer, tls, apiKey }, settings) {
  const front = await startTemporalFront({
    address: server.address,
    tls: { ...authority.server('temporal.example'), ...tls },
    apiKey,
  });
  cleanUps.push(front.close);
  const env = {
    TEMPORAL_ADDRESS: front.address,
    TEMPORAL_TLS_SERVER_NAME: 'temporal.example',
    TEMPORAL_TLS_SERVER_CA_CERT_DATA: authority.ca,
    ...settings,
  };
  const service = await startService({ env });
  cleanUps.push(service.stop);
  return { front, service };
}

async function deliverAfterARetry(service) {
  const { deliver } = await createScenario(
    { service, receivers },
    { policy: { retry: { delays: ['10ms'] } }, answers: [503, 204] },
  );
  return deliver();
}

test('delivers over TLS with an API key, which goes with every call and into no log', async () => {
  const { front, service } = await startBehindFront({ apiKey: API_KEY }, { TEMPORAL_API_KEY: API_KEY });
  expect(await deliverAfterARetry(service)).toMatchObject({ status: 'delivered', attempt_count: 2 });

  expect(front.calls.filter(({ accepted }) => !accepted)).toEqual([]);
  expect(front.calls).toContainEqual({ method: 'StartWorkflowExecution', accepted: true, namespace: 'default' });
  expect(service.output.join('\n')).not.toContain(API_KEY);
});

test('delivers with a client certificate', async () => {
  const { cert, key } = authority.client();
  const { service } = await startBehindFront(
    { tls: { ca: authority.ca, requestCert: true } },
    { TEMPORAL_TLS_CLIENT_CERT_DATA: cert, TEMPORAL_TLS_CLIENT_KEY_DATA: key },
  );
  expect(await deliverAfterARetry(service)).toMatchObject({ status: 'delivered', attempt_count: 2 });
});

test('a wrong API key stops the start, and names the setting', async () => {
  const starting = startBehindFront({ apiKey: API_KEY }, { TEMPORAL_API_KEY: 'another-key' });
  await expect(starting).rejects.toThrow('refuses Hookline: check TEMPORAL_API_KEY');
});

test('a certificate from another authority stops the start, and names the setting', async () => {
  const starting = startBehindFront({ tls: createAuthority().server('temporal.example') }, {});
  await expect(starting).rejects.toThrow('not trusted (UnknownIssuer): check TEMPORAL_TLS_SERVER_CA_CERT_PATH');
});

test('a missing namespace stops the start, and names the setting', async () => {
  const starting = startBehindFront({}, { TEMPORAL_NAMESPACE: 'absent' });
  await expect(starting).rejects.toThrow('no namespace "absent": set TEMPORAL_NAMESPACE');
});

test('search attributes that it may not register stop the start, with a command that does it', async () => {
  const server = await startTemporalServer({ searchAttributes: [] });
  cleanUps.push(server.stop);
  const { message } = await startBehindFront({ server }, {}).catch((error) => error);
  expect(message).toContain('tcld namespace search-attributes add --namespace default');

  const args = [.../`temporal (operator [^`]+)`/.exec(message)[1].split(' '), '--address', server.address];
  await promisify(execFile)(process.env.TEMPORAL_CLI_PATH, args);
  const { service } = await until(() => startBehindFront({ server }, {}));
  expect(await deliverAfterARetry(service)).toMatchObject({ status: 'delivered' });
});
