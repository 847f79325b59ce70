import type { AsyncLocalStorage } from 'node:async_hooks';

const EVERY_MS = 1000;

/**
 * Temporal's SDK switches on an async context for each activity and call, and leaves it on. Nothing of ours reads one,
 * and on Node 20 each slows every promise in the process.
 */
export function keepSwitchedOff(...contexts: AsyncLocalStorage<unknown>[]): void {
  setInterval(() => contexts.forEach((context) => context.disable()), EVERY_MS).unref();
}
