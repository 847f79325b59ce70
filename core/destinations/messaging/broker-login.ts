import type { Socket } from 'node:net';
import type { Network, SendAttempt } from '../kind';
import { CallFailure, causeOf, codeOf } from '../network/call-failure';
import { Deadline } from '../network/deadline';
import type { Server } from '../network/server';
import { hostAndPortOf } from './broker-address';

export const notConnectedInTime = (broker: string, limitMs: number) =>
  new CallFailure('connect_failed', `Could not connect and log in to ${broker} within ${limitMs} ms`);

/** Connects to a broker and runs `logIn`, each within the connect timeout. The socket is closed if that fails. */
export async function connectAndLogIn<Connection>(
  network: Network,
  server: Server,
  { identity, connectTimeoutMs }: SendAttempt,
  logIn: (socket: Socket, address: string) => Promise<Connection>,
): Promise<Connection> {
  const { socket, address } = await network.connect(server, { identity, connectTimeoutMs });
  const broker = hostAndPortOf(server);
  const deadline = new Deadline(connectTimeoutMs);
  try {
    return await deadline.race(logIn(socket, address), () => notConnectedInTime(broker, connectTimeoutMs));
  } catch (error) {
    socket.destroy();
    // Under TLS 1.3, a server refuses a client certificate only after the handshake seems to have succeeded.
    if (!codeOf(socket.errored ?? {}).startsWith('ERR_SSL_')) throw error;
    throw new CallFailure('tls', `The TLS handshake with ${broker} failed: ${causeOf(socket.errored)}`);
  } finally {
    deadline.cancel();
  }
}
