// Debian's RabbitMQ and Erlang packages each start a system service when installed, so they are only unpacked.
const fs = require('node:fs');
const path = require('node:path');
const { findOnPath } = require('../../dist/runtime/embedded-temporal/find-on-path');
const { unpackFromDebian } = require('./debian');

const FOLDER = path.join(__dirname, '../../node_modules/.cache/rabbitmq');
const ERLANG = path.join(FOLDER, 'usr/lib/erlang');
const UNPACKED = path.join(FOLDER, 'unpacked');

/** The server's start script, and the folder that holds `erl` and `epmd`; or null. */
function findRabbitMq() {
  if (fs.existsSync(UNPACKED)) {
    const server = fs.realpathSync(path.join(FOLDER, 'usr/lib/rabbitmq/bin/rabbitmq-server'));
    return { server, erlangBin: path.join(ERLANG, 'bin') };
  }
  const [server, erl] = [findOnPath('rabbitmq-server'), findOnPath('erl')];
  // Debian's /usr/sbin/rabbitmq-server is a wrapper that runs only as the system's service.
  return server && erl && server !== '/usr/sbin/rabbitmq-server' ? { server, erlangBin: path.dirname(erl) } : null;
}

function provideRabbitMq() {
  if (findRabbitMq()) return;
  if (!unpackFromDebian('rabbitmq-server', { dependencyPrefix: 'erlang-', folder: FOLDER })) {
    console.error('The tests with RabbitMQ will fail: put `rabbitmq-server`, `erl` and `epmd` on PATH.');
    return;
  }
  // The `erl` script names the folder that Erlang would have been installed in.
  const erl = path.join(ERLANG, 'bin/erl');
  fs.writeFileSync(erl, fs.readFileSync(erl, 'utf8').replaceAll('/usr/lib/erlang', '"$(dirname "$0")/.."'));
  fs.writeFileSync(UNPACKED, '');
}

module.exports = { findRabbitMq, provideRabbitMq };
