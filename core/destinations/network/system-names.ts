// The two files by which this machine is told how to resolve names. Docker and Kubernetes write both.
import { isIP } from 'node:net';

export const HOSTS_FILE =
  process.platform === 'win32' ? String.raw`C:\Windows\System32\drivers\etc\hosts` : '/etc/hosts';
export const RESOLV_CONF = '/etc/resolv.conf';

/** The lines of a file as lists of words, without comments. */
const wordsByLine = (text: string) =>
  text.split('\n').map((line) =>
    line
      .replace(/[#;].*/, '')
      .trim()
      .split(/\s+/),
  );

/** The addresses of each name in a hosts file, by the name in lower case. */
export function parseHosts(text: string): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const [address = '', ...names] of wordsByLine(text.toLowerCase())) {
    if (!isIP(address)) continue;
    for (const name of names) hosts.set(name, [...new Set(hosts.get(name)).add(address)]);
  }
  return hosts;
}

export interface SearchRules {
  domains: string[];
  /** A name with at least this many dots is tried as it is before the search domains, and any other after them. */
  ndots: number;
}

export function parseSearchRules(resolvConf: string): SearchRules {
  const rules: SearchRules = { domains: [], ndots: 1 };
  for (const [keyword, ...values] of wordsByLine(resolvConf)) {
    if (keyword === 'search' || keyword === 'domain') {
      rules.domains = values.map((domain) => domain.replace(/\.$/, '')).filter(Boolean);
    } else if (keyword === 'options') {
      rules.ndots = Number(/\bndots:(\d+)/.exec(values.join(' '))?.[1] ?? rules.ndots);
    }
  }
  return rules;
}

/** The names to ask a name server for, in the order of resolv.conf(5). */
export function namesToTry(host: string, { domains, ndots }: SearchRules): string[] {
  if (host.endsWith('.')) return [host];
  const searched = domains.map((domain) => `${host}.${domain}`);
  return host.split('.').length - 1 >= ndots ? [host, ...searched] : [...searched, host];
}
