import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { localUrl } from './local-url';
import { StartupError } from './startup-error';

/** Longer than a load balancer's usual 60 s, so that it is never we who close a connection that it is about to use. */
const KEEP_ALIVE_MS = 65_000;
const REQUESTS_GRACE_MS = 30_000;

const FIXES: Record<string, string> = {
  EADDRINUSE: 'it is in use. Stop what uses it, or set HOOKLINE_PORT to another',
  EACCES: 'this user may not. Set HOOKLINE_PORT to 1024 or above',
};

/** Takes the port at once, so that a busy one stops the start early. Requests wait until `serve` gives them a handler. */
export async function listen(host: string, port: number) {
  let serve!: (handler: RequestListener) => void;
  let handle: RequestListener | null = null;
  const handler = new Promise<RequestListener>((resolve) => (serve = resolve)).then((given) => (handle = given));
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    if (!server.listening) response.shouldKeepAlive = false;
    if (handle) handle(request, response);
    else void handler.then((given) => given(request, response));
  });
  await once(server.listen({ host, port, backlog: 4096 }), 'listening').catch((error: NodeJS.ErrnoException) => {
    const fix = FIXES[error.code!] ?? `${error.message}. Set HOOKLINE_HOST to an address of this machine`;
    throw new StartupError(`Hookline cannot listen on port ${port} of ${host}: ${fix}.`);
  });
  const bound = server.address() as AddressInfo;

  /** Answers the requests that have begun. */
  async function close(): Promise<void> {
    const idle = setInterval(() => server.closeIdleConnections(), 50);
    const cutOff = setTimeout(() => server.closeAllConnections(), handle ? REQUESTS_GRACE_MS : 0);
    await once(server.close(), 'close');
    clearInterval(idle);
    clearTimeout(cutOff);
  }

  return { url: localUrl(host, bound.port), port: bound.port, serve, close };
}
