// The library is an ES module. Its Producer opens sockets by itself, to whichever hosts a broker names, so only its
// protocol layer is used: requests, responses, record batches and SASL.
import type * as Library from '@platformatic/kafka' with { 'resolution-mode': 'import' };

export type { Library };

export const library = require('@platformatic/kafka') as typeof Library;

/** The library throws when a response has an error code for any one partition, and this gives the response instead. */
export async function withErrorCodes<Response>(request: Promise<Response>): Promise<Response> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof library.ResponseError) return error.response as Response;
    throw error;
  }
}
