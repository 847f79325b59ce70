// A real OpenID Connect provider on loopback. It is a program, since Jest cannot load this library's ES modules.
// Arguments: its port, the client's redirect URI, and the accounts' claims by name as JSON.
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

const [port, redirectUri, accountsText] = process.argv.slice(2);
const accounts = JSON.parse(accountsText);

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: 'hookline', client_secret: 'the secret of the client', redirect_uris: [redirectUri] }],
  claims: { openid: ['sub'], email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
  findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  features: { devInteractions: { enabled: false } },
  cookies: { keys: ['a key for tests'] },
  interactions: { url: (_context, { uid }) => `/choose/${uid}` },
});

async function chooseAccount(request, response) {
  const accountId = new URL(request.url, provider.issuer).searchParams.get('account');
  if (!accountId) {
    const links = Object.keys(accounts).map((name) => `<a href="?account=${name}">${name}</a>`);
    return response.setHeader('content-type', 'text/html').end(links.join(' '));
  }
  const grant = new provider.Grant({ accountId, clientId: 'hookline' });
  grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope);
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

const serve = provider.callback();
createServer((request, response) =>
  (request.url.startsWith('/choose/') ? chooseAccount : serve)(request, response),
).listen(port, '127.0.0.1');
