// A response often repeats what it was sent: an error page quotes the path, and a debugging tool every header.
// These functions take an endpoint's credentials out of a response before it is logged.
import { unescape } from 'node:querystring';
import type { LoggedResponse } from '../delivery/outcome';
import type { Receiver } from './receiver';
import type { ScriptedRequest } from '../transform/transform';
import { MASK, urlParts } from './url-masks';

/** Shorter values would match ordinary text, and keep nothing secret. */
const MIN_LENGTH = 4;
/** A shorter value is masked only where it stands as a word of its own. */
const MIN_TOKEN_LENGTH = 8;
/** A long value is recognised by this many characters, so that it is masked even if the response cuts it short. */
const PREFIX_LENGTH = 16;
/** Bounds the work for each response, however many parts an endpoint's values have. */
const MAX_PARTS = 64;

/** Headers that describe a request, and are never a credential. */
const DESCRIPTIVE_HEADER = /^(accept(-.*)?|content-type|user-agent)$/i;

const htmlEscaped = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');

/** A value as it was sent, and as a response in JSON, in HTML or with a URL in it would write it. */
export function spellingsOf(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  const inUrl = new URLSearchParams({ '': value }).toString().slice(1);
  const spellings = new Set([value, unescape(value), inUrl, json, json.replaceAll('/', '\\/'), htmlEscaped(value)]);
  return [...spellings].filter((it) => it.length >= MIN_LENGTH && !it.includes('\n'));
}

/** The parts that a receiver may quote alone, such as the token in `Bearer <token>`. Plain words are not among them. */
function tokensIn(value: string): string[] {
  return value.split(/[\s/?&=;,:]+/).filter((part) => part.length >= MIN_TOKEN_LENGTH && !/^[a-z]{1,15}$/.test(part));
}

/** Every text that must not be logged from a response of this receiver. */
export function credentialsOf({ url, headers, secrets, oauth2 }: Receiver): string[] {
  const { credentials, path } = urlParts(url);
  const [user = '', password = ''] = credentials.split(':').map((part) => unescape(part));
  const values = [
    path,
    ...path.split('?', 2),
    ...(credentials ? [password || user, Buffer.from(`${user}:${password}`).toString('base64')] : []),
    ...Object.entries(headers).flatMap(([name, value]) => (DESCRIPTIVE_HEADER.test(name) ? [] : [value])),
    ...secrets.map(({ secret }) => secret),
    oauth2?.client_secret ?? '',
  ];
  const parts = [...new Set(values.flatMap(tokensIn))].slice(0, MAX_PARTS);
  return [...new Set([...values, ...parts].flatMap(spellingsOf))];
}

/** The same for the URL and the headers that a script has set. */
export function scriptedCredentialsOf({ url, headers }: ScriptedRequest): string[] {
  if (url === null && Object.keys(headers).length === 0) return [];
  return credentialsOf({ url: url ?? '', headers, secrets: [], oauth2: null, tls: null });
}

const isWordCharacter = (character = '') => /\w/.test(character);

/** Sets `hidden` to 1 at each character of `text` that belongs to an echo of `credential`. */
function markEchoes(text: string, credential: string, hidden: Uint8Array): void {
  const prefix = credential.slice(0, PREFIX_LENGTH);
  for (let start = text.indexOf(prefix), end; start !== -1; start = text.indexOf(prefix, end)) {
    end = start + prefix.length;
    while (end < text.length && text[end] === credential[end - start]) end++;
    const isInsideWord = isWordCharacter(text[end]) || (isWordCharacter(prefix[0]) && isWordCharacter(text[start - 1]));
    if (credential.length >= MIN_TOKEN_LENGTH || !isInsideWord) hidden.fill(1, start, end);
  }
  // The text may have been cut off within the prefix.
  for (let length = Math.min(prefix.length - 1, text.length); length >= MIN_TOKEN_LENGTH; length--) {
    if (text.endsWith(prefix.slice(0, length))) hidden.fill(1, text.length - length);
  }
}

export function maskEchoes(text: string, credentials: string[]): string {
  const suspects = credentials.filter((it) => text.includes(it.slice(0, MIN_TOKEN_LENGTH)));
  if (suspects.length === 0) return text;
  const hidden = new Uint8Array(text.length);
  for (const credential of suspects) markEchoes(text, credential, hidden);
  let masked = '';
  for (let at = 0; at < text.length; at++) {
    if (!hidden[at]) masked += text[at];
    else if (!hidden[at - 1]) masked += MASK;
  }
  return masked;
}

type ResponseText = Pick<LoggedResponse, 'headers' | 'body'>;

export function withoutEchoes(response: ResponseText, credentials: string[]): ResponseText {
  // All the headers are searched at once. Neither a header's value nor a credential holds a line feed.
  const headerText = Object.values(response.headers).join('\n');
  const maskedText = maskEchoes(headerText, credentials);
  const body = maskEchoes(response.body, credentials);
  if (maskedText === headerText) return { headers: response.headers, body };

  const values = maskedText.split('\n');
  const headers = Object.fromEntries(Object.keys(response.headers).map((name, at) => [name, values[at] ?? '']));
  // The retry rules read this one, and a number of seconds may equal some header of ours by chance.
  const retryAfter = response.headers['retry-after'];
  if (retryAfter !== undefined && /^\d{1,7}$/.test(retryAfter)) headers['retry-after'] = retryAfter;
  return { headers, body };
}
