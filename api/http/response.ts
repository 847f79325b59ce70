import { type ServerResponse, STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { type Problem, PROBLEM_STATUS, type ProblemCode } from '../../core/domain/problem';

/** An answer whose text is ready, as one that holds a publisher's own JSON must be. */
export class Prepared {
  constructor(
    readonly text: string,
    readonly options: { status?: number; mediaType?: string } = {},
  ) {}
}

/** The JSON of an object, with one more member whose JSON text is taken as it is. */
export const withRawMember = (object: object, name: string, text: string) =>
  `${JSON.stringify(object).slice(0, -1)},"${name}":${text}}`;

export function writeAnswer(
  response: ServerResponse,
  status: number,
  text: string,
  mediaType = 'application/json',
): void {
  const length = Buffer.byteLength(text);
  response
    .writeHead(status, { 'Content-Type': mediaType, 'Content-Length': length, 'Cache-Control': 'no-store' })
    .end(text);
}

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.enum(Object.keys(PROBLEM_STATUS) as ProblemCode[]).meta({ description: 'Stable: branch on this.' }),
    detail: z.string().meta({ description: 'The cause, in words.' }),
    field: z.string().optional().meta({ description: 'The field at fault, such as `events[3].type`.' }),
  })
  .meta({ id: 'Problem', description: 'An error, as RFC 9457 has it.' });

export function problemDocument({ code, message, field }: Problem): z.input<typeof problemSchema> {
  const status = PROBLEM_STATUS[code];
  return { type: 'about:blank', title: STATUS_CODES[status]!, status, code, detail: message, field };
}

export function writeProblem(response: ServerResponse, problem: Problem): void {
  if (problem.code === 'unauthorized') response.setHeader('WWW-Authenticate', 'Bearer');
  if (problem.code === 'unavailable') response.setHeader('Retry-After', '1');
  const document = problemDocument(problem);
  writeAnswer(response, document.status, JSON.stringify(document), 'application/problem+json');
}
