/** curl works these out for itself, and a stale one would break the request. */
const CONNECTION_HEADERS = new Set(['host', 'content-length', 'connection']);

/** A POSIX shell command that makes this request, byte for byte. */
export function curlCommand({ url, headers, body }: { url: string; headers: Record<string, string>; body: string }) {
  const headerOptions = Object.entries(headers)
    .filter(([name]) => !CONNECTION_HEADERS.has(name.toLowerCase()))
    // "Name:" would tell curl to leave the header out; "Name;" sends it empty.
    .map(([name, value]) => `-H ${shellQuoted(value ? `${name}: ${value}` : `${name};`)}`);
  return [`curl --globoff ${shellQuoted(url)}`, ...headerOptions, `--data-raw ${shellQuoted(body)}`].join(' \\\n  ');
}

export const shellQuoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
