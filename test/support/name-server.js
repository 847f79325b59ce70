const { createSocket } = require('node:dgram');
const { once } = require('node:events');

const TYPE_A = 1;
const NO_SUCH_NAME = 3;

function questionIn(query) {
  const labels = [];
  let at = 12;
  for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
  return { name: labels.join('.').toLowerCase(), type: query.readUInt16BE(at + 1), end: at + 5 };
}

/**
 * A DNS server on loopback, for IPv4 addresses. `addressesOf(name, isIpv4)` gives a name's addresses, nothing if it does
 * not exist, or `'hang'` to leave the query without a response. `asked` holds the name of each IPv4 query.
 */
async function startNameServer(addressesOf) {
  const asked = [];
  const socket = createSocket('udp4').on('message', (query, client) => {
    const { name, type, end } = questionIn(query);
    if (type === TYPE_A) asked.push(name);
    const found = addressesOf(name, type === TYPE_A);
    if (found === 'hang') return;
    // Each record points at the question's name, and has the class IN and a time to live of 0.
    const records = (type === TYPE_A ? (found ?? []) : []).map((address) =>
      Buffer.from([0xc0, 12, 0, TYPE_A, 0, 1, 0, 0, 0, 0, 0, 4, ...address.split('.')]),
    );
    const header = Buffer.from([
      query[0],
      query[1],
      0x81,
      0x80 | (found ? 0 : NO_SUCH_NAME),
      0,
      1,
      0,
      records.length,
      0,
      0,
      0,
      0,
    ]);
    socket.send(Buffer.concat([header, query.subarray(12, end), ...records]), client.port, client.address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return { address: `127.0.0.1:${socket.address().port}`, asked, close: () => socket.close() };
}

module.exports = { startNameServer };
