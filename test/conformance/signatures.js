const { createHmac } = require('node:crypto');
const { Webhook } = require('standardwebhooks');

const Stripe = globalThis.requireOnce('stripe');

function accepts(verify) {
  try {
    verify();
    return true;
  } catch {
    return false;
  }
}

/** Whether a request is signed with a secret, as each wire's receivers would check it: none uses Hookline's code. */
const IS_SIGNED = {
  standard: ({ body, headers }, secret) => accepts(() => new Webhook(secret).verify(body, headers)),

  officehero: ({ raw, headers }, secret) =>
    accepts(() => Stripe.webhooks.signature.verifyHeader(raw, headers['oh-signature'], secret, 300)),

  omi({ raw, headers }, secret) {
    const hmac = createHmac('sha256', secret).update(`${headers['omi-signature-timestamp']}.`).update(raw);
    return headers['omi-signature'].split(',').includes(hmac.digest('hex'));
  },
};

const SIGNED_SECONDS = {
  standard: (headers) => headers['webhook-timestamp'],
  officehero: (headers) => /^t=(\d+),/.exec(headers['oh-signature'])[1],
  omi: (headers) => headers['omi-signature-timestamp'],
};

/** Whether each request has a good signature, dated between the start of its attempt and its arrival. */
function areSignedAfresh(wire, { receiver, endpoint }, attempts) {
  return receiver.requests.map((request, at) => {
    const signedAt = SIGNED_SECONDS[wire](request.headers) * 1000;
    const isFresh = signedAt > Date.parse(attempts[at].started_at) - 1000 && signedAt <= request.at;
    return isFresh && IS_SIGNED[wire](request, endpoint.secret);
  });
}

/** One header's value in each request that a receiver has had. */
const headerOfEach = ({ requests }, name) => requests.map(({ headers }) => headers[name]);

module.exports = { areSignedAfresh, headerOfEach, IS_SIGNED };
