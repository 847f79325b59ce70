// Runs on the threads that schema-checks.ts starts.
import { LRUCache } from 'lru-cache';
import { checkData, checkTogether, compileEventSchema, type EventSchema } from '../../domain/event/schema/compile';
import { cpuTimeMs } from '../../domain/event/schema/time-limit';
import { Problem } from '../../domain/problem';

/** One event's data and its schema, as JSON texts, and the field to name in a refusal. */
export interface Check<Schema = string> {
  schema: Schema;
  data: string;
  field: string;
}

/** The checks of several requests. Each gives its schema as an index into `schemas`. */
export interface Job {
  schemas: string[];
  requests: Check<number>[][];
}

/** A Problem in a form that can pass between threads, with the index of its check in the request. */
export type Refusal = Pick<Problem, 'code' | 'message' | 'field'> & { at: number };

/** The time for one request's events, if they are too slow to be checked together. */
const REQUEST_LIMIT_MS = 3000;
const TOO_SLOW = 'Checking these events against their schemas takes too long. Publish fewer at once.';

const compiled = new LRUCache<string, EventSchema>({ max: 1000, memoMethod: (text) => compileEventSchema(text) });

/** Gives the refusals of each request. */
export function checkRequests(job: Job): Refusal[][] {
  const schemas = job.schemas.map((text) => compiled.memo(text));
  const parsed = ({ data }: Check<number>) => ({ data, value: JSON.parse(data) as unknown });
  const quick = checkTogether(job.requests.flat(), (it) => schemas[it.schema]!.violationOf(parsed(it), it.field));

  return job.requests.map((checks) => {
    const deadline = cpuTimeMs() + REQUEST_LIMIT_MS;
    const checkAlone = (check: Check<number>) =>
      cpuTimeMs() > deadline
        ? new Problem('too_large', TOO_SLOW, 'events')
        : checkData(schemas[check.schema]!, parsed(check), check.field);
    return checks.flatMap((check, at) => {
      const problem = quick.has(check) ? quick.get(check) : checkAlone(check);
      return problem ? [{ at, code: problem.code, message: problem.message, field: problem.field }] : [];
    });
  });
}
