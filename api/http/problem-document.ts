import { type ServerResponse, STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { type Problem, PROBLEM_STATUS, type ProblemCode } from '../../core/domain/problem';
import { writeResponse } from './response';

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
  const document = problemDocument(problem);
  writeResponse(response, document.status, JSON.stringify(document), 'application/problem+json');
}
