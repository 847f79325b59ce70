const { execFile } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { promisify } = require('node:util');
const amqp = require('amqplib');
const { findRabbitMq } = require('../../scripts/programs');
const { freePort } = require('./free-port');
const { serverProcess } = require('./server-process');

/** `sender` may do anything, and `reader` may publish nowhere. The password needs escaping in a URL. */
const PASSWORD = 'rabbit p@ss/wörd%';
const MAX_MESSAGE_BYTES = 100_000;

function definitions() {
  const salt = Buffer.from('salt');
  const hash = Buffer.concat([salt, createHash('sha256').update(salt).update(PASSWORD).digest()]).toString('base64');
  const writable = Object.entries({ sender: '.*', reader: '^$' });
  const vhosts = ['/', 'other/host'];
  return {
    users: writable.map(([name]) => ({
      name,
      password_hash: hash,
      hashing_algorithm: 'rabbit_password_hashing_sha256',
      tags: '',
    })),
    vhosts: vhosts.map((name) => ({ name })),
    permissions: vhosts.flatMap((vhost) =>
      writable.map(([user, write]) => ({ user, vhost, configure: '.*', write, read: '.*' })),
    ),
  };
}

/**
 * Starts a throw-away RabbitMQ server on loopback, which cannot outlive this process. With `tls`, a server's
 * `{ cert, key }`, it also listens on `tlsPort`. `settings` are lines of rabbitmq.conf. `restart()` brings it back with
 * its data after `crash()`, and `stop()` deletes that.
 */
async function startRabbitMq({ tls, settings: more } = {}) {
  const programs = findRabbitMq();
  if (!programs) throw new Error('RabbitMQ is not installed: run `node scripts/setup.js rabbitmq`.');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-rabbitmq-'));
  function write(name, text) {
    fs.writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  }
  const [port, tlsPort, nodePort, epmdPort] = await Promise.all(Array.from({ length: 4 }, freePort));

  const settings = {
    'listeners.tcp.default': `127.0.0.1:${port}`,
    ...(tls && {
      'listeners.ssl.default': `127.0.0.1:${tlsPort}`,
      'ssl_options.certfile': write('cert.pem', tls.cert),
      'ssl_options.keyfile': write('key.pem', tls.key),
    }),
    load_definitions: write('definitions.json', JSON.stringify(definitions())),
    max_message_size: MAX_MESSAGE_BYTES,
    'log.console': true,
    'log.file': false,
    'log.connection.level': 'error',
    ...more,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name} = ${value}\n`);
  const env = {
    PATH: `${programs.erlangBin}${path.delimiter}${process.env.PATH}`,
    HOME: folder,
    LANG: 'C.UTF-8',
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: epmdPort,
    RABBITMQ_NODENAME: 'rabbit@localhost',
    RABBITMQ_DIST_PORT: nodePort,
    RABBITMQ_CONF_ENV_FILE: write('rabbitmq-env.conf', ''),
    RABBITMQ_CONFIG_FILE: write('rabbitmq.conf', lines.join('')),
    RABBITMQ_ADVANCED_CONFIG_FILE: write('advanced.config', '[].'),
    RABBITMQ_ENABLED_PLUGINS_FILE: write('enabled_plugins', '[].'),
    RABBITMQ_MNESIA_BASE: path.join(folder, 'data'),
    RABBITMQ_LOG_BASE: folder,
    // Erlang's own port stays on loopback, and its idle schedulers sleep instead of spinning.
    ERL_FLAGS: '-kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none',
  };

  // Unless Erlang's port mapper is already running, the server starts one as a daemon, which would be left behind.
  const epmdProgram = path.join(programs.erlangBin, 'epmd');
  const epmd = serverProcess({ program: epmdProgram, args: ['-d'], readyWords: 'epmd running', env });
  const server = serverProcess({ program: programs.server, readyWords: 'Server startup complete', env, cwd: folder });
  await epmd.start();
  await server.start();

  const urlOf = ({ user = 'sender', password = PASSWORD, host = '127.0.0.1', secure = false, vhost = '' } = {}) =>
    `${secure ? 'amqps' : 'amqp'}://${user}:${encodeURIComponent(password)}@${host}:${secure ? tlsPort : port}/${encodeURIComponent(vhost)}`;

  async function withChannel(use, { vhost = '/' } = {}) {
    const connection = await amqp.connect({
      hostname: '127.0.0.1',
      port,
      username: 'sender',
      password: PASSWORD,
      vhost: encodeURIComponent(vhost),
    });
    try {
      return await use(await connection.createChannel());
    } finally {
      await connection.close();
    }
  }

  /** Removes and gives all that the queue holds. */
  const take = (queue, options) =>
    withChannel(async (channel) => {
      const messages = [];
      for (let message; (message = await channel.get(queue, { noAck: true }));) messages.push(message);
      return messages;
    }, options);

  /** Runs `rabbitmqctl`. */
  const control = (...args) =>
    promisify(execFile)(path.join(path.dirname(programs.server), 'rabbitmqctl'), args, { env });

  async function stop() {
    await server.crash();
    await epmd.crash();
    fs.rmSync(folder, { recursive: true, force: true });
  }

  const { crash, freeze, thaw, start: restart } = server;
  return {
    port,
    tlsPort,
    password: PASSWORD,
    urlOf,
    withChannel,
    take,
    control,
    freeze,
    thaw,
    crash,
    restart,
    stop,
  };
}

module.exports = { startRabbitMq };
