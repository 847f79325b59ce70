const { once } = require('node:events');
const http = require('node:http');
const { buffer } = require('node:stream/consumers');
const { until } = require('./until');

/**
 * One loopback server with any number of receivers on it. `add(...answers)` makes one, which gives its answers in turn
 * and then repeats the last. An answer is a status, `{ status, headers, body }`, `'hang'`, or a function of
 * `(request, response)` that gives one of those or answers by itself. `answerWith` replaces those that are left.
 * A server that will be reopened needs a `port` from `freePort`, which nothing else takes meanwhile.
 */
async function startReceivers({
  createServer = http.createServer,
  origin = 'http://127.0.0.1',
  port: wanted = 0,
} = {}) {
  const handlers = new Map();
  const server = createServer((incoming, response) => {
    const handle = handlers.get(incoming.url.split(/[/?]/)[1]);
    const { url, method, headers } = incoming;
    const at = Date.now();
    buffer(incoming).then(
      (raw) =>
        handle ? handle({ url, method, headers, raw, body: raw.toString(), at }, response) : response.destroy(),
      () => response.destroy(),
    );
  });
  server.keepAliveTimeout = 60_000;
  await once(server.listen(wanted, '127.0.0.1', 4096), 'listening');
  const { port } = server.address();

  function add(...answers) {
    const name = `r${handlers.size}`;
    const requests = [];
    handlers.set(name, async (request, response) => {
      requests.push(request);
      let answer = (answers.length > 1 ? answers.shift() : answers[0]) ?? 204;
      if (typeof answer === 'function') answer = await answer(request, response);
      if (typeof answer === 'number') answer = { status: answer };
      if (answer?.status) response.writeHead(answer.status, answer.headers).end(answer.body);
    });
    return {
      url: `${origin}:${port}/${name}`,
      requests,
      answerWith: (...next) => void (answers = next),
      received: (count) => until(() => requests.length >= count && requests, { everyMs: 10 }),
    };
  }

  return {
    port,
    add,
    /** Cuts the connections, and refuses new ones until `reopen()`. */
    close: () => server.close().closeAllConnections(),
    reopen: () => once(server.listen(port, '127.0.0.1', 4096), 'listening'),
  };
}

module.exports = { startReceivers };
