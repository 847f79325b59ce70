// Which secrets sign while one replaces another.
const { until } = require('../../support/until');
const { IS_SIGNED } = require('../signatures');
const { attemptOnce, retryNow } = require('../timeline');
const { useVariants } = require('../variants');

const WIRES = Object.keys(IS_SIGNED);

async function rotate({ api, path }, options = {}) {
  return (await api.post(`${path}/secret/rotate`, options)).secret;
}

const [{ scenario }] = useVariants('standard');

test.concurrent.each(WIRES)('a retry on %s is signed by the secrets that are live when it is sent', async (wire) => {
  const s = await scenario({ policy: { wire, retry: { delays: ['1h', '1h', '1h'] } }, answers: [500] });
  const secrets = [s.endpoint.secret];
  let delivery = await attemptOnce(s);
  for (const options of [{}, {}, { overlap: '0s' }]) {
    secrets.push(await rotate(s, options));
    delivery = await retryNow(s, delivery);
  }
  expect(s.receiver.requests.map((request) => secrets.map((secret) => IS_SIGNED[wire](request, secret)))).toEqual([
    [true, false, false, false],
    [true, true, false, false],
    [true, true, true, false],
    [false, false, false, true],
  ]);
});

test.concurrent('Omi-Signature has the newest secret first', async () => {
  const s = await scenario({ policy: { wire: 'omi' } });
  const newest = await rotate(s);
  await s.deliver();
  const [{ raw, headers }] = s.receiver.requests;
  const signers = headers['omi-signature']
    .split(',')
    .map((digest) =>
      [s.endpoint.secret, newest].find((secret) =>
        IS_SIGNED.omi({ raw, headers: { ...headers, 'omi-signature': digest } }, secret),
      ),
    );
  expect(signers).toEqual([newest, s.endpoint.secret]);
});

test.concurrent('the older secret stops signing by itself when the overlap ends', async () => {
  const s = await scenario();
  const chosen = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;
  await rotate(s, { secret: chosen, overlap: '2s' });
  const overlapEndsBy = Date.now() + 2000;
  await s.deliver();
  await until(() => Date.now() > overlapEndsBy);
  await s.deliver();
  const signedWith = (secret) => IS_SIGNED.standard(s.receiver.requests[1], secret);
  expect([s.endpoint.secret, chosen].map(signedWith)).toEqual([false, true]);
});
