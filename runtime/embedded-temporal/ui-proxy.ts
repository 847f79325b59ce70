// Temporal's UI has no sign-in, and serves a request whatever its Host. A web page whose name is made to resolve to
// loopback (DNS rebinding) could therefore use it. This proxy takes the UI's well-known port, and refuses such names.
import { once } from 'node:events';
import { createServer, type IncomingMessage, request as httpRequest, type ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { pipeline } from 'node:stream';
import { LOOPBACK } from './temporal-ports';

interface UiProxyOptions {
  port: number;
  upstream: { host: string; port: number };
  /** Where people reach the UI through a proxy of their own, whose name is then accepted too. */
  publicUrl: string | null;
}

const hostnameOf = (url: string) => (URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, '') : '');

function respond(response: ServerResponse, status: number, text: string): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}

/** Resolves with the function that stops it. */
export async function startUiProxy({ port, upstream, publicUrl }: UiProxyOptions): Promise<() => Promise<void>> {
  const allowedNames = ['localhost', ...(publicUrl ? [hostnameOf(publicUrl)] : [])];

  function forward(request: IncomingMessage, response: ServerResponse): void {
    const { method, url: path, headers } = request;
    // An IP address cannot be rebound. Any port is accepted, since a tunnel may have changed it.
    const hostname = hostnameOf(`http://${headers.host ?? ''}`);
    if (!isIP(hostname) && !allowedNames.includes(hostname)) {
      return respond(response, 403, "Open Temporal's UI as localhost, or name this host in HOOKLINE_TEMPORAL_UI_URL.");
    }
    const forwarded = httpRequest({ ...upstream, method, path, headers, agent: false }, (result) => {
      pipeline(result, response.writeHead(result.statusCode!, result.headers), () => {});
    });
    forwarded.on('error', () => respond(response, 502, 'Temporal is restarting. Try again in a moment.'));
    response.on('close', () => forwarded.destroy());
    request.pipe(forwarded);
  }

  const server = createServer(forward).listen(port, LOOPBACK);
  await once(server, 'listening');
  return async () => {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  };
}
