import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import net, { type Socket } from 'node:net';
import tls from 'node:tls';
import { OwnTrouble } from '../../domain/delivery/own-trouble';
import { blame, CallFailure, causeOf, shortageOf } from './call-failure';
import type { Server } from './server';
import { parseTarget } from '../http/receiver-url';

/** Opens a byte stream to one address that the guard has checked. Aborting closes whatever was opened. */
export type Route = (address: string, port: number, signal: AbortSignal) => Promise<Socket>;

export const directRoute: Route = async (address, port, signal) => {
  const socket = openSocket(address, port, signal);
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    throw blame(error, 'connect_failed', `Could not connect to ${authorityOf(address, port)}`);
  }
};

/**
 * Tunnels through an egress proxy. It is asked for the checked address and never for the name, which it might
 * resolve to another. A proxy that is down or refuses our credentials is our trouble, not the receiver's.
 */
function proxyRoute(proxyUrl: string): Route {
  const proxy = parseTarget(proxyUrl);

  return async (address, port, signal) => {
    const authority = authorityOf(address, port);
    const socket = await reachProxy(proxy, signal);
    const { statusCode = 0 } = await askForTunnel(socket, authority, proxy.basicAuthorization).catch((error) => {
      socket.destroy();
      // A proxy says nothing while it is connecting, so running out of time is put down to the receiver.
      if (signal.aborted) throw blame(error, 'connect_failed', `The egress proxy did not connect to ${authority}`);
      throw new OwnTrouble('proxy', `The egress proxy in HOOKLINE_PROXY_URL gave no HTTP response: ${causeOf(error)}`);
    });
    if (statusCode >= 200 && statusCode < 300) return socket;

    socket.destroy();
    if (statusCode === 407 || statusCode === 401) {
      throw new OwnTrouble(
        'proxy',
        `The egress proxy refused our login with HTTP ${statusCode}: check the credentials in HOOKLINE_PROXY_URL`,
      );
    }
    throw new CallFailure('connect_failed', `The egress proxy did not connect to ${authority}: HTTP ${statusCode}`);
  };
}

export const routeThrough = (proxyUrl: string | null): Route => (proxyUrl ? proxyRoute(proxyUrl) : directRoute);

/** Starts TLS on an open stream, and holds the server to its name or address. */
export async function startTls(
  socket: Socket,
  { host, origin }: Server,
  secureContext?: tls.SecureContext,
): Promise<Socket> {
  const servername = net.isIP(host) ? undefined : host.replace(/\.$/, '');
  const secured = tls.connect({
    socket,
    host,
    servername,
    secureContext,
    ...(origin && { ALPNProtocols: ['http/1.1'] }),
  });
  // An alert that follows the handshake leaves the socket open, and undici would report only the close after it.
  secured.on('error', (error) => secured.destroy(error));
  await once(secured, 'secureConnect');
  return secured;
}

function openSocket(host: string, port: number, signal: AbortSignal): Socket {
  return net.connect({ host, port, signal, noDelay: true }).on('error', leaveToCurrentUser);
}

/** A socket changes hands several times. An error in between must not crash the process: the next user finds it. */
function leaveToCurrentUser(): void {}

async function reachProxy(proxy: Server, signal: AbortSignal): Promise<Socket> {
  const socket = openSocket(proxy.host, proxy.port, signal);
  try {
    await once(socket, 'connect');
    return proxy.secure ? await startTls(socket, proxy) : socket;
  } catch (error) {
    throw (
      shortageOf(error) ??
      new OwnTrouble('proxy', `Could not reach the egress proxy in HOOKLINE_PROXY_URL: ${causeOf(error)}`)
    );
  }
}

async function askForTunnel(socket: Socket, authority: string, credentials: string | null): Promise<IncomingMessage> {
  const headers = { host: authority, ...(credentials && { 'proxy-authorization': credentials }) };
  const asking = request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket });
  asking.removeHeader('connection');
  const [response] = await once(asking.end(), 'connect');
  return response as IncomingMessage;
}

function authorityOf(address: string, port: number): string {
  return net.isIPv6(address) ? `[${address}]:${port}` : `${address}:${port}`;
}
