import dns from 'node:dns';
import { isIP } from 'node:net';
import { blame, CallFailure } from './call-failure';
import type { Deadline } from './deadline';

/** Gives a host's addresses as they are now, or throws a `dns` failure. An IP address is its own answer. */
export type LookUp = (host: string, deadline: Deadline) => Promise<string[]>;

/**
 * Nothing is cached, but concurrent lookups of one name are shared: the system's resolver runs on a few threads,
 * and a burst of calls to one slow name would otherwise hold up every other name.
 */
export function createLookUp(): LookUp {
  const underWay = new Map<string, Promise<string[]>>();

  return async (host, deadline) => {
    if (isIP(host)) return [host];
    const lookup = underWay.get(host) ?? askResolver(host);
    underWay.set(host, lookup);
    try {
      return await deadline.race(
        lookup,
        () => new CallFailure('dns', `Could not resolve ${host}: no answer within ${deadline.limitMs} ms`),
      );
    } finally {
      if (underWay.get(host) === lookup) underWay.delete(host);
    }
  };
}

function askResolver(host: string): Promise<string[]> {
  return new Promise((resolve, reject) => {
    dns.lookup(host, { all: true }, (error, found) => {
      if (error) reject(blame(error, 'dns', `Could not resolve ${host}`));
      else if (found.length === 0) reject(new CallFailure('dns', `Could not resolve ${host}: it has no address`));
      else resolve(found.map(({ address }) => address));
    });
  });
}
