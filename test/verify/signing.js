const { currentSecret } = require('../../dist/core/destinations/signing/secrets');
const { signatureHeaders } = require('../../dist/core/destinations/signing/signer');

const BODY = '{"id":"evt_1","type":"invoice.paid","data":{"name":"Zoë 😀"}}';
const URL = 'https://shop.example/hook?shop=1';
const MESSAGE = {
  eventId: 'evt_1',
  eventType: 'invoice.paid',
  deliveryId: 'dlv_1',
  attemptNumber: 1,
  retryReason: null,
};

/** The headers that Hookline sends with a body. */
function signed(wire, secrets, { body = BODY, atMs = Date.now(), ...message } = {}) {
  const receiver = { url: URL, secrets: [secrets].flat().map(currentSecret) };
  return signatureHeaders(receiver, { ...MESSAGE, wire, ...message }, Buffer.from(body), atMs);
}

module.exports = { BODY, signed, URL };
