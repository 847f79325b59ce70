const { transformEvent } = require('../../dist/core/destinations/transform/transform-event');

const EVENT = { id: 'evt_1', type: 'invoice.paid', occurred_at: 1_800_000_000_000, tags: null, raw_media_type: null };
let count = 0;

/** Runs a script until it has had its turn, however busy the machine is. `data` is JSON text. */
async function runScript(script, { data = '{}', url = 'https://example.com/', event, ...others } = {}) {
  const given = {
    tenantId: 'tenant',
    scriptId: `script_${++count}`,
    script,
    variables: {},
    metadata: {},
    event: { ...EVENT, data, ...event },
    receiver: { url, headers: {} },
    wire: 'standard',
    ...others,
  };
  for (;;) {
    const result = await transformEvent(given);
    if (result.kind !== 'busy') return result;
  }
}

/** A script whose handler is these statements, from line 2 on, with its argument in `w`. */
const handlerOf = (statements) => `function handler(w) {\n${statements};\nreturn w;\n}`;

module.exports = { runScript, handlerOf };
