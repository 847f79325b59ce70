const { spawn } = require('node:child_process');
const path = require('node:path');
const { follow, sees, startBrowser } = require('../support/browser');
const { freePort } = require('../support/free-port');
const { startService } = require('../support/service');
const { until } = require('../support/until');

const ACCOUNTS = {
  ann: { email: 'Ann@example.com', email_verified: true },
  vic: { email: 'vic@example.com', email_verified: true, groups: ['Customer Support'] },
  stranger: { email: 'sam@example.com', email_verified: true, groups: ['Customer'] },
  unverified: { email: 'ann@example.com', email_verified: false },
};

let service;
let provider;
let browser;

beforeAll(async () => {
  const port = await freePort();
  const env = {
    HOOKLINE_OIDC_ISSUER: `http://127.0.0.1:${port}`,
    HOOKLINE_OIDC_CLIENT_ID: 'hookline',
    HOOKLINE_OIDC_CLIENT_SECRET: 'the secret of the client',
    HOOKLINE_OIDC_ADMINS: 'ann@example.com, platform',
    HOOKLINE_OIDC_VIEWERS: 'Customer Support',
  };
  [service, browser] = await Promise.all([startService({ env }), startBrowser()]);
  const args = [port, `${service.url}/auth/oidc/callback`, JSON.stringify(ACCOUNTS)];
  provider = spawn(process.execPath, [path.join(__dirname, 'identity-provider.mjs'), ...args], { stdio: 'ignore' });
  await until(() => fetch(`${env.HOOKLINE_OIDC_ISSUER}/.well-known/openid-configuration`));
});

afterAll(async () => {
  provider?.kill();
  await Promise.all([browser?.close(), service?.stop()]);
});

const signingInAs = (account, journey) =>
  browser.visit(`${service.url}/endpoints?status=active`, {}, async (page) => {
    await page.context().clearCookies();
    await follow(page, 'Sign in with single sign-on');
    await follow(page, account);
    await journey(page);
  });

const sessionOf = async (page) => service.apiAs(await page.evaluate(() => localStorage.getItem('hookline.key')));

test.each([
  ['ann', 'admin', 201],
  ['vic', 'viewer', 403],
])('%s signs in as %s, on the page that was asked for, and signing out ends the session', (account, role, status) =>
  signingInAs(account, async (page) => {
    const name = ACCOUNTS[account].email;
    await sees(page, name);
    expect(page.url()).toBe(`${service.url}/endpoints?status=active`);
    const session = await sessionOf(page);
    expect(await session.get('/v1/me')).toMatchObject({ type: 'user', name, role });
    expect((await session.request('POST', '/v1/tenants')).status).toBe(status);
    expect((await session.get('/v1/audit')).data[0].actor).toMatchObject({ type: 'user', name });

    await page.getByRole('button', { name: 'Sign out' }).click();
    await sees(page, 'Sign in with single sign-on');
    expect((await session.request('GET', '/v1/me')).body.detail).toBe('This session was revoked.');
  }),
);

test.each(['stranger', 'unverified'])('%s is refused', (account) =>
  signingInAs(account, (page) => sees(page, 'That account is not allowed')),
);

test('a callback that this browser did not ask for signs nobody in', () =>
  browser.visit(`${service.url}/auth/oidc/callback?code=x&state=y`, {}, (page) => sees(page, 'Try again')));

test('while the provider is down, the page says so and keys still work', async () => {
  provider.kill();
  await until(() => provider.signalCode);
  await browser.visit(`${service.url}/auth/oidc`, {}, (page) => sees(page, 'through your provider failed'));
  await browser.visit(service.url, { key: service.adminKey }, (page) => sees(page, 'Sign out'));
});
