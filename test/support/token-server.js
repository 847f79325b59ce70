const { randomBytes } = require('node:crypto');

const formDecoded = (text) => new URLSearchParams(`text=${text}`).get('text');

/**
 * Adds an OAuth2 token endpoint with one client to `receivers`. It takes the credentials as Basic, or with
 * `credentialsIn: 'form'` as fields alone. `oauth2` is the endpoint setting for it, and `guard` the answer of a
 * receiver that wants a live token. `revoke()` ends every token issued so far.
 */
function addTokenServer(receivers, { expiresIn = 3600, credentialsIn = 'basic' } = {}) {
  const client = { client_id: 'shop:eu', client_secret: `${randomBytes(12).toString('hex')} +&%é` };
  const tokens = [];
  const live = new Set();

  function issue({ headers, body }) {
    const form = new URLSearchParams(body);
    const basic = Buffer.from(headers.authorization?.replace('Basic ', '') ?? '', 'base64').toString();
    const [id, secret] =
      credentialsIn === 'form' ? [form.get('client_id'), form.get('client_secret')] : basic.split(':').map(formDecoded);
    if (id !== client.client_id || secret !== client.client_secret) {
      return { status: 401, body: JSON.stringify({ error: 'invalid_client', error_description: `Not ${secret}` }) };
    }
    if (form.get('grant_type') !== 'client_credentials') return { status: 400 };
    const token = randomBytes(16).toString('hex');
    tokens.push(token);
    live.add(`Bearer ${token}`);
    return { status: 200, body: JSON.stringify({ access_token: token, token_type: 'Bearer', expires_in: expiresIn }) };
  }

  const { url, requests } = receivers.add(issue);
  return {
    oauth2: { token_url: url, ...client },
    requests,
    tokens,
    guard: ({ headers }) => (live.has(headers.authorization) ? 204 : 401),
    revoke: () => live.clear(),
  };
}

module.exports = { addTokenServer };
