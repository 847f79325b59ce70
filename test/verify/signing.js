const { signingKeyOf, wireHeaders } = require('../../dist/core/destinations/signing/wire-headers');

const BODY = '{"id":"evt_1","type":"invoice.paid","data":{"name":"Zoë 😀"}}';

/** The headers that Hookline sends with a body. */
function signed(wire, secrets, { body = BODY, atMs = Date.now() } = {}) {
  const keys = [secrets].flat().map((secret) => signingKeyOf({ secret, expiresAt: null }));
  return wireHeaders({ wire, eventId: 'evt_1', attemptNumber: 1, retryReason: null }, Buffer.from(body), keys, atMs);
}

module.exports = { BODY, signed };
