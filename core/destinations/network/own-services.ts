import { networkInterfaces } from 'node:os';
import { CallFailure } from './call-failure';
import type { Deadline } from './deadline';
import { parseAddress, type IpAddress } from './ip-address';
import type { LookUp } from './name-lookup';
import { withoutBrackets } from '../http/receiver-url';

/** A port that Hookline listens on or depends on, such as Temporal's or the database's. */
export interface OwnService {
  host: string;
  port: number;
}

/** Gives a function that says whether a connection to any of `addresses` could reach `service`. */
export function createOwnServiceCheck(lookUp: LookUp) {
  const lastKnown = new Map<string, IpAddress[]>();

  /** A service stays protected while its name fails to resolve. */
  async function addressesOf(host: string, deadline: Deadline): Promise<IpAddress[]> {
    try {
      lastKnown.set(host, (await lookUp(withoutBrackets(host), deadline)).map(parseAddress));
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
    }
    return lastKnown.get(host) ?? [];
  }

  return async function reaches(service: OwnService, addresses: string[], deadline: Deadline): Promise<boolean> {
    const machineOf = machineNamer();
    const serviceMachines = new Set((await addressesOf(service.host, deadline)).map(machineOf));
    return addresses.some((address) => serviceMachines.has(machineOf(parseAddress(address))));
  };
}

/** Names the machine behind an address, such that all the ways to reach this one have the same name. */
function machineNamer(): (address: IpAddress) => string {
  const interfaces = Object.values(networkInterfaces()).flatMap((entries) => entries ?? []);
  const local = new Set(interfaces.map(({ address }) => parseAddress(address).toString()));
  return (address) => {
    const range = address.range();
    const isLocal = range === 'loopback' || range === 'unspecified' || local.has(address.toString());
    return isLocal ? 'this machine' : address.toString();
  };
}
