const { once } = require('node:events');
const http = require('node:http');
const path = require('node:path');
const { buffer } = require('node:stream/consumers');
const { Svix, Webhook } = require('svix');
const { svixPythons } = require('../../scripts/programs');
const { launch } = require('../cli/run-cli');
const { apiClient } = require('../support/api');
const { sees, startBrowser } = require('../support/browser');
const { useScenarios } = require('../support/scenario');
const { checkResponse } = require('./check-response');

const SECRET = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';
const scenario = useScenarios({ isolated: true });

/** A receiver as Svix's documentation has it. The verifier parses JSON once the signature is right. */
function verifying({ body, headers }) {
  try {
    new Webhook(SECRET).verify(body, headers);
  } catch (error) {
    if (error.name !== 'SyntaxError') return 401;
  }
  return { status: 200, body: 'verified' };
}

/** Passes calls on to Hookline, and collects each response that Svix's description does not allow. */
async function startCheckingProxy() {
  const faults = [];
  const server = http.createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await buffer(request);
    const passed = Object.fromEntries(
      Object.entries(headers).filter(([name]) => /^(authorization|idempotency-key)$/.test(name)),
    );
    const result = await apiClient(scenario.service.url).request(
      method,
      url,
      body.length > 0 ? body : undefined,
      passed,
    );
    try {
      checkResponse(method, url, result);
    } catch (error) {
      faults.push(error.message);
    }
    response.writeHead(result.status, { 'content-type': 'application/json' }).end(result.text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    faults,
    close: () => server.close().closeAllConnections(),
  };
}

const program = (name) => path.join(__dirname, 'programs', name);

test.concurrent.each([
  ['javascript-1', process.execPath, [program('tour.mjs'), 'svix']],
  ['javascript-2', process.execPath, [program('tour.mjs'), 'svix2']],
  ...svixPythons().map(({ version, python }) => [`python-${version}`, python, [program('tour.py')]]),
])("a program for Svix's SDK %s works with only its server URL changed", async (NAME, command, args) => {
  const proxy = await startCheckingProxy();
  const [receiver, failing] = [scenario.receivers.add(verifying), scenario.receivers.add(500)];
  const env = {
    SERVER_URL: proxy.url,
    TOKEN: scenario.service.adminKey,
    RECEIVER_URL: receiver.url,
    FAILING_URL: failing.url,
    SECRET,
    NAME,
  };
  const { code, stderr } = await launch(command, args, { env }).ended.finally(proxy.close);
  expect({ code, stderr, faults: proxy.faults }).toEqual({ code: 0, stderr: '', faults: [] });

  const [first] = receiver.requests;
  expect([JSON.parse(first.body), first.headers]).toEqual([
    { amount: 4200 },
    expect.objectContaining({ 'svix-id': expect.stringMatching(/^msg_/), 'x-sdk': NAME }),
  ]);
  expect(receiver.requests.map(({ body, headers }) => `${headers['content-type']} ${body}`)).toEqual(
    expect.arrayContaining(['application/json {"amount":2}', 'application/xml <amount>1</amount>']),
  );
  expect(new Set(receiver.requests.map((request) => verifying(request).status))).toEqual(new Set([200]));
});

test('the console shows a message that the SDK sent', async () => {
  const { url, adminKey } = scenario.service;
  const svix = new Svix(adminKey, { serverUrl: url });
  const receiver = scenario.receivers.add(verifying);
  const app = await svix.application.create({ name: 'Acme', uid: 'acme' });
  await svix.endpoint.create('acme', { url: receiver.url, secret: SECRET });
  const sent = await svix.message.create('acme', { eventType: 'invoice.paid', payload: { invoice: 'in_4200' } });
  await receiver.received(1);
  const [delivery] = (await scenario.service.api.get(`/v1/deliveries?tenant_id=${app.id}`)).data;

  const browser = await startBrowser();
  await browser
    .visit(`${url}/deliveries/${delivery.id}`, { key: adminKey }, async (page) => {
      for (const text of [sent.id, 'Delivered', 'in_4200']) await sees(page, text);
    })
    .finally(browser.close);
});
