const { Socket } = require('node:net');
const { errors } = require('undici');
const { Connection } = require('../../dist/core/destinations/http/connection');

test.each([
  ["undici's idle timeout", new errors.InformationalError('socket idle timeout')],
  ['the other side', new errors.SocketError('other side closed')],
  ['no error', undefined],
])('a request on a socket that %s has closed fails at once', async (_cause, error) => {
  const socket = new Socket().on('error', () => {});
  const connection = new Connection('http://127.0.0.1', { socket, address: '127.0.0.1' }, 1);
  socket.destroy(error);

  const failure = await new Promise((resolve) => {
    const handler = { onRequestStart() {}, onResponseError: (_controller, cause) => resolve(cause) };
    connection.send({ method: 'POST', path: '/', headers: [], body: Buffer.from('{}') }, handler);
  });
  expect(failure).toMatchObject({ code: 'ECONNRESET' });
});
