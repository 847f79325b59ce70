import createClient from 'openapi-fetch';
import type { paths } from '../../client/api-types';
import { parseJson, stringifyJson } from '../../client/raw-json';
import { BASE_PATH } from '../session/base-path';
import { currentKey } from '../session/credentials';
import type { Problem } from './resources';

/** A refusal, by the API or by a form before it calls the API. Its message is fit to show. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly about: { status?: number; field?: string } = {},
  ) {
    super(message);
  }
}

export const statusOf = (error: unknown) => (error instanceof Refusal ? error.about.status : undefined);

export const api = createClient<paths>({ baseUrl: BASE_PATH, bodySerializer: (body: unknown) => stringifyJson(body) });

api.use({
  onRequest({ request }) {
    if (!request.headers.has('Authorization')) request.headers.set('Authorization', `Bearer ${currentKey()}`);
  },
  onError: () => new Error('The server cannot be reached. Check your connection, and that it is running.'),
});

/** Gives the body of a successful response, and throws a `Refusal` for any other. */
export async function bodyOf<Body>(call: Promise<{ data?: Body; error?: unknown; response: Response }>) {
  const { data, error, response } = await call;
  if (response.ok) return data as Body;
  // A proxy in front of the API may respond with something that is no problem document.
  const { detail, field } = (error ?? {}) as Partial<Problem>;
  throw new Refusal(detail ?? `The server responded with HTTP ${response.status}.`, { status: response.status, field });
}

/** The options of a call whose path names one resource. */
export const byId = (id: string) => ({ params: { path: { id } } });
export const byName = (name: string) => ({ params: { path: { name } } });

/** The option of a call whose response holds users' JSON, to be read with `exactBodyOf`. */
export const AS_TEXT = { parseAs: 'text' } as const;

/** Gives the body of a call made `AS_TEXT`, with its numbers as they were written. */
export const exactBodyOf = async <Body>(call: Promise<{ data?: string; error?: unknown; response: Response }>) =>
  parseJson(await bodyOf(call), { numbersAsWritten: true }) as Body;
