import type { Reach } from '../destination';
import type { Server } from './server';
import type { AddressGuard } from './address-guard';
import { CallFailure } from './call-failure';
import { Deadline } from './deadline';
import { dial } from './dial';
import type { Route } from './route';
import { tlsIdentityOf } from './tls-identity';

/** Opens and closes one TCP connection, without TLS, and says how far it got. */
export async function reach(guard: AddressGuard, route: Route, target: Server, timeoutMs: number): Promise<Reach> {
  const deadline = new Deadline(timeoutMs);
  try {
    const { socket } = await dial({
      route,
      target: { ...target, secure: false },
      addresses: await guard.checkedAddresses(target, deadline),
      identity: tlsIdentityOf(null),
      connectTimeoutMs: timeoutMs,
      deadline,
      onReached() {},
    });
    socket.destroy();
    return 'reached';
  } catch (error) {
    if (!(error instanceof CallFailure)) throw error;
    if (error.errorClass === 'ssrf_rejected') return 'refused_by_guard';
    return error.errorClass === 'dns' ? 'dns' : 'connect_failed';
  } finally {
    deadline.cancel();
  }
}
