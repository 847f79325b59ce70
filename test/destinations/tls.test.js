const { createPrivateKey } = require('node:crypto');
const { tlsRefusal } = require('../../dist/core/destinations/network/pem');
const { createAuthority } = require('../support/certificates');
const { addTokenServer } = require('../support/token-server');
const { failure, httpReceivers, httpsReceivers, newCall, receiverAt, stubResolver } = require('./calling');

const [authority, otherAuthority] = [createAuthority(), createAuthority()];
const { ca } = authority;
const server = authority.server('127.0.0.1', 'shop.example');
const [client, otherClient] = [authority.client('one'), authority.client('other')];
const wantingClients = { ...server, ca, requestCert: true };

const resultWith = async (url, tls, call = newCall()) => (await call(receiverAt(url, { tls }))).result;
const tellClient = (_, response) => ({ status: 200, body: response.socket.getPeerCertificate().subject.CN });

describe("the server's certificate", () => {
  test('is trusted through a private CA, only by the endpoint that has it', async () => {
    const { url, requests } = (await httpsReceivers(server)).add();
    const call = newCall();

    expect(await resultWith(url, { ca: otherAuthority.ca + ca }, call)).toMatchObject({ status: 204 });
    expect(await resultWith(url, null, call)).toEqual(failure('tls', 'certificate chain is incomplete'));
    expect(await resultWith(url, { ca: otherAuthority.ca }, call)).toEqual(
      failure('tls', 'certificate chain is incomplete'),
    );
    expect(requests).toHaveLength(1);
  });

  test('must be for the name in the URL, which is sent as the server name', async () => {
    const { url } = (await httpsReceivers(server)).add((_, { socket }) => ({ status: 200, body: socket.servername }));
    stubResolver({ 'shop.example': ['127.0.0.1'], 'shop.example.': ['127.0.0.1'], 'other.example': ['127.0.0.1'] });
    const resultAs = (host) => resultWith(url.replace('127.0.0.1', host), { ca });

    expect(await resultAs('shop.example')).toMatchObject({ body: 'shop.example' });
    expect(await resultAs('shop.example.')).toMatchObject({ body: 'shop.example' });
    expect(await resultAs('other.example')).toEqual(failure('tls', 'ERR_TLS_CERT_ALTNAME_INVALID'));
  });

  test('must be for the address in the URL', async () => {
    const { url } = (await httpsReceivers(authority.server('localhost'))).add();

    expect(await newCall()(receiverAt(url, { tls: { ca } }))).toMatchObject({
      result: failure('tls', 'ERR_TLS_CERT_ALTNAME_INVALID'),
      remoteIp: '127.0.0.1',
    });
  });

  test.each([
    ['comes with its private CA', { ...server, cert: server.cert + ca }, null, 'ends at a private CA'],
    ['is for a client', client, { ca }, 'not issued for use by a TLS server'],
    ['is for another name', authority.server('other.example'), { ca }, 'for another host name'],
    ['comes over TLS 1.1', { ...server, minVersion: 'TLSv1', maxVersion: 'TLSv1.1' }, { ca }, 'neither TLS 1.2 nor'],
  ])('that %s is refused in plain words', async (_, serverOptions, tls, words) => {
    const { url } = (await httpsReceivers(serverOptions)).add();

    expect(await resultWith(url, tls)).toEqual(failure('tls', words));
  });

  test('is missed, in words, on a port that speaks plain http', async () => {
    const { url } = (await httpReceivers()).add();

    expect(await resultWith(url.replace('http', 'https'), null)).toEqual(failure('tls', 'does not speak TLS'));
  });
});

describe('a client certificate', () => {
  test("is each endpoint's own, though they share a host", async () => {
    const { url } = (await httpsReceivers(wantingClients)).add(tellClient);
    const call = newCall();

    expect(await resultWith(url, { ca, ...client }, call)).toMatchObject({ body: 'one' });
    expect(await resultWith(url, { ca, ...otherClient }, call)).toMatchObject({ body: 'other' });
  });

  test.each(['TLSv1.2', 'TLSv1.3'])('that is missing is a tls failure under %s', async (maxVersion) => {
    const { url } = (await httpsReceivers({ ...wantingClients, maxVersion })).add();

    expect(await resultWith(url, { ca })).toEqual(failure('tls', 'wants a client certificate'));
  });

  test('is shown to the token server too, which the private CA also covers', async () => {
    const receivers = await httpsReceivers(wantingClients);
    const { oauth2, guard } = addTokenServer(receivers);

    const { result } = await newCall()(receiverAt(receivers.add(guard).url, { oauth2, tls: { ca, ...client } }));

    expect(result.status).toBe(204);
  });
});

describe('PEM text', () => {
  test.each([
    ['with CRLF', (pem) => pem.replaceAll('\n', '\r\n')],
    ['with \\n as text', (pem) => pem.replaceAll('\n', '\\n')],
    ['on one line', (pem) => pem.replaceAll('\n', ' ')],
    ['indented, after a byte order mark and a comment', (pem) => `\uFEFFsubject=CN=x\n${pem.replace(/^/gm, '  ')}`],
    ['with the certificate and the key in one file', (pem) => (pem === ca ? pem : client.key + client.cert)],
  ])('%s is accepted, and works', async (_, pasted) => {
    const tls = { ca: pasted(ca), cert: pasted(client.cert), key: pasted(client.key) };
    const { url } = (await httpsReceivers(wantingClients)).add(tellClient);

    expect(tlsRefusal(tls)).toBeNull();
    expect(await resultWith(url, tls)).toMatchObject({ body: 'one' });
  });

  const locked = createPrivateKey(client.key).export({
    type: 'pkcs8',
    format: 'pem',
    cipher: 'aes-256-cbc',
    passphrase: 'x',
  });

  test.each([
    ['a path', { ca: '/etc/ssl/ca.pem' }, 'ca', 'PEM form'],
    ['a certificate cut short', { ca: ca.slice(0, 200) }, 'ca', 'whole certificates'],
    ['a certificate and a key swapped', { cert: client.key, key: client.cert }, 'cert', 'PEM form'],
    ['a certificate alone', { cert: client.cert }, 'key', 'needs its private key'],
    ['a key alone', { key: client.key }, 'cert', 'needs its client certificate'],
    ["another certificate's key", { cert: client.cert, key: otherClient.key }, 'key', 'does not belong'],
    ['a key cut short', { cert: client.cert, key: client.key.slice(0, 80) }, 'key', 'whole private key'],
    ['a key with a passphrase', { cert: client.cert, key: locked }, 'key', 'passphrase'],
  ])('that is %s is refused', (_, tls, field, reason) => {
    expect(tlsRefusal(tls)).toEqual({ field, message: expect.stringContaining(reason) });
  });
});
