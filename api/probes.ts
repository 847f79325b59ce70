import type { ServerResponse } from 'node:http';
import { Problem } from '../core/domain/problem';
import { writeProblem } from './http/problem-document';
import { writeResponse } from './http/response';

/** Null when the process is ready. */
export type WhyNotReady = () => Promise<string | null>;

export function probes(whyNotReady: WhyNotReady): Map<string, (response: ServerResponse) => unknown> {
  const fine = (response: ServerResponse) => writeResponse(response, 200, '{"status":"ok"}');
  async function ready(response: ServerResponse): Promise<void> {
    const reason = await whyNotReady();
    if (reason) writeProblem(response.setHeader('Retry-After', '1'), new Problem('unavailable', reason));
    else fine(response);
  }
  return new Map(Object.entries({ '/healthz': fine, '/readyz': ready }));
}
