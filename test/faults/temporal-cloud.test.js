// As much of Temporal Cloud as a TLS front on loopback can show.
const { createAuthority } = require('../support/certificates');
const { startReceivers } = require('../support/receiver');
const { createScenario } = require('../support/scenario');
const { startService } = require('../support/service');
const { startTemporalServer } = require('../support/temporal-server');
const { startTemporalFront } = require('./temporal-front');

const API_KEY = 'the key of the namespace';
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

async function expectRetriedDelivery(service) {
  const { deliver } = await createScenario(
    { service, receivers },
    { policy: { retry: { delays: ['10ms'] } }, answers: [503, 204] },
  );
  expect(await deliver()).toMatchObject({ status: 'delivered', attempt_count: 2 });
}

test('delivers over TLS with an API key, which goes with every call and into no log', async () => {
  const { front, service } = await startBehindFront({ apiKey: API_KEY }, { TEMPORAL_API_KEY: API_KEY });
  await expectRetriedDelivery(service);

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
  await expectRetriedDelivery(service);
});
