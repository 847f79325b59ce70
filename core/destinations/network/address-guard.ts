import { LRUCache } from 'lru-cache';
import { CallFailure } from './call-failure';
import { Deadline } from './deadline';
import { isInNetwork, parseAddress, parseNetwork, specialUseOf } from './ip-address';
import { createLookUp } from './name-lookup';
import { createOwnServiceCheck, type OwnService } from './own-services';
import type { Server } from './server';
import { parseTarget } from '../http/receiver-url';

export type { OwnService };

export interface AddressGuardOptions {
  /** CIDRs or bare addresses that may be called although private, also over plain http. */
  allowNetworks: string[];
  /** Connections without TLS to public hosts. */
  allowHttp: boolean;
  /** Never callable, even inside `allowNetworks`. */
  ownServices: OwnService[];
}

/** Keeps endpoints from being aimed at the operator's own network. */
export interface AddressGuard {
  /** For a URL that is being submitted: null if it may be called, else why not and which setting would allow it. */
  refusalOf(url: string): Promise<string | null>;
  /** The same for a broker. */
  serverRefusalOf(server: Server): Promise<string | null>;
  /**
   * For a call about to be made: resolves the host afresh and gives the only addresses that it may connect to.
   * Throws a `CallFailure`: `dns`, or `ssrf_rejected` if any one address is refused.
   */
  checkedAddresses(target: Server, deadline: Deadline): Promise<string[]>;
}

const SUBMISSION_LOOKUP_MS = 2000;
const PLAIN_HTTP_REFUSAL = 'Plain http is not allowed: use https, or set HOOKLINE_ALLOW_HTTP=true';
const NO_TLS_REFUSAL = 'A connection without TLS is not allowed: use TLS, or set HOOKLINE_ALLOW_HTTP=true';

const insecureRefusalOf = ({ origin }: Server) => (origin ? PLAIN_HTTP_REFUSAL : NO_TLS_REFUSAL);

export function createAddressGuard({ allowNetworks, allowHttp, ownServices }: AddressGuardOptions): AddressGuard {
  const networks = allowNetworks.map(parseNetwork);
  const lookUp = createLookUp();
  const reaches = createOwnServiceCheck(lookUp);

  /** "allowed", "public" or an address's special use. Parsing an address costs far more than remembering it. */
  const kinds = new LRUCache<string, string>({
    max: 10_000,
    memoMethod(text) {
      const address = parseAddress(text);
      if (networks.some((network) => isInNetwork(address, network))) return 'allowed';
      return specialUseOf(address) ?? 'public';
    },
  });

  function addressRefusal(server: Server, addresses: string[]): string | null {
    const { host, secure } = server;
    let anyPublic = false;
    for (const address of addresses) {
      const kind = kinds.memo(address);
      if (kind === 'public') anyPublic = true;
      else if (kind !== 'allowed') {
        const subject = host === address ? `${host} is` : `${host} resolves to ${address},`;
        return `${subject} a ${kind} address: to allow it, add its network to HOOKLINE_ALLOW_NETWORKS`;
      }
    }
    return anyPublic && !secure && !allowHttp ? insecureRefusalOf(server) : null;
  }

  async function checkedAddresses(target: Server, deadline: Deadline): Promise<string[]> {
    const addresses = await lookUp(target.host, deadline);
    for (const service of ownServices) {
      if (service.port === target.port && (await reaches(service, addresses, deadline))) {
        throw new CallFailure(
          'ssrf_rejected',
          `Port ${target.port} of ${target.host} is one of Hookline's own services, ` +
            'which not even HOOKLINE_ALLOW_NETWORKS can allow',
        );
      }
    }
    const refusal = addressRefusal(target, addresses);
    if (refusal) throw new CallFailure('ssrf_rejected', refusal);
    return addresses;
  }

  async function serverRefusalOf(target: Server): Promise<string | null> {
    const deadline = new Deadline(SUBMISSION_LOOKUP_MS);
    try {
      await checkedAddresses(target, deadline);
      return null;
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
      if (error.errorClass === 'ssrf_rejected') return error.message;
      // A receiver may be registered before its name exists, since every attempt checks it again.
      if (target.secure || allowHttp) return null;
      return `${insecureRefusalOf(target)} (${target.host} does not resolve, so it is not known to be in HOOKLINE_ALLOW_NETWORKS)`;
    } finally {
      deadline.cancel();
    }
  }

  return { refusalOf: async (url) => serverRefusalOf(parseTarget(url)), serverRefusalOf, checkedAddresses };
}
