/** The headers with which the API acts once on a request, however often it is sent. */
export type Once = { 'Idempotency-Key': string };

export function newOnce(): Once {
  // `crypto.randomUUID` is missing on plain http.
  return { 'Idempotency-Key': `console-${crypto.getRandomValues(new Uint32Array(4)).join('-')}` };
}
