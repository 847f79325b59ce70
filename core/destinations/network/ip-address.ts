import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

export type IpAddress = ipaddr.IPv4 | ipaddr.IPv6;
export type Network = [base: IpAddress, prefixBits: number];

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
const SIX_TO_FOUR = ipaddr.parseCIDR('2002::/16');
const MAPPED_PREFIX_BITS = 96;

const RANGE_WORDS: Record<string, string> = {
  loopback: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
  linkLocal: 'link-local',
  multicast: 'multicast',
};

/** `::ffff:127.0.0.1` becomes `127.0.0.1`, which is where a connection to it goes. */
export function parseAddress(text: string): IpAddress {
  return ipaddr.process(text.replace(/%.*/, ''));
}

/** Reads a CIDR, or a bare address as the network of that address alone. */
export function parseNetwork(text: string): Network {
  const [, address = '', prefix] = /^([^/]*)(?:\/(\d{1,3}))?$/.exec(text.trim()) ?? [];
  const family = isIP(address);
  if (family === 0) {
    throw new Error(`"${text}" is not a network: write an IP address or a CIDR, such as 10.0.0.0/8 or fd00::/8`);
  }
  const addressBits = family === 4 ? 32 : 128;
  const prefixBits = prefix === undefined ? addressBits : Number(prefix);
  if (prefixBits > addressBits) {
    throw new Error(`"${text}" is not a network: an IPv${family} prefix is at most /${addressBits}`);
  }
  const base = parseAddress(address);
  if (family === 4 || base.kind() === 'ipv6') return [base, prefixBits];
  return prefixBits >= MAPPED_PREFIX_BITS ? [base, prefixBits - MAPPED_PREFIX_BITS] : ipaddr.parseCIDR(text.trim());
}

export function isInNetwork(address: IpAddress, network: Network): boolean {
  return address.kind() === network[0].kind() && address.match(network);
}

/** Null for an address on the public internet; otherwise a word for what it is, such as "loopback". */
export function specialUseOf(address: IpAddress): string | null {
  if (isInNetwork(address, NAT64)) return specialUseOf(wrappedIpv4(address, 12));
  if (isInNetwork(address, SIX_TO_FOUR)) return specialUseOf(wrappedIpv4(address, 2));
  const range = address.range();
  if (range !== 'unicast') return RANGE_WORDS[range] ?? 'reserved';
  // ipaddr.js calls whatever it has no name for "unicast", `::7f00:1` included.
  return address.kind() === 'ipv4' || isInNetwork(address, GLOBAL_UNICAST) ? null : 'reserved';
}

function wrappedIpv4(address: IpAddress, byteOffset: number): IpAddress {
  return ipaddr.fromByteArray(address.toByteArray().slice(byteOffset, byteOffset + 4));
}
