// The way in to the sandbox, for deliveries, test sends, previews and the check of a script that is being saved.
import { SECOND } from '../../domain/duration';
import type { Receiver } from '../../domain/endpoint/receiver';
import type { NoRequest, Transformed } from '../../domain/transform/transform';
import { type Event, tagsOf } from '../../domain/event/event';
import { stringifyExactJson } from '../../domain/json/exact-json';
import type { Wire } from '../../domain/signing/wire';
import { formatTime } from '../../domain/time';
import { signedUrlOf } from '../signing/signer';
import type { Owner } from './fair-turns';
import { MAX_HEAD_LENGTH, maxBodyBytes } from './limits';
import { bodyTooLarge, readOutput } from './read-output';
import { Sandbox } from './sandbox';

export type ScriptEvent = Pick<Event, 'id' | 'type' | 'occurred_at' | 'tags' | 'raw_media_type'> & { data: string };

export interface Transformation extends Owner {
  script: string;
  variables: Record<string, string>;
  event: ScriptEvent;
  /** The endpoint's. */
  metadata: Record<string, unknown>;
  receiver: Pick<Receiver, 'url' | 'destination' | 'headers'>;
  wire: Wire;
}

/** The longest wait for a turn. With the longest run, it fits in what a delivery's lease allows beyond its call. */
const WAIT_MS = 4 * SECOND;

/** One for the process, since its threads are what tenants share. It starts none until a script is run. */
const sandbox = new Sandbox();

/** The handler's argument. It holds none of the endpoint's credentials, custom headers among them. */
function inputOf({ event, metadata, variables, receiver }: Transformation): string {
  const others = JSON.stringify({
    eventType: event.type,
    id: event.id,
    occurredAt: formatTime(event.occurred_at),
    tags: tagsOf(event),
    env: variables,
    method: 'POST',
    url: receiver.destination ? null : signedUrlOf(receiver),
    headers: {},
    cancel: false,
  });
  return `{"payload":${event.data},"metadata":${stringifyExactJson(metadata)},${others.slice(1)}`;
}

function defaultMediaType({ event, receiver }: Transformation): string {
  const custom = Object.entries(receiver.headers).find(([name]) => name.toLowerCase() === 'content-type');
  return event.raw_media_type ?? custom?.[1] ?? 'application/json';
}

/** Runs the script on the event. Whatever the script does is a returned value; only our own trouble throws. */
export async function transformEvent(given: Transformation): Promise<Transformed> {
  const { script, event, receiver, wire } = given;
  const mostBytes = maxBodyBytes(event.data);
  // A body that is a string comes out as JSON, in which a character takes up to six.
  const run = { script, input: inputOf(given), maxOutputLength: MAX_HEAD_LENGTH + 6 * mostBytes };
  const result = await sandbox.run(given, run, WAIT_MS);
  if (result.kind === 'too_large') return bodyTooLarge(mostBytes);
  if (result.kind !== 'returned') return result;
  const url = receiver.destination ? null : receiver.url;
  return readOutput(result.output, { url, mediaType: defaultMediaType(given), wire, maxBodyBytes: mostBytes });
}

/** Null if the script compiles, gets through its top level and defines a handler. */
export async function faultInScript(owner: Owner, script: string): Promise<NoRequest | null> {
  const result = await sandbox.run(owner, { script, input: null, maxOutputLength: 0 }, WAIT_MS);
  return result.kind === 'failed' || result.kind === 'busy' ? result : null;
}
