// What ElasticMQ cannot show, against a scripted server: signing, AWS's own errors, and where connections go.
const { createHash, createHmac } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { createDestination } = require('../../dist/core/destinations/create-destination');
const { newFolder } = require('../cli/run-cli');
const calling = require('../destinations/calling');
const { createAuthority } = require('../support/certificates');
const { startProxy } = require('../support/proxy');
const { startReceivers } = require('../support/receiver');

const { closedAfterTest, guardWith, receiverAt, SHORT_MS, stubResolver } = calling;
const KEYS = { access_key_id: 'AKIAGIVEN', secret_access_key: 'the/given+secret' };
const MESSAGE = { wire: 'standard', eventId: 'evt_1', eventType: 'a.b', deliveryId: 'dlv_1', attemptNumber: 1 };
const LIMITS = { connectTimeoutMs: 60_000, timeoutMs: 60_000 };

const digest = (algorithm, text) => createHash(algorithm).update(text).digest('hex');
const accept = ({ body }) => ({
  status: 200,
  body: JSON.stringify({ MessageId: '1', MD5OfMessageBody: digest('md5', JSON.parse(body).MessageBody) }),
});
const refuse = (status, code, message) => ({
  status,
  body: JSON.stringify({ __type: `com.amazonaws.sqs#${code}`, message }),
});

/** SQS is called at its root, and the scripted receivers have paths. */
async function startSqs(answer = accept, { create = require('node:http').createServer, scheme = 'http' } = {}) {
  const atRoot = (handle) => (request, response) =>
    handle(Object.assign(request, { url: `/r0${request.url}` }), response);
  const server = closedAfterTest(await startReceivers({ createServer: (handle) => create(atRoot(handle)) }));
  const { requests } = server.add(answer);
  return {
    requests,
    port: server.port,
    queueAt: (host = '127.0.0.1') => `${scheme}://${host}:${server.port}/1/orders`,
  };
}

function send(queue_url, { proxyUrl = null, region, receiver, ...message } = {}) {
  const guard = guardWith({ allowNetworks: ['127.0.0.1'] });
  const destination = closedAfterTest(createDestination({ guard, proxyUrl, userAgent: 'Hookline/test' }));
  const to = receiverAt(queue_url, { destination: { type: 'sqs', queue_url, region, ...KEYS }, ...receiver });
  return destination.send(to, { ...MESSAGE, ...LIMITS, body: '{"name":"Zoë"}', ...message });
}

/** AWS's Signature Version 4, computed from the request as it arrived. */
function expectedAuthorization({ headers, raw }, region) {
  const names = /SignedHeaders=([^,]+)/.exec(headers.authorization)[1];
  const lines = names.split(';').map((name) => `${name}:${headers[name]}\n`);
  const request = ['POST', '/', '', lines.join(''), names, digest('sha256', raw)].join('\n');
  const scope = [headers['x-amz-date'].slice(0, 8), region, 'sqs', 'aws4_request'];
  const text = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope.join('/'), digest('sha256', request)].join('\n');
  const sign = (key, part) => createHmac('sha256', key).update(part).digest();
  const signature = [...scope, text].reduce(sign, `AWS4${KEYS.secret_access_key}`).toString('hex');
  return `AWS4-HMAC-SHA256 Credential=AKIAGIVEN/${scope.join('/')}, SignedHeaders=${names}, Signature=${signature}`;
}

test("the host's AWS settings, files and metadata service are not used, and nothing is retried", async () => {
  const [sqs, elsewhere] = [await startSqs(refuse(500, 'InternalError', 'Oops')), await startSqs()];
  const file = path.join(newFolder(), 'aws-config');
  fs.writeFileSync(
    file,
    '[default]\nregion = eu-north-1\naws_access_key_id = AKIAHOST\naws_secret_access_key = host\n',
  );
  const readFile = jest.spyOn(fs.promises, 'readFile');
  const other = `http://127.0.0.1:${elsewhere.port}`;
  jest.replaceProperty(process, 'env', {
    AWS_CONFIG_FILE: file,
    AWS_SHARED_CREDENTIALS_FILE: file,
    AWS_ACCESS_KEY_ID: 'AKIAHOST',
    AWS_SECRET_ACCESS_KEY: 'host',
    AWS_SESSION_TOKEN: 'host',
    AWS_ENDPOINT_URL: other,
    AWS_EC2_METADATA_SERVICE_ENDPOINT: other,
    AWS_DEFAULTS_MODE: 'auto',
    AWS_MAX_ATTEMPTS: '5',
    AWS_USE_FIPS_ENDPOINT: 'true',
    AWS_LAMBDA_FUNCTION_NAME: 'host',
    AWS_EXECUTION_ENV: 'host',
    _X_AMZN_TRACE_ID: 'host',
  });

  expect((await send(sqs.queueAt())).outcome.errorClass).toBe('broker_unavailable');
  expect(sqs.requests).toHaveLength(1);
  const [request] = sqs.requests;
  expect(request.headers.authorization).toBe(expectedAuthorization(request, 'us-east-1'));
  expect(
    Object.entries(request.headers).filter(([name, value]) => name !== 'authorization' && /host/.test(value)),
  ).toEqual([]);
  expect([elsewhere.requests, readFile.mock.calls]).toEqual([[], []]);
});

test.each([
  ['sqs.eu-west-1.aws.example', undefined, 'eu-west-1'],
  ['vpce-1a-b2.sqs.us-gov-west-1.vpce.aws.example', undefined, 'us-gov-west-1'],
  ['ap-south-1.queue.aws.example', undefined, 'ap-south-1'],
  ['my-host-1.sqs.eu-west-2.aws.example', undefined, 'eu-west-2'],
  ['sqs.eu-west-1.aws.example', 'fr-par', 'fr-par'],
])('a request to %s with the region %s is signed for %s', async (host, region, signedFor) => {
  const sqs = await startSqs();
  stubResolver({ [host]: ['127.0.0.1'] });
  const exchange = await send(sqs.queueAt(host), { region });
  expect(exchange).toMatchObject({ outcome: { kind: 'acknowledged' }, response: null, remoteIp: '127.0.0.1' });
  expect(sqs.requests[0].headers.authorization).toBe(expectedAuthorization(sqs.requests[0], signedFor));
});

test.each([
  [refuse(403, 'InvalidClientTokenId', 'The security token is invalid.'), 'login_failed', 'refused the access key'],
  [refuse(403, 'SignatureDoesNotMatch', `Not ${KEYS.secret_access_key}`), 'login_failed', 'Not *** ('],
  [refuse(403, 'AccessDenied', 'Not allowed.'), 'login_failed', 'may not send to this queue'],
  [refuse(400, 'QueueDoesNotExist', 'No.'), 'unroutable', 'no such queue'],
  [refuse(400, 'InvalidParameterValue', 'Message must be shorter than 1024 bytes.'), 'message_too_large', '1024'],
  [refuse(400, 'InvalidMessageContents', 'Bad\0 character.'), 'message_refused', 'Bad  character'],
  [refuse(400, 'RequestThrottled', 'Slow down.'), 'broker_unavailable', 'no more messages for now'],
  [{ status: 503, body: '<h1>Down</h1>' }, 'broker_unavailable', 'HTTP 503'],
  [{ status: 200, body: '' }, 'message_refused', 'not as SQS does'],
  [{ status: 200, body: '<h1>Welcome</h1>' }, 'message_refused', 'not as SQS does'],
  [{ status: 302, headers: { location: '/' } }, 'message_refused', 'HTTP 302'],
  [(_, response) => void response.destroy(), 'transport', 'got no HTTP response'],
])('the response %j is %s', async (answer, errorClass, words) => {
  const { outcome } = await send((await startSqs(answer)).queueAt());
  expect(outcome).toMatchObject({ kind: 'failed', errorClass, message: expect.stringContaining(words) });
});

test('a server that never responds runs out of time', async () => {
  const { outcome } = await send((await startSqs('hang')).queueAt(), { timeoutMs: SHORT_MS });
  expect(['timeout', 'connect_failed']).toContain(outcome.errorClass);
});

test('the address guard refuses a name that leads to an address that is not allowed', async () => {
  const sqs = await startSqs();
  stubResolver({ 'queue.example': ['127.0.0.1', '127.0.0.2'] });
  expect((await send(sqs.queueAt('queue.example'))).outcome.errorClass).toBe('ssrf_rejected');
  expect(sqs.requests).toEqual([]);
});

test("it connects through the egress proxy, and trusts the endpoint's private CA", async () => {
  const { ca, server } = createAuthority();
  const create = (handle) => require('node:https').createServer(server(), handle);
  const [sqs, proxy] = [await startSqs(accept, { create, scheme: 'https' }), closedAfterTest(await startProxy())];
  expect((await send(sqs.queueAt())).outcome.errorClass).toBe('tls');
  const { outcome } = await send(sqs.queueAt(), { proxyUrl: proxy.url, receiver: { tls: { ca } } });
  expect([outcome, proxy.tunnels]).toEqual([{ kind: 'acknowledged' }, [`127.0.0.1:${sqs.port}`]]);

  proxy.close();
  await expect(send(sqs.queueAt(), { proxyUrl: proxy.url })).rejects.toMatchObject({ name: 'OwnTrouble' });
});
