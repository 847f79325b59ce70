/** Every error code of the API, with its HTTP status. Codes are stable. */
export const PROBLEM_STATUS = {
  malformed_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  already_exists: 409,
  idempotency_conflict: 409,
  endpoint_quota_exceeded: 409,
  endpoint_not_active: 409,
  not_a_polling_endpoint: 409,
  delivery_not_pending: 409,
  delivery_blocked: 409,
  too_many_recoveries: 409,
  in_use: 409,
  read_only: 409,
  event_erased: 410,
  too_large: 413,
  unsupported_media_type: 415,
  invalid_request: 422,
  tenant_not_found: 422,
  policy_not_found: 422,
  url_not_allowed: 422,
  schema_violation: 422,
  too_many_requests: 429,
  internal_error: 500,
  unavailable: 503,
} as const;

export type ProblemCode = keyof typeof PROBLEM_STATUS;

/** A refusal that the caller can act on. Thrown inside a transaction, it leaves nothing stored. */
export class Problem extends Error {
  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly field?: string,
  ) {
    super(detail);
  }
}

export function invalid(field: string, detail: string): Problem {
  return new Problem('invalid_request', `${field}: ${detail}`, field);
}

export function notFound(thing: string, id: string): Problem {
  return new Problem('not_found', `There is no ${thing} ${JSON.stringify(id)}.`);
}
