import type { Socket } from 'node:net';
import { blame, CallFailure, codeOf } from './call-failure';
import { Deadline } from './deadline';
import type { Server } from './server';
import { startTls, type Route } from './route';
import type { TlsIdentity } from './tls-identity';

export interface DialRequest {
  route: Route;
  target: Server;
  /** The addresses that the guard has checked. No other address is ever tried. */
  addresses: string[];
  identity: TlsIdentity;
  connectTimeoutMs: number;
  deadline: Deadline;
  /** Told the address as soon as one is reached, so that the log has it even if TLS then fails. */
  onReached(address: string): void;
}

export interface Dialled {
  socket: Socket;
  address: string;
}

/** How long one address is tried alone before the next is tried beside it (RFC 8305). */
const HEAD_START_MS = 250;
const NO_ROUTE_CODES = new Set(['ENETUNREACH', 'EADDRNOTAVAIL', 'EAFNOSUPPORT']);

/** Opens a connection, with TLS if the target has it. Until that is done, either time limit is `connect_failed`. */
export async function dial(request: DialRequest): Promise<Dialled> {
  const { target, identity, deadline } = request;
  if (deadline.expired) throw new CallFailure('connect_failed', `No time was left to connect to ${target.host}`);
  const context = target.secure ? identity.context() : undefined;

  const timeUp = new AbortController();
  const connectLimit = new Deadline(request.connectTimeoutMs);
  deadline.onExpiry = connectLimit.onExpiry = () => timeUp.abort();
  try {
    const { socket, address } = await firstToConnect(request, timeUp.signal);
    request.onReached(address);
    if (!context) return { socket, address };

    const secured = await startTls(socket, target, context).catch((error) => {
      socket.destroy();
      throw timeUp.signal.aborted
        ? new CallFailure('connect_failed', `The TLS handshake with ${target.host} did not end in time`)
        : blame(error, 'tls', `The TLS handshake with ${target.host} failed`);
    });
    return { socket: secured, address };
  } finally {
    connectLimit.cancel();
    deadline.onExpiry = null;
  }
}

/** Our own trouble comes first. An address that we have no route to, as often for IPv6, says least about the receiver. */
function mostTelling(errors: unknown[]): unknown {
  return (
    errors.find((error) => !(error instanceof CallFailure)) ??
    errors.findLast((error) => !NO_ROUTE_CODES.has(codeOf(error))) ??
    errors.at(-1)
  );
}

/** Node's `autoSelectFamily` gives up on an address after its head start, which is too soon for a distant host. */
function firstToConnect({ route, target, addresses }: DialRequest, timeUp: AbortSignal): Promise<Dialled> {
  return new Promise((resolve, reject) => {
    const untried = [...addresses];
    const tries = new Set<AbortController>();
    const errors: unknown[] = [];
    let headStart: NodeJS.Timeout | undefined;

    function stopAllBut(winner?: AbortController): void {
      untried.length = 0;
      clearTimeout(headStart);
      for (const other of tries) if (other !== winner) other.abort();
    }

    function tryNext(): void {
      clearTimeout(headStart);
      const address = untried.shift();
      if (address === undefined) {
        if (tries.size === 0) reject(mostTelling(errors));
        return;
      }
      const thisTry = new AbortController();
      tries.add(thisTry);
      if (untried.length > 0) headStart = setTimeout(tryNext, HEAD_START_MS);
      route(address, target.port, thisTry.signal).then(
        (socket) => {
          stopAllBut(thisTry);
          resolve({ socket, address });
        },
        (error) => {
          tries.delete(thisTry);
          errors.push(error);
          tryNext();
        },
      );
    }

    timeUp.addEventListener('abort', () => stopAllBut());
    tryNext();
  });
}
