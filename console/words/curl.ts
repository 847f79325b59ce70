/** curl works these out for itself, and a stale one would break the request. */
const CONNECTION_HEADERS = new Set(['host', 'content-length', 'connection']);

interface Request {
  method?: string;
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** A POSIX shell command that makes this request, byte for byte. */
export function curlCommand({ method = 'POST', url, headers, body }: Request) {
  const headerOptions = Object.entries(headers)
    .filter(([name]) => !CONNECTION_HEADERS.has(name.toLowerCase()))
    // "Name:" would tell curl to leave the header out; "Name;" sends it empty.
    .map(([name, value]) => `-H ${shellQuoted(value ? `${name}: ${value}` : `${name};`)}`);
  const methodOption = method === 'POST' ? [] : [`-X ${method}`];
  return [
    `curl --globoff ${shellQuoted(url)}`,
    ...methodOption,
    ...headerOptions,
    `--data-raw ${shellQuoted(body)}`,
  ].join(' \\\n  ');
}

export const shellQuoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
