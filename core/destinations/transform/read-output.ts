// Turns what a script returned into a request. The script could have tampered with any of it, so all of it is checked.
import {
  SCRIPT_METHODS,
  type ScriptedRequest,
  type ScriptFailure,
  type Transformed,
} from '../../domain/transform/transform';
import { isJsonObject } from '../../domain/json/exact-json';
import type { Wire } from '../../domain/signing/wire';
import { headerRefusal, headerSetByWire } from '../http/custom-headers';
import { MAX_HEAD_LENGTH, MAX_HEADERS } from './limits';
import { signedUrlOf } from '../signing/signer';
import { urlFromScript } from './script-url';

/** The request as it would be with no script. */
export interface Defaults {
  /** Null for a destination other than HTTP, which ignores the script's `url` and `method`. */
  url: string | null;
  mediaType: string;
  wire: Wire;
  maxBodyBytes: number;
}

const JSON_MEDIA_TYPE = /^[^;]*[/+]json\s*(;|$)/i;

class BadOutput extends Error {}

export const bodyTooLarge = (maxBodyBytes: number): ScriptFailure => ({
  kind: 'failed',
  line: null,
  message: `its request is too large. The body for this event may have ${maxBodyBytes.toLocaleString('en')} bytes`,
});

function parsedOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function methodOf(given: unknown): ScriptedRequest['method'] {
  const method = SCRIPT_METHODS.find(
    (it) => it === (typeof given === 'string' ? given.toUpperCase() : (given ?? 'POST')),
  );
  if (!method) throw new BadOutput(`webhook.method must be one of ${SCRIPT_METHODS.join(', ')}`);
  return method;
}

function urlOf(given: unknown, ownUrl: string): string | null {
  if (given === undefined || given === signedUrlOf({ url: ownUrl })) return null;
  if (typeof given !== 'string') throw new BadOutput('webhook.url must be a string');
  try {
    return urlFromScript(ownUrl, given);
  } catch (error) {
    throw new BadOutput(`webhook.url: ${(error as Error).message}`);
  }
}

/** Of two names that differ only in case, the later counts. */
function headersOf(given: unknown, wire: Wire): Map<string, [name: string, value: string]> {
  if (!isJsonObject(given)) throw new BadOutput('webhook.headers must be an object');
  const headers = new Map<string, [string, string]>();
  for (const [name, value] of Object.entries(given)) {
    if (value === null) continue;
    const isSignature = !!headerSetByWire({ [name]: '' }, wire);
    if (isSignature) throw new BadOutput(`webhook.headers: ${name} is part of the signature, and cannot be set`);
    const text = typeof value === 'object' ? null : String(value).trim();
    const refusal = headerRefusal(name, text ?? '') ?? (text === null && `The value of ${name} must be a string`);
    if (refusal) throw new BadOutput(`webhook.headers: ${refusal}`);
    headers.set(name.toLowerCase(), [name, text!]);
  }
  if (headers.size > MAX_HEADERS) throw new BadOutput(`webhook.headers must be at most ${MAX_HEADERS}`);
  return headers;
}

/** A string is the body itself, unless a JSON body is wanted and the string is not a JSON object or array already. */
function bodyOf(json: string, mediaType: string): string {
  if (json === '') throw new BadOutput('the webhook that it returns has no payload');
  const text = json[0] === '"' ? parsedOrUndefined(json) : undefined;
  if (typeof text !== 'string') return json;
  const isBody = !JSON_MEDIA_TYPE.test(mediaType) || (/^\s*[[{]/.test(text) && parsedOrUndefined(text) !== undefined);
  // Half of a surrogate pair cannot be sent as UTF-8.
  return isBody ? text.replace(/\p{Cs}/gu, '\uFFFD') : json;
}

function read(output: string, defaults: Defaults): Transformed {
  const headLength = output.indexOf('\n');
  if (headLength > MAX_HEAD_LENGTH) {
    throw new BadOutput(`its URL and headers are over ${MAX_HEAD_LENGTH.toLocaleString('en')} characters`);
  }
  const head = parsedOrUndefined(output.slice(0, headLength));
  if (!isJsonObject(head)) throw new BadOutput('handler must end with "return webhook"');
  if (head.cancel) return { kind: 'skipped' };

  const headers = headersOf(head.headers ?? {}, defaults.wire);
  const mediaType = headers.get('content-type')?.[1] || defaults.mediaType;
  headers.delete('content-type');
  const body = bodyOf(output.slice(headLength + 1), mediaType);
  if (Buffer.byteLength(body) > defaults.maxBodyBytes) return bodyTooLarge(defaults.maxBodyBytes);
  const method = defaults.url === null ? 'POST' : methodOf(head.method);
  const url = defaults.url === null ? null : urlOf(head.url, defaults.url);
  return { kind: 'request', request: { method, url, headers: Object.fromEntries(headers.values()), mediaType, body } };
}

/** `output` is what guest.ts writes. */
export function readOutput(output: string, defaults: Defaults): Transformed {
  try {
    return read(output, defaults);
  } catch (error) {
    if (error instanceof BadOutput) return { kind: 'failed', line: null, message: error.message };
    throw error;
  }
}
