import type { ServerResponse } from 'node:http';

/** A response whose text is ready, as one that holds a publisher's own JSON must be. */
export class Prepared {
  constructor(
    readonly text: string,
    readonly options: { status?: number; mediaType?: string } = {},
  ) {}
}

/** The JSON of an object, with one more member whose JSON text is taken as it is. */
export const withRawMember = (object: object, name: string, text: string) =>
  `${JSON.stringify(object).slice(0, -1)},"${name}":${text}}`;

export function writeResponse(
  response: ServerResponse,
  status: number,
  text: string | Buffer,
  mediaType = 'application/json',
): void {
  const length = Buffer.byteLength(text);
  response
    .writeHead(status, { 'Content-Type': mediaType, 'Content-Length': length, 'Cache-Control': 'no-store' })
    .end(text);
}
