// Resolves receivers' names without `dns.lookup`. That call blocks one of a few threads for as long as a name server is
// silent, so a handful of such names would delay every other. Queries from a `Resolver` wait side by side instead, but
// it reads neither the hosts file nor the search domains, which are therefore applied here.
import { Resolver } from 'node:dns/promises';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { blame, CallFailure, codeOf, shortageOf } from './call-failure';
import type { Deadline } from './deadline';
import { HOSTS_FILE, namesToTry, parseHosts, parseSearchRules, RESOLV_CONF } from './system-names';

/** Gives a host's addresses as they are now, or throws a `dns` failure. An IP address gives itself. */
export type LookUp = (host: string, deadline: Deadline) => Promise<string[]>;

export interface NameSources {
  hostsFile: string;
  resolvConf: string;
  /** Called again when resolv.conf changes, since a resolver reads its name servers only once. */
  newResolver(): Resolver;
}

const SYSTEM: NameSources = {
  hostsFile: HOSTS_FILE,
  resolvConf: RESOLV_CONF,
  newResolver: () => new Resolver({ tries: 5 }),
};

const REREAD_FILES_AFTER_MS = 1000;
/** Once a name's IPv4 addresses are known, how long its IPv6 ones are waited for. Some name servers never give them. */
const IPV6_WAIT_MS = 250;
/** After these the next search domain is tried. After any other, such as a timeout, the lookup has failed. */
const TRY_NEXT_NAME = new Set(['ENOTFOUND', 'ENODATA', 'ESERVFAIL', 'EREFUSED', 'EBADNAME']);

/** Calls that need one name at the same moment share a lookup. */
export function createLookUp({ hostsFile, resolvConf, newResolver }: NameSources = SYSTEM): LookUp {
  const hosts = parsedFile(hostsFile, parseHosts);
  const dns = parsedFile(resolvConf, (text) => ({ rules: parseSearchRules(text), resolver: newResolver() }));
  const underWay = new Map<string, Promise<string[]>>();

  async function resolve(host: string): Promise<string[]> {
    const plainName = host.toLowerCase().replace(/\.$/, '');
    const listed = hosts().get(plainName);
    if (listed) return listed;
    // RFC 6761: these names are always loopback, and are not for name servers.
    if (/(^|\.)localhost$/.test(plainName)) return hosts().get('localhost') ?? ['127.0.0.1'];

    const { rules, resolver } = dns();
    let cause: unknown;
    for (const name of namesToTry(host, rules)) {
      try {
        return await addressesOf(resolver, name);
      } catch (error) {
        const isFinal = !TRY_NEXT_NAME.has(codeOf(error));
        if (isFinal || name === host) cause = error;
        if (isFinal) break;
      }
    }
    // The resolver gives this code also when we have no file left for its socket. Opening one then throws `OwnTrouble`.
    if (codeOf(cause) === 'ECONNREFUSED') readText(resolvConf);
    throw blame(cause, 'dns', `Could not resolve ${host}`);
  }

  return async (host, deadline) => {
    if (isIP(host)) return [host];
    const lookup = underWay.get(host) ?? resolve(host);
    underWay.set(host, lookup);
    try {
      return await deadline.race(
        lookup,
        () => new CallFailure('dns', `Could not resolve ${host}: no response within ${deadline.limitMs} ms`),
      );
    } finally {
      if (underWay.get(host) === lookup) underWay.delete(host);
    }
  };
}

/** IPv4 first. With no address of either family, it throws the error of the IPv4 query. */
async function addressesOf(resolver: Resolver, name: string): Promise<string[]> {
  const ipv4 = resolver.resolve4(name);
  const ipv6 = resolver.resolve6(name).catch((): string[] => []);
  const found = await ipv4.catch((): string[] => []);
  const addresses = [...found, ...(await (found.length > 0 ? within(IPV6_WAIT_MS, ipv6) : ipv6))];
  if (addresses.length > 0) return addresses;
  await ipv4;
  throw Object.assign(new Error('no address'), { code: 'ENODATA' });
}

function within(limitMs: number, addresses: Promise<string[]>): Promise<string[]> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, limitMs, []);
    void addresses.then(resolve).finally(() => clearTimeout(timer));
  });
}

/** Gives a function that returns what `parse` made of the file, and follows the file's changes. */
function parsedFile<Parsed>(path: string, parse: (text: string) => Parsed): () => Parsed {
  let latest: { text: string; parsed: Parsed; readAt: number } | undefined;
  return () => {
    const readAt = performance.now();
    if (!latest || readAt - latest.readAt > REREAD_FILES_AFTER_MS) {
      const text = readText(path);
      latest = { text, parsed: latest?.text === text ? latest.parsed : parse(text), readAt };
    }
    return latest.parsed;
  };
}

/** A file that is missing or unreadable counts as empty, as it does for the system's resolver. */
function readText(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    const shortage = shortageOf(error);
    if (shortage) throw shortage;
    return '';
  }
}
