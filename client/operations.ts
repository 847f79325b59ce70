// Makes a function of a route. Each takes the ids of the route's path, then its body or query, then options.
import { randomUUID } from 'node:crypto';
import type { Answer, Ids, Input, Method, PathOf, Row } from './api-shapes';
import { HooklineError } from './hookline-error';
import { Pages } from './pages';
import { parseJson } from './raw-json';
import type { Call, CallOptions, HooklineOptions, Transport } from './transport';

export interface PublishOptions extends CallOptions {
  /** Names an event that has no `id`, so that a retry makes no second one. A new one is made unless it is set. */
  idempotencyKey?: string;
}

const LONGEST_POLL_MS = 60_000;

type Rest<Given> = {} extends Given ? [input?: Given, options?: CallOptions] : [input: Given, options?: CallOptions];
type Arguments<M extends Method, P extends PathOf<M>> = [...Ids<P>, ...Rest<Input<M, P>>];

export type Operation<M extends Method, P extends PathOf<M>, Result = Answer<M, P>> = (
  ...args: Arguments<M, P>
) => Promise<Result>;
export type Listing<P extends PathOf<'get'>> = (...args: Arguments<'get', P>) => Pages<Row<P>>;

function callOf(method: Method, path: string, args: unknown[], isRepeatable: boolean): Call {
  const names = path.match(/(?<=\{)\w+/g) ?? [];
  const ids: Call['ids'] = {};
  for (const [at, name] of names.entries()) {
    const id = args[at];
    // In a URL, these would lead to another route.
    if (typeof id !== 'string' || /^\.{0,2}$/.test(id))
      throw new TypeError(`${JSON.stringify(id)} cannot be the ${name} in ${path}`);
    ids[name] = id;
  }
  const [input, options] = args.slice(names.length) as [object?, CallOptions?];
  const [query, body] = method === 'get' || method === 'delete' ? [input] : [undefined, input];
  return { method, path, ids, query, body, signal: options?.signal, headers: options?.headers, isRepeatable };
}

/** Like the ids that Hookline makes, it starts with the time, which keeps the store's index compact. */
const newEventId = () =>
  `evt_${Date.now().toString(16).padStart(12, '0')}${randomUUID().replaceAll('-', '').slice(-20)}`;

export function operationsOn(transport: Transport, { numbersAsWritten }: HooklineOptions) {
  async function send<Result>(call: Call): Promise<Result> {
    const text = await transport(call);
    return (text === '' ? undefined : parseJson(text, { numbersAsWritten })) as Result;
  }

  return {
    /** For a route that does no harm when it is called twice, and so is retried. */
    repeatable<M extends Method, P extends PathOf<M>>(method: M, path: P): Operation<M, P> {
      return async (...args) => send(callOf(method, path, args, true));
    },
    /** For one that is retried only when the request is known not to have left. */
    once<M extends Method, P extends PathOf<M>>(method: M, path: P): Operation<M, P> {
      return async (...args) => send(callOf(method, path, args, false));
    },
    /** For one that is repeatable, and that the server may hold open for a minute. */
    longPoll<P extends PathOf<'post'>>(path: P): Operation<'post', P> {
      return async (...args) => send({ ...callOf('post', path, args, true), heldForMs: LONGEST_POLL_MS });
    },
    text<P extends PathOf<'get'>>(path: P): Operation<'get', P, string> {
      return async (...args) => transport(callOf('get', path, args, true));
    },
    list<P extends PathOf<'get'>>(path: P): Listing<P> {
      return (...args) => {
        const call = callOf('get', path, args, true);
        return new Pages((cursor) => send(cursor ? { ...call, query: { ...call.query, cursor } } : call));
      };
    },
    async publish<P extends PathOf<'post'>>(path: P, body: Input<'post', P>, options: PublishOptions = {}) {
      const { idempotencyKey = newEventId(), signal } = options;
      const headers = { 'idempotency-key': idempotencyKey, ...options.headers };
      try {
        return await send<Answer<'post', P>>(callOf('post', path, [body, { signal, headers }], true));
      } catch (error) {
        if (error instanceof HooklineError) error.idempotencyKey = idempotencyKey;
        throw error;
      }
    },
  };
}
