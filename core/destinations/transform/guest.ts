// The code that runs inside the sandbox, beside the customer's script. It is sent there as text, so `setUp` must use
// nothing from outside its own body.

type Webhook = Record<string, unknown>;

/** Prepares the globals, and gives the function that calls a script's handler. */
function setUp() {
  const { parse, stringify } = JSON;
  const RealDate = Date;

  function noClock(): never {
    throw new Error('a script has no clock. Use new Date(webhook.occurredAt)');
  }
  RealDate.now = noClock;
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: noClock,
    construct: (target, values, subclass) => (values.length ? Reflect.construct(target, values, subclass) : noClock()),
  });
  Math.random = () => {
    throw new Error('a script has no randomness. Derive the value from webhook.id');
  };
  const ignore = () => {};
  Object.assign(globalThis, { console: { log: ignore, info: ignore, warn: ignore, error: ignore, debug: ignore } });

  /** While `JSON.stringify` runs: what precedes a long number's digits, and whether one has been met. */
  let writing = { marker: '', hasLongNumber: false };
  function toJSON(this: object) {
    writing.hasLongNumber = true;
    return writing.marker + String(this);
  }
  Object.defineProperty(BigInt.prototype, 'toJSON', { value: toJSON, writable: true, configurable: true });

  /** A long integer is a BigInt. Any other long number computes as the nearest double, and prints as it was written. */
  function longNumber(text: string) {
    if (/^-?\d{1,300}$/.test(text)) return BigInt(text);
    const methods = { toString: { value: () => text }, toJSON: { value: toJSON } };
    return Object.defineProperties(Object(Number(text)), methods);
  }

  /** Writes long numbers as marked strings, and takes the quotes off. The marker is one that no other string holds. */
  function stringifyExactly(...values: Parameters<typeof stringify>): string {
    const outer = writing;
    try {
      writing = { marker: '', hasLongNumber: false };
      const plain = stringify(...values);
      if (!writing.hasLongNumber || !plain) return plain;
      let marker = '~0~';
      for (let count = 1; plain.includes(marker); count++) marker = `~${count}~`;
      writing.marker = marker;
      return stringify(...values).replace(new RegExp(`"${marker}([^"]+)"`, 'g'), '$1');
    } finally {
      writing = outer;
    }
  }
  JSON.stringify = stringifyExactly as typeof stringify;

  /** Two lines of JSON: all but the payload, and the payload. */
  function write(webhook: Webhook | null | undefined): string {
    if (typeof webhook !== 'object' || webhook === null) return 'null\n';
    const { method, url, headers, cancel, payload } = webhook;
    if (cancel) return '{"cancel":true}\n';
    return `${stringify({ method, url, headers })}\n${stringifyExactly(payload) ?? ''}`;
  }

  /** In `input`, a long number is a string that starts with `marker`. That is empty if there is none. */
  return function run(handler: (webhook: Webhook) => Webhook | Promise<Webhook>, input: string, marker: string) {
    const revive = (_: string, value: unknown) =>
      typeof value === 'string' && value.startsWith(marker) ? longNumber(value.slice(marker.length)) : value;
    const returned = handler(marker ? parse(input, revive) : parse(input));
    return returned instanceof Promise ? returned.then(write) : write(returned);
  };
}

export const GUEST_SOURCE = `(${setUp})()`;
