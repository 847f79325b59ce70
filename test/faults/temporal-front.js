const { once } = require('node:events');
const http2 = require('node:http2');

const GRPC_STATUS = { permissionDenied: 7, unauthenticated: 16 };

function refuse(stream, status, message) {
  const headers = {
    ':status': 200,
    'content-type': 'application/grpc',
    'grpc-status': status,
    'grpc-message': message,
  };
  stream.respond(headers, { endStream: true });
}

function forward(stream, headers, upstream) {
  const call = upstream.request(headers);
  let trailers = {};
  call.on('error', () => stream.destroy()).on('trailers', (received) => (trailers = received));
  stream.on('close', () => call.close(http2.constants.NGHTTP2_CANCEL)).pipe(call);
  call.on('response', (answer) => {
    if (stream.destroyed) return;
    if ('grpc-status' in answer) return stream.respond(answer, { endStream: true });
    stream.respond(answer, { waitForTrailers: true });
    call.pipe(stream).on('wantTrailers', () => stream.sendTrailers(trailers));
  });
}

/**
 * Stands before a Temporal server as Temporal Cloud's edge does: it speaks TLS, wants `apiKey` if there is one, and
 * refuses the operator service. `calls` has `{ method, accepted, namespace }` for each call that it was sent.
 */
async function startTemporalFront({ address, tls, apiKey }) {
  const upstream = http2.connect(`http://${address}`).on('error', () => {});
  const calls = [];
  const server = http2.createSecureServer(tls).on('stream', (stream, headers) => {
    stream.on('error', () => {});
    const accepted = !apiKey || headers.authorization === `Bearer ${apiKey}`;
    calls.push({ method: headers[':path'].split('/').at(-1), accepted, namespace: headers['temporal-namespace'] });
    if (!accepted) refuse(stream, GRPC_STATUS.unauthenticated, 'Request unauthorized.');
    else if (headers[':path'].includes('OperatorService'))
      refuse(stream, GRPC_STATUS.permissionDenied, 'Request unauthorized.');
    else forward(stream, { ...headers, ':scheme': 'http' }, upstream);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `127.0.0.1:${server.address().port}`,
    calls,
    close() {
      server.close();
      upstream.destroy();
    },
  };
}

module.exports = { startTemporalFront };
