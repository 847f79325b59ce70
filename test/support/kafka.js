const { execFile } = require('node:child_process');
const { createPrivateKey, randomBytes } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { promisify } = require('node:util');
const { findKafka } = require('../../scripts/programs');
const { freePort } = require('./free-port');
const { serverProcess } = require('./server-process');
const { until } = require('./until');

// The client is an ES module, which Jest's own `require` cannot load.
const client = (globalThis.requireOnce ?? require)('@platformatic/kafka');

/** `sender` logs in by any mechanism and may do anything. `stranger` logs in by PLAIN and may use no topic. */
const PASSWORD = 'kafka-p@ssword';
const SLOW_MACHINE_MS = 60_000;

function settingsOf({ folder, ports, namedHost, keyStore }) {
  const protocols = {
    PLAIN: 'PLAINTEXT',
    NAMED: 'PLAINTEXT',
    SASL: 'SASL_PLAINTEXT',
    CONTROLLER: 'PLAINTEXT',
    ...(keyStore && { TLS: 'SASL_SSL' }),
  };
  const listeners = Object.keys(protocols);
  const addressOf = (name, host = '127.0.0.1') => `${name}://${host}:${ports[name.toLowerCase()]}`;
  const users = `user_sender="${PASSWORD}" user_stranger="${PASSWORD}"`;
  const scram = 'org.apache.kafka.common.security.scram.ScramLoginModule required;';
  const logins = ['sasl', 'tls'].flatMap((listener) => [
    [
      `listener.name.${listener}.plain.sasl.jaas.config`,
      `org.apache.kafka.common.security.plain.PlainLoginModule required ${users};`,
    ],
    [`listener.name.${listener}.scram-sha-256.sasl.jaas.config`, scram],
    [`listener.name.${listener}.scram-sha-512.sasl.jaas.config`, scram],
  ]);
  return {
    'process.roles': 'broker,controller',
    'node.id': 1,
    'controller.quorum.voters': `1@127.0.0.1:${ports.controller}`,
    'controller.listener.names': 'CONTROLLER',
    'inter.broker.listener.name': 'PLAIN',
    listeners: listeners.map((name) => addressOf(name)),
    'advertised.listeners': listeners.map((name) => addressOf(name, name === 'NAMED' ? namedHost : undefined)),
    'listener.security.protocol.map': listeners.map((name) => `${name}:${protocols[name]}`),
    'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
    ...Object.fromEntries(logins),
    ...(keyStore && { 'ssl.keystore.type': 'PEM', 'ssl.keystore.location': keyStore }),
    'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
    'super.users': 'User:ANONYMOUS;User:sender',
    'log.dirs': path.join(folder, 'data'),
    'log.cleaner.dedupe.buffer.size': 2 ** 21,
    'num.network.threads': 1,
    'num.io.threads': 2,
    // Long enough for a busy machine. A broker that was killed comes back only once its old session has run out.
    'broker.session.timeout.ms': 15_000,
    'broker.heartbeat.interval.ms': 500,
  };
}

/**
 * Starts a throw-away Kafka server of one node on loopback, which cannot outlive this process. `ports.plain` needs no
 * login, `ports.sasl` needs one, and `ports.tls` needs one over TLS, given `tls`, a server's `{ cert, key }`. On
 * `ports.named` it tells clients that its host is `namedHost`. `restart()` brings it back with its data after `crash()`,
 * and `stop()` deletes that. It starts quickly at some cost in speed, unless `fullSpeed`.
 */
async function startKafka({ tls, namedHost = '127.0.0.1', fullSpeed = false, settings: more } = {}) {
  const classPath = findKafka();
  if (!classPath) throw new Error('Kafka is not installed: run `node scripts/setup.js kafka`.');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-kafka-'));
  const ports = {};
  for (const name of ['plain', 'named', 'sasl', 'tls', 'controller']) ports[name] = await freePort();

  const keyStore = tls && path.join(folder, 'server.pem');
  if (tls) fs.writeFileSync(keyStore, createPrivateKey(tls.key).export({ type: 'pkcs8', format: 'pem' }) + tls.cert);
  const config = path.join(folder, 'server.properties');
  const settings = Object.entries({ ...settingsOf({ folder, ports, namedHost, keyStore }), ...more });
  fs.writeFileSync(config, settings.map(([name, value]) => `${name}=${value}\n`).join(''));

  const java = [
    '-cp',
    classPath,
    '-Xmx384m',
    '-XX:+UseSerialGC',
    ...(fullSpeed ? [] : ['-XX:TieredStopAtLevel=1']),
    '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
    '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info',
  ];
  const scramUsers = [256, 512].flatMap((bits) => [
    '--add-scram',
    `SCRAM-SHA-${bits}=[name=sender,password=${PASSWORD}]`,
  ]);
  const format = ['format', '--config', config, `--cluster-id=${randomBytes(16).toString('base64url')}`, ...scramUsers];
  await promisify(execFile)('java', [...java, 'kafka.tools.StorageTool', ...format]);
  const server = serverProcess({
    program: 'java',
    args: [...java, 'kafka.Kafka', config],
    readyWords: 'Kafka Server started',
    cwd: folder,
  });
  await server.start();

  async function withConnection(use) {
    const connection = new client.Connection('test', {
      connectTimeout: SLOW_MACHINE_MS,
      requestTimeout: SLOW_MACHINE_MS,
    });
    await connection.connect('127.0.0.1', ports.plain);
    return use(connection).finally(() => connection.close());
  }

  /** All that the topic holds, by partition. It throws until each partition has its leader. */
  async function fetchAll(connection, topic) {
    const [{ partitions: known }] = (await client.metadataV9.api.async(connection, [topic], false, false)).topics;
    const partitions = known.map(({ partitionIndex }) => ({
      partition: partitionIndex,
      currentLeaderEpoch: -1,
      fetchOffset: 0n,
      lastFetchedEpoch: -1,
      partitionMaxBytes: 2 ** 25,
    }));
    const { responses } = await client.fetchV12.api.async(
      connection,
      0,
      0,
      2 ** 25,
      0,
      0,
      -1,
      [{ topicId: topic, partitions }],
      [],
      '',
    );
    return responses[0].partitions.flatMap(({ partitionIndex, records: batches }) =>
      (batches ?? [])
        .flatMap((batch) => batch.records)
        .map(({ key, value, headers }) => ({
          partition: partitionIndex,
          key: key?.toString() ?? null,
          body: value.toString(),
          headers: Object.fromEntries(headers.map((header) => header.map(String))),
        })),
    );
  }

  const read = (topic) => until(() => withConnection((connection) => fetchAll(connection, topic)));

  async function createTopic(name, { partitions = 1, configs = {} } = {}) {
    const entries = Object.entries(configs).map(([key, value]) => ({ name: key, value: String(value) }));
    const topic = { name, numPartitions: partitions, replicationFactor: 1, assignments: [], configs: entries };
    await withConnection((connection) => client.createTopicsV7.api.async(connection, [topic], SLOW_MACHINE_MS, false));
    await read(name);
  }

  async function stop() {
    await server.crash();
    fs.rmSync(folder, { recursive: true, force: true });
  }

  const { crash, freeze, thaw, start: restart } = server;
  return { ports, password: PASSWORD, createTopic, read, freeze, thaw, crash, restart, stop };
}

module.exports = { startKafka };
