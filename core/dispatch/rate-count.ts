// A claim reserves an entry in the endpoint's rate window. This turns the reservation into a call at its true time.
import { durationMs } from '../domain/duration';
import { withCall, withoutReservation } from '../domain/endpoint/rate-window';
import { batched } from '../store/batched';
import type { Store } from '../store/store';
import { inQueues, type QueueWork } from './queue-work';
import type { Call } from './released';

type MakeCall<Result> = (onSent?: (sentAt: number) => void) => Promise<Result>;

const CALLS_IN_A_COMMIT = 512;

/** `calledAt` is null for a call that was never made. */
export function countCall(work: QueueWork, { endpoint: { id }, reservedUntil }: Call, calledAt: number | null): void {
  const view = reservedUntil === null ? undefined : work.views.get(id);
  if (!view) return;
  const { queue } = view;
  const limit = view.endpoint.settings.rate_limit;
  queue.rate_window = withoutReservation(queue.rate_window, reservedUntil!);
  if (limit && calledAt !== null) queue.rate_window = withCall(queue.rate_window, limit, calledAt, work.now);
}

/**
 * Gives a function that makes a call. The commit that records an attempt also counts it, but for a receiver slower
 * than the window that is too late to reach the limit, so a call that stays open is counted in a commit of its own.
 */
export function createOpenCallCounter(store: Store) {
  const countOpen = batched(
    (open: { call: Call; sentAt: number }[]) =>
      inQueues(
        store,
        open.map(({ call }) => call.endpoint.id),
        (work) => open.map(({ call, sentAt }) => countCall(work, call, sentAt)),
      ),
    { maxWeight: CALLS_IN_A_COMMIT },
  );

  async function countingIfSlow<Result>(call: Call, perMs: number, make: MakeCall<Result>): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    let counting: Promise<unknown> | undefined;
    const count = (sentAt: number) =>
      (counting = countOpen({ call, sentAt }).then(() => (call.reservedUntil = null), leaveToRecord));
    const result = await make((sentAt) => (timer ??= setTimeout(count, perMs / 2, sentAt)));
    clearTimeout(timer);
    await counting;
    return result;
  }

  return <Result>(call: Call, make: MakeCall<Result>): Promise<Result> => {
    const limit = call.endpoint.settings.rate_limit;
    return limit ? countingIfSlow(call, durationMs(limit.per), make) : make();
  };
}

/** The reservation stands, and recording the attempt settles it. */
function leaveToRecord(): void {}
