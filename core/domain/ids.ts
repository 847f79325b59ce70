import { v7 } from 'uuid';

type Prefix = 'tnt' | 'app' | 'key' | 'ep' | 'evt' | 'msg' | 'dlv' | 'rec' | 'alr' | 'aud' | 'rev' | 'row';

const TIME_DIGITS = 12;
const bytes = Buffer.alloc(16);

/** A clock that steps back by less than this, as it may when it is synchronized, does not disturb the order of ids. */
const SMALL_STEP_MS = 1000;
let lastMs = 0;
let seq = 0;

/** A prefixed UUIDv7. Ids of one kind sort by the time of their making. */
export function newId(prefix: Prefix, now = Date.now()): string {
  if (now > lastMs || now < lastMs - SMALL_STEP_MS) [lastMs, seq] = [now, 0];
  v7({ msecs: lastMs, seq: seq++ }, bytes);
  return `${prefix}_${bytes.toString('hex')}`;
}

/** Whether an id has the form that `newId` gives, and so tells a time. */
export const isGeneratedId = (id: string) => /^[a-z]+_[\da-f]{32}$/.test(id);

/** The epoch millisecond in which an id was made. */
export function timeOfId(id: string): number {
  return parseInt(id.slice(-32, TIME_DIGITS - 32), 16);
}

/** Sorts before every id made at `ms` or later, and after every earlier one: a range of times is a range of ids. */
export function firstIdAt(prefix: Prefix, ms: number): string {
  return `${prefix}_${Math.max(0, ms).toString(16).padStart(TIME_DIGITS, '0')}`;
}
