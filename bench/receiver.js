const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const { setTimeout: sleep } = require('node:timers/promises');

/** An event's number lies within this many bytes of its body's start. */
const HEAD_BYTES = 256;
const STALL_MS = 60_000;

/**
 * A receiver that keeps no bodies, so that it can take millions. `answer(seq)` gives the status for the event of that
 * number, or null to hang. `delivered` counts each event once for each path at which it got a 2xx.
 */
async function startReceiver({ answer = () => 204, delayMs = 0, tls } = {}) {
  const seqsByPath = new Map();
  const receiver = { calls: 0, delivered: 0, lastDeliveredAt: 0, onDelivered: null, untilDelivered };

  function respond(path, seq, response) {
    const status = answer(seq);
    if (status === null) return;
    if (!seqsByPath.has(path)) seqsByPath.set(path, new Set());
    const seqs = seqsByPath.get(path);
    if (status < 300 && !seqs.has(seq)) {
      seqs.add(seq);
      receiver.delivered++;
      receiver.lastDeliveredAt = performance.now();
      receiver.onDelivered?.(seq);
    }
    response.writeHead(status).end();
  }

  function handle(request, response) {
    let head = '';
    request.on('data', (chunk) => {
      if (head.length < HEAD_BYTES) head += chunk.toString('latin1', 0, HEAD_BYTES);
    });
    request.on('end', () => {
      receiver.calls++;
      const seq = Number(/"seq":(\d+)/.exec(head)[1]);
      if (delayMs > 0) setTimeout(respond, delayMs, request.url, seq, response);
      else respond(request.url, seq, response);
    });
  }

  /** Rejects if deliveries stop short of `count`, so that no rate is reported for a run that lost some. */
  async function untilDelivered(count) {
    const since = performance.now();
    while (receiver.delivered < count) {
      const isStalled = performance.now() - Math.max(since, receiver.lastDeliveredAt) > STALL_MS;
      if (isStalled) throw new Error(`Deliveries stopped at ${receiver.delivered} of ${count}.`);
      await sleep(20);
    }
  }

  const server = (tls ? https : http).createServer({ ...tls, keepAliveTimeout: 60_000 }, handle);
  await once(server.listen(0, '127.0.0.1', 8192), 'listening');
  return Object.assign(receiver, { url: `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}` });
}

const startHangingReceiver = () => startReceiver({ answer: () => null });

/** Fails the first call of one event in so many. `gapsMs` collects the times from that to the second. */
async function startFlakyReceiver(oneIn = 1) {
  const failedAt = new Map();
  const gapsMs = [];
  function answer(seq) {
    // Events go to ten endpoints in turn, so going by tens gives each its share of the failures.
    if (Math.floor(seq / 10) % oneIn !== 0) return 204;
    const isFirst = !failedAt.has(seq);
    if (isFirst) failedAt.set(seq, performance.now());
    else gapsMs.push(performance.now() - failedAt.get(seq));
    return isFirst ? 503 : 204;
  }
  return Object.assign(await startReceiver({ answer }), { gapsMs });
}

module.exports = { startFlakyReceiver, startHangingReceiver, startReceiver };
