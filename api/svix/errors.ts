// Svix has two forms of error: `{detail: [{loc, msg, type}]}` for input that fails a check, and `{code, detail}`.
import type { ServerResponse } from 'node:http';
import { Problem, PROBLEM_STATUS, type ProblemCode } from '../../core/domain/problem';
import { writeResponse } from '../http/response';

type Body = { code: string; detail: string } | { detail: { loc: string[]; msg: string; type: string }[] };

/** A refusal for which Svix has a status or a code that no Problem leads to. */
export class SvixError extends Problem {
  constructor(
    readonly status: number,
    readonly body: Body,
  ) {
    super('invalid_request', JSON.stringify(body));
  }
}

export const refusal = (status: number, code: string, detail: string) => new SvixError(status, { code, detail });

export const failedCheck = (loc: string[], msg: string, type = 'value_error') =>
  new SvixError(422, { detail: [{ loc, msg, type }] });

const CODES: Partial<Record<ProblemCode, string>> = {
  unauthorized: 'authentication_failed',
  forbidden: 'insufficient access',
  already_exists: 'conflict',
  idempotency_conflict: 'conflict',
  internal_error: 'server_error',
};

/** Svix's names for the fields that operations name. */
const BODY_FIELDS = new Map(Object.entries({ event_types: 'eventTypes', tags: 'channels', data: 'payload' }));

/** Parameters that Svix reads as text and then checks. A bad value of any other is a 400. */
const CHECKED_PARAMETERS = ['iterator', 'channel', 'tag', 'event_types', 'endpoint_id'];
const PARAMETERS_BESIDE_A_BODY = ['with_content', 'get_if_exists'];

function badInput({ message, field = 'body' }: Problem, method: string | undefined): SvixError {
  const [name = '', ...inner] = field.split(/\.|(?=\[)/);
  if (method === 'GET' || method === 'DELETE' || PARAMETERS_BESIDE_A_BODY.includes(name)) {
    return CHECKED_PARAMETERS.includes(name)
      ? failedCheck(['query', name], message)
      : refusal(400, 'generic_error', message);
  }
  if (name === 'body') return failedCheck(['body'], message, 'value_error.jsondecode');
  return failedCheck(['body', BODY_FIELDS.get(name) ?? name, ...inner], message);
}

function asSvixError(problem: Problem, method: string | undefined): SvixError {
  if (problem instanceof SvixError) return problem;
  const { code, message, field } = problem;
  if (code === 'tenant_not_found') return refusal(404, 'not_found', 'There is no such application.');
  if (code === 'event_erased') return refusal(400, 'missing_payload', "The message's payload has been expunged.");
  if (PROBLEM_STATUS[code] === 422 || (code === 'malformed_request' && field === 'body'))
    return badInput(problem, method);
  return refusal(PROBLEM_STATUS[code], CODES[code] ?? code, message);
}

export function writeSvixError(response: ServerResponse, problem: Problem): void {
  const { status, body } = asSvixError(problem, response.req.method);
  writeResponse(response, status, JSON.stringify(body));
}
