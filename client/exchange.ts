// One HTTP request and its response. Node's own `http` takes a fraction of the processor time that `fetch` does.
import http from 'node:http';
import https from 'node:https';

export interface Outgoing {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string | undefined;
}

export interface Incoming {
  status: number;
  header(name: string): string | undefined;
  text: string;
}

/** A request on its way. A failure of the network rejects with an error whose `cause` is the system's. */
export interface Exchange {
  response: Promise<Incoming>;
  abort(): void;
}

/** Neither this nor `exchangeByFetch` follows a redirect, which would turn a POST into a GET whose 200 proves nothing. */
export function exchangeByHttp({ method, url, headers, body }: Outgoing): Exchange {
  const request = (url.startsWith('https:') ? https : http).request(url, { method, headers });
  const response = new Promise<Incoming>((resolve, reject) => {
    const fail = (cause: Error) => reject(new Error('The request failed.', { cause }));
    request.on('error', fail).on('response', (incoming) => {
      let text = '';
      const header = (name: string) => incoming.headers[name]?.toString();
      incoming.setEncoding('utf8').on('error', fail);
      incoming.on('data', (chunk: string) => (text += chunk));
      incoming.on('end', () => resolve({ status: incoming.statusCode!, header, text }));
    });
    request.end(body);
  });
  return { response, abort: () => request.destroy(new Error('aborted')) };
}

export function exchangeByFetch(fetch: (request: Request) => Promise<Response>, { url, ...init }: Outgoing): Exchange {
  const controller = new AbortController();
  async function send(): Promise<Incoming> {
    const response = await fetch(new Request(url, { ...init, redirect: 'manual', signal: controller.signal }));
    const header = (name: string) => response.headers.get(name) ?? undefined;
    return { status: response.status, header, text: await response.text() };
  }
  return { response: send(), abort: () => controller.abort() };
}
