import type { Network } from '../kind';
import type { AddressGuard } from '../network/address-guard';
import { Deadline } from '../network/deadline';
import { dial } from '../network/dial';
import type { Route } from '../network/route';

export function createNetwork(guard: AddressGuard, route: Route): Network {
  return {
    guard,
    route,
    // A connection may serve many sends, so it is opened under a deadline of its own.
    async connect(target, { identity, connectTimeoutMs }) {
      const deadline = new Deadline(connectTimeoutMs);
      try {
        const addresses = await guard.checkedAddresses(target, deadline);
        return await dial({ route, target, addresses, identity, connectTimeoutMs, deadline, onReached() {} });
      } finally {
        deadline.cancel();
      }
    },
  };
}
