const { setTimeout: sleep } = require('node:timers/promises');

const TICK_MS = 5;

/**
 * Gives the last time at which this process had nothing to read. A request that it sees now arrived after that, which
 * bounds the arrival however late a busy machine lets us see it.
 */
function watchIdleness() {
  let tick = { at: Date.now(), idleMs: 0 };
  let idleAt = tick.at;
  setInterval(() => {
    const next = { at: Date.now(), idleMs: performance.nodeTiming.idleTime };
    if (next.idleMs > tick.idleMs) idleAt = tick.at;
    tick = next;
  }, TICK_MS).unref();
  return () => idleAt;
}

/** What happened, as seen from outside Hookline. Times are epoch milliseconds. */
function createLedger() {
  const lastIdleAt = watchIdleness();
  const ledger = {
    /** By id: `{ name, max_in_flight?, rate_limit?, ordered? }`. */
    endpoints: new Map(),
    /** By id, each that a 202 named: `{ id, endpoint_id, event_id, failures }`. */
    deliveries: new Map(),
    /** In the order of their arrival. */
    calls: [],
    /** The ids of the deliveries whose workflow was cancelled. */
    cancelled: new Set(),
    /** When a process that sends was killed, as `{ from, to }`: from the signal until it was gone. */
    kills: [],
    /** When open calls lost their responses in a sender that lived on: its connections were cut, or it froze for long. */
    cuts: [],
    /** When the store took no writes, as `{ from, to }`. */
    storeOutages: [],
    /** Each answer to a publisher but a 202: `{ status, tookMs }`. */
    refusals: [],
    /** What a fault's own check found wrong, in words. */
    complaints: [],
  };

  /** A receiver that fails as many attempts as the event's data asks for, so the right log of each is known ahead. */
  function receiverFor(name, holdMs) {
    let open = 0;
    return async ({ body, headers }) => {
      const { id, data } = JSON.parse(body);
      const attempt = Number(headers['oh-event-attempt']);
      const status = attempt > data.failures ? 204 : 500;
      const arrival = { earliestAt: lastIdleAt(), at: Date.now(), open: ++open };
      ledger.calls.push({
        endpoint: name,
        event_id: id,
        key: data.key,
        place: data.place,
        attempt,
        status,
        ...arrival,
      });
      if (holdMs > 0) await sleep(holdMs);
      open--;
      return status;
    };
  }

  /** Runs `work`, and enters the time that it took in one of the lists of stretches. */
  async function during(stretches, work) {
    const from = Date.now();
    await work();
    stretches.push({ from, to: Date.now() });
  }

  return { ...ledger, receiverFor, during };
}

module.exports = { createLedger };
