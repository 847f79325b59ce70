const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const fc = require('fast-check');
const { SETTING_TABLE } = require('../../dist/runtime/settings/setting-table');
const { readSettings } = require('../../dist/runtime/settings/settings');
const { StartupError } = require('../../dist/runtime/startup-error');
const { newFolder } = require('./run-cli');

const PEM = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
const CLUSTER = { TEMPORAL_ADDRESS: 'temporal.example:7233' };
const CLEAN = {
  ...CLUSTER,
  HOOKLINE_HOST: '0.0.0.0',
  HOOKLINE_PORT: '8080',
  HOOKLINE_DATA_DIR: '/var/lib/hookline',
  HOOKLINE_ADMIN_KEY: 'an-admin-key-that-is-long',
  HOOKLINE_ENCRYPTION_KEY: 'a key of thirty-two characters or more',
  HOOKLINE_ALLOW_NETWORKS: '10.0.0.0/8,fd00::/8',
  HOOKLINE_ALLOW_HTTP: 'true',
  HOOKLINE_SMTP_URL: 'smtp://user:p%23w@mail.example:587',
  HOOKLINE_MAIL_FROM: '"Acme Hooks" <hooks@example.com>',
  HOOKLINE_RETENTION: '7d',
  HOOKLINE_TEMPORAL_MAX_SIZE: '512MB',
  HOOKLINE_PUBLIC_URL: 'https://hooks.example.com',
  HOOKLINE_FRAME_ANCESTORS: 'self,https://*.example.com',
  HOOKLINE_LOG_LEVEL: 'warn',
  DATABASE_URL: 'postgres://user:password@db.example/hookline',
};

test('with no settings, it listens on loopback, keeps its data here and allows nothing private', () => {
  expect(readSettings({})).toMatchObject({
    host: '127.0.0.1',
    port: 8070,
    portIsSet: false,
    dataDir: path.resolve('.hookline'),
    defaultPolicy: 'standard',
    allowNetworks: [],
    allowHttp: false,
    mail: null,
    retentionMs: 30 * 86_400_000,
    databaseUrl: null,
    temporal: { address: null, namespace: 'default', tls: false, port: 7233, uiPort: 8233, maxBytes: 2 * 2 ** 30 },
    warnings: [],
  });
});

test('an empty value is the default', () => {
  for (const empty of ['', '  ', '""', '\r']) {
    const env = Object.fromEntries(Object.keys(SETTING_TABLE).map((name) => [name, empty]));
    expect(readSettings(env)).toEqual(readSettings({}));
  }
});

test.each([[' $ '], ['$\r'], ["'$'"], ['“$”'], [" '$'\r"]])('values written as %j read like clean ones', (form) => {
  const typed = Object.entries(CLEAN).map(([name, value]) => [name, form.replace('$', value)]);
  expect(readSettings(Object.fromEntries(typed))).toEqual(readSettings(CLEAN));
});

test.each([
  ['HOOKLINE_ALLOW_HTTP', ['TRUE', '1', 'yes', 'On', '"true"']],
  ['HOOKLINE_ALLOW_NETWORKS', ['10.0.0.0/8, fd00::/8,', '10.0.0.0/8;fd00::/8', '["10.0.0.0/8", "fd00::/8"]']],
  ['HOOKLINE_RETENTION', ['7 days', '7D', '168h']],
  ['HOOKLINE_PUBLIC_URL', ['https://hooks.example.com/', 'HTTPS://Hooks.Example.com']],
  ['HOOKLINE_FRAME_ANCESTORS', ["'self' https://*.example.com/"]],
  ['HOOKLINE_LOG_LEVEL', ['WARN']],
  ['HOOKLINE_TEMPORAL_MAX_SIZE', ['512 mb', '512Mi', '512m', '0.5GiB', '536870912']],
  ['HOOKLINE_DATA_DIR', ['/var/lib/hookline/']],
  ['TEMPORAL_ADDRESS', ['temporal.example']],
])('%s reads the same in its usual spellings', (name, spellings) => {
  for (const value of spellings) expect(readSettings({ ...CLEAN, [name]: value })).toEqual(readSettings(CLEAN));
});

test('a folder under ~ is in the home folder', () => {
  expect(readSettings({ HOOKLINE_DATA_DIR: '~/hooks' }).dataDir).toBe(path.join(os.homedir(), 'hooks'));
});

test.each([
  [{ HOOKLINE_PORT: '80a' }, 'HOOKLINE_PORT must be a port from 1 to 65535, not "80a".'],
  [{ HOOKLINE_PORT: 'tcp://10.0.0.1:8070' }, 'enableServiceLinks'],
  [{ HOOKLINE_PORT: '7233' }, 'must differ'],
  [{ HOOKLINE_HOST: 'localhost:8070' }, 'with no port'],
  [{ HOOKLINE_RETENTION: '30' }, 'HOOKLINE_RETENTION must be a duration with its unit'],
  [{ HOOKLINE_RETENTION: '0s' }, '1s or more'],
  [{ HOOKLINE_ALLOW_HTTP: 'maybe' }, 'true or false'],
  [{ HOOKLINE_ALLOW_NETWORKS: '10.0.0.0/8,localhost' }, '"localhost" is not a network'],
  [{ HOOKLINE_ENCRYPTION_KEY: 'short' }, '32 characters or more, and has 5'],
  [{ HOOKLINE_SMTP_URL: 'smtp://mail.example' }, 'HOOKLINE_MAIL_FROM must be set'],
  [{ HOOKLINE_FRAME_ANCESTORS: "https://a.example 'unsafe-inline'/x" }, 'must list origins'],
  [{ TEMPORAL_ADDRESS: 'https://temporal.example' }, 'with no scheme'],
  [
    { ...CLUSTER, TEMPORAL_API_KEY: 'Bearer key' },
    /^TEMPORAL_API_KEY must be the key alone, in ASCII with no spaces\.$/,
  ],
  [{ TEMPORAL_API_KEY: 'key' }, 'TEMPORAL_ADDRESS must name a cluster'],
  [{ ...CLUSTER, TEMPORAL_TLS_CLIENT_CERT_DATA: PEM }, 'TEMPORAL_TLS_CLIENT_KEY_PATH or'],
  [{ ...CLUSTER, TEMPORAL_TLS_SERVER_CA_CERT_PATH: '/no/such.pem' }, 'must name a file that can be read'],
  [{ ...CLUSTER, TEMPORAL_TLS_SERVER_CA_CERT_DATA: 'AAAA' }, 'must give PEM text'],
])('%j is refused with the fix', (env, words) => {
  expect(() => readSettings(env)).toThrow(words);
});

test.each(['DATABASE_URL', 'HOOKLINE_SMTP_URL', 'HOOKLINE_PROXY_URL', 'HOOKLINE_PUBLIC_URL', 'HOOKLINE_ADMIN_KEY'])(
  'a refusal of %s does not repeat the password',
  (name) => {
    const read = () => readSettings({ [name]: 'postgres://user:hunter2 #@host' });
    expect(read).toThrow(name);
    expect(read).not.toThrow('hunter2');
  },
);

test('any text is either read, or refused in one line that names a setting', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.webUrl(), fc.nat().map(String));
  const property = fc.property(fc.constantFrom(...Object.keys(SETTING_TABLE)), text, (name, value) => {
    try {
      return typeof readSettings({ [name]: value }).port === 'number';
    } catch (error) {
      return error instanceof StartupError && /^(HOOKLINE|TEMPORAL|DATABASE)_[^\n]+$/.test(error.message);
    }
  });
  expect(fc.check(property, { seed: 8070, numRuns: 2000 }).counterexample).toBeNull();
});

test("a misspelt name or a guessable key is a warning, and Kubernetes' variables are not", () => {
  const env = { HOOKLINE_ALLOW_NETWORK: '10.0.0.0/8', HOOKLINE_ADMIN_KEY: 'admin', HOOKLINE_API_SERVICE_HOST: 'x' };
  expect(readSettings(env).warnings).toEqual([
    expect.stringContaining('HOOKLINE_ALLOW_NETWORK is not a setting'),
    expect.stringContaining('HOOKLINE_ADMIN_KEY is short'),
  ]);
});

test('a comment that has become part of a value is a warning', () => {
  const { warnings } = readSettings({ HOOKLINE_DATA_DIR: '/var/lib/hookline # the volume' });
  expect(warnings).toEqual([expect.stringContaining('HOOKLINE_DATA_DIR holds " # "')]);
});

test("TLS to Temporal follows Temporal's own variables", () => {
  const tlsOf = (env) => readSettings({ ...CLUSTER, ...env }).temporal.tls;
  const file = path.join(newFolder(), 'client.pem');
  fs.writeFileSync(file, PEM);
  expect(tlsOf({})).toBe(false);
  expect(tlsOf({ TEMPORAL_TLS: 'true' })).toBe(true);
  expect(tlsOf({ TEMPORAL_API_KEY: 'key' })).toBe(true);
  expect(tlsOf({ TEMPORAL_API_KEY: 'key', TEMPORAL_TLS: 'false' })).toBe(false);
  expect(
    tlsOf({
      TEMPORAL_TLS_SERVER_NAME: 'inner.example',
      TEMPORAL_TLS_CLIENT_CERT_PATH: file,
      TEMPORAL_TLS_CLIENT_KEY_DATA: PEM.replaceAll('\n', '\\n'),
    }),
  ).toEqual({ serverNameOverride: 'inner.example', clientCertPair: { crt: Buffer.from(PEM), key: Buffer.from(PEM) } });
});
