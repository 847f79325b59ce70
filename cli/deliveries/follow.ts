// The API lists deliveries by when they were made, not by when they changed. So new ones are found by listing, and
// pending ones are then asked after one by one.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Delivery, type Hookline, HooklineError } from '../../client';
import { isUndelivered } from '../../core/domain/delivery/delivery';
import { connect } from '../connect';
import { type Filters, fixedFilters } from './deliveries';
import { describeState, shortResult } from './delivery-words';
import { followToEnd } from './follow-to-end';
import { print, remark, shortTime, show } from '../terminal/output';

const POLL_MS = 500;
const PAGE_SIZE = 250;
/** A delivery can be committed after one that was made later. */
const OVERLAP_MS = 2000;
const MOST_ASKED_AFTER_A_POLL = 25;
const MOST_WATCHED = 10_000;

const stateOf = ({ status, attempt_count, error_class }: Delivery) => `${status} ${attempt_count} ${error_class}`;
const isDue = ({ next_attempt_at }: Delivery) => !next_attempt_at || Date.parse(next_attempt_at) <= Date.now();

function printChange(delivery: Delivery, options: Filters): void {
  const { id, status, event_type, endpoint_id } = delivery;
  const isWanted = options.status === 'undelivered' ? isUndelivered(status) : status === (options.status ?? status);
  if (!isWanted) return;
  const last = status === 'pending' && shortResult(delivery) ? `${shortResult(delivery)}; ` : '';
  const line = `${shortTime(new Date().toJSON())}  ${id}  ${endpoint_id}  ${event_type}  ${last}${describeState(delivery)}`;
  show(options, delivery, () => print(line, isUndelivered(status) ? 'red' : undefined));
}

/** Takes note of how things stand, and gives a function that reports each change since its last call. */
async function watch(hookline: Hookline, options: Filters, report: (delivery: Delivery) => void) {
  const list = (query: Parameters<Hookline['deliveries']['list']>[0]) =>
    hookline.deliveries.list({ ...fixedFilters(options), limit: PAGE_SIZE, ...query });
  /** Those that are pending or within the overlap; the one that was seen longest ago comes first. */
  const known = new Map<string, Delivery>();
  let newestMs = 0;

  function note(delivery: Delivery, isNews = true): void {
    const before = known.get(delivery.id);
    known.delete(delivery.id);
    known.set(delivery.id, delivery);
    newestMs = Math.max(newestMs, Date.parse(delivery.created_at));
    if (isNews && (!before || stateOf(before) !== stateOf(delivery))) report(delivery);
  }

  const listRecent = () => list({ since: new Date(Math.max(0, newestMs - OVERLAP_MS)).toJSON() }).toArray();

  async function askAfter({ id }: Delivery): Promise<void> {
    try {
      note(await hookline.deliveries.get(id));
    } catch (error) {
      if (!(error instanceof HooklineError && error.code === 'not_found')) throw error;
      known.delete(id);
    }
  }

  for (const delivery of await list({ limit: 1 }).toArray(1)) note(delivery, false);
  for (const delivery of await list({ status: 'pending' }).toArray(PAGE_SIZE)) note(delivery, false);
  for (const delivery of await listRecent()) note(delivery, false);

  return async function poll(): Promise<void> {
    for (const delivery of (await listRecent()).toReversed()) note(delivery);
    const older = [...known.values()].filter(({ created_at }) => Date.parse(created_at) < newestMs - OVERLAP_MS);
    const pending = older.filter(({ status }) => status === 'pending').slice(-MOST_WATCHED);
    const watched = new Set(pending);
    for (const delivery of older) if (!watched.has(delivery)) known.delete(delivery.id);
    // One that is not due can still be cancelled or retried by hand, so those are asked after in turn.
    const inTurn = [...pending.filter(isDue), ...pending.filter((delivery) => !isDue(delivery))];
    await Promise.all(inTurn.slice(0, MOST_ASKED_AFTER_A_POLL).map(askAfter));
  };
}

export async function follow(id: string | undefined, options: Filters): Promise<void> {
  const hookline = connect(options);
  if (id) return followToEnd(hookline, id, options);
  const poll = await watch(hookline, options, (delivery) => printChange(delivery, options));
  remark('Following deliveries. Ctrl-C stops.');
  for (let wasDown = false; ; await sleep(POLL_MS)) {
    try {
      await poll();
      wasDown = false;
    } catch (error) {
      if (!(error instanceof HooklineError && error.isTemporary)) throw error;
      if (!wasDown) remark(`${error.message} Still trying.`);
      wasDown = true;
    }
  }
}
