import type { ErrorClass, Exchange } from '../../../domain/delivery/outcome';
import { explain } from '../../../domain/delivery/retry';
import type { LoggedScript } from '../../../domain/transform/transform';
import type { Reader, Table, Transaction } from '../../database';
import { raw, sql } from '../../sql';

export interface Attempt {
  number: number;
  /** Set for a call that probed an open circuit, and so used no attempt. */
  probe?: true;
  started_at: number;
  duration_ms: number;
  response_status: number | null;
  error_class: ErrorClass | null;
  error_message: string | null;
  /** Masked. `url_version` finds the whole URL in the endpoint's receiver. */
  url: string;
  url_version?: number;
  /** Absent for an HTTP call. */
  destination_type?: string;
  remote_ip: string | null;
  request_headers: Record<string, string>;
  response_headers: Record<string, string> | null;
  response_body: string | null;
  /** Set if the endpoint's script made the request. */
  script?: LoggedScript;
  /** The body that the script made. Only `attemptsWithBodies` reads it, and gives none once the event is erased. */
  scripted_body?: string;
}

export function attemptOf(exchange: Exchange, number: number, errorClass: ErrorClass | null, isProbe = false): Attempt {
  const { response } = exchange;
  return {
    number,
    ...(isProbe && { probe: true }),
    started_at: exchange.startedAt,
    duration_ms: exchange.durationMs,
    response_status: response?.status ?? null,
    error_class: errorClass,
    error_message: explain(exchange.outcome, errorClass),
    url: exchange.url,
    url_version: exchange.urlVersion,
    destination_type: exchange.destinationType,
    remote_ip: exchange.remoteIp,
    request_headers: exchange.requestHeaders,
    response_headers: response?.headers ?? null,
    response_body: response?.body ?? null,
    ...(exchange.script && { script: exchange.script, scripted_body: exchange.scriptedBody }),
  };
}

/** `detail` and `response_body` are JSON, in which any character that a receiver sends can be stored. */
export type AttemptRow = Pick<Attempt, 'number' | 'started_at' | 'duration_ms' | 'response_status' | 'error_class'> & {
  delivery_id: string;
  endpoint_id: string;
  claim: number;
  detail: string;
  response_body: string | null;
};

/** `scripted_body` is JSON too. A body that retries repeat is kept only in the last row of the run. */
type WholeRow = AttemptRow & { scripted_body: string | null };

const ATTEMPTS: Table<WholeRow> = {
  name: 'attempts',
  columns: {
    delivery_id: 'text',
    endpoint_id: 'text',
    claim: 'bigint',
    number: 'bigint',
    started_at: 'bigint',
    duration_ms: 'bigint',
    response_status: 'bigint',
    error_class: 'text',
    detail: 'text',
    response_body: 'text',
    scripted_body: 'text',
  },
};

/** Those of `AttemptRow`, from `attempts a`. They leave out the request's body, which may be large. */
export const ATTEMPT_COLUMNS = raw(
  Object.keys(ATTEMPTS.columns)
    .filter((name) => name !== 'scripted_body')
    .map((name) => `a.${name}`)
    .join(', '),
);

export interface LoggedAttempt {
  deliveryId: string;
  endpointId: string;
  claim: number;
  attempt: Attempt;
}

export function insertAttempts(tx: Transaction, logged: LoggedAttempt[]): void {
  const rows = logged.map(({ deliveryId, endpointId, claim, attempt }): WholeRow => {
    const { probe, error_message, url, url_version, remote_ip, request_headers, response_headers, response_body } =
      attempt;
    const { script, scripted_body } = attempt;
    return {
      delivery_id: deliveryId,
      endpoint_id: endpointId,
      claim,
      number: attempt.number,
      started_at: attempt.started_at,
      duration_ms: attempt.duration_ms,
      response_status: attempt.response_status,
      error_class: attempt.error_class,
      detail: JSON.stringify({
        probe,
        error_message,
        url,
        url_version,
        destination_type: attempt.destination_type,
        remote_ip,
        request_headers,
        response_headers,
        script,
      }),
      response_body: response_body === null ? null : JSON.stringify(response_body),
      scripted_body: scripted_body === undefined ? null : JSON.stringify(scripted_body),
    };
  });
  tx.insert(ATTEMPTS, rows);
  for (const { delivery_id, claim, scripted_body } of rows) {
    if (claim === 1 || scripted_body === null) continue;
    tx.run(sql`
      update attempts set scripted_body = null where delivery_id = ${delivery_id} and scripted_body = ${scripted_body}
      and claim = (select max(claim) from attempts where delivery_id = ${delivery_id} and claim < ${claim})`);
  }
}

export function attemptFromRow(row: AttemptRow): Attempt {
  const { number, started_at, duration_ms, response_status, error_class } = row;
  const response_body = row.response_body === null ? null : JSON.parse(row.response_body);
  return { number, started_at, duration_ms, response_status, error_class, ...JSON.parse(row.detail), response_body };
}

/** A week of 429s can log far more calls than one response should hold. */
const MOST_SHOWN = 1000;

const latestOf = (deliveryId: string) =>
  sql`from attempts a where delivery_id = ${deliveryId} order by claim desc limit ${MOST_SHOWN}`;

/** The latest attempts, oldest first. */
export async function attemptsOf(reader: Reader, deliveryId: string): Promise<Attempt[]> {
  const rows = await reader.all<AttemptRow>(sql`select ${ATTEMPT_COLUMNS} ${latestOf(deliveryId)}`);
  return rows.toReversed().map(attemptFromRow);
}

/** The same, with the body of each request that a script made. */
export async function attemptsWithBodies(reader: Reader, deliveryId: string): Promise<Attempt[]> {
  let body: string | undefined;
  const newestFirst = (await reader.all<WholeRow>(sql`select * ${latestOf(deliveryId)}`)).map((row) => {
    const attempt = attemptFromRow(row);
    if (row.scripted_body !== null) body = JSON.parse(row.scripted_body);
    return attempt.script ? { ...attempt, scripted_body: body } : attempt;
  });
  return newestFirst.toReversed();
}

export async function isLogged(reader: Reader, deliveryId: string, claim: number): Promise<boolean> {
  return (
    (await reader.all(sql`select claim from attempts where delivery_id = ${deliveryId} and claim = ${claim}`)).length >
    0
  );
}

export function replaceResponseBody(tx: Transaction, deliveryId: string, claim: number, body: string): void {
  tx.run(
    sql`update attempts set response_body = ${JSON.stringify(body)} where delivery_id = ${deliveryId} and claim = ${claim}`,
  );
}
