import type { Attempt, Delivery, DeliveryDetail, Input } from '../../client';
import { CommandError, EXIT } from '../terminal/command-error';
import { type ApiOptions, connect } from '../connect';
import { describeArrival, describeAttempt, describeNext, describeState, shortResult } from './delivery-words';
import { followToEnd } from './follow-to-end';
import { type ListOptions, printList } from '../terminal/listing';
import { print, printBlock, printFields, shortTime, show } from '../terminal/output';

type Query = Input<'get', '/v1/deliveries'>;

export interface Filters extends ApiOptions {
  endpoint?: string;
  tenant?: string;
  event?: string;
  type?: string;
  tag?: string;
  status?: Query['status'];
}

/** The filters on what never changes in a delivery. */
export function fixedFilters({ endpoint, tenant, event, type, tag }: Filters): Query {
  return { endpoint_id: endpoint, tenant_id: tenant, event_id: event, event_type: type, tag };
}

export type LogFilters = Filters & Pick<Query, 'since' | 'until'> & { errorClass?: Query['error_class'] };

export function logQuery(options: LogFilters): Query {
  const { status, errorClass, since, until } = options;
  return { ...fixedFilters(options), status, error_class: errorClass, since, until };
}

export async function list(options: LogFilters & ListOptions) {
  const query = logQuery(options);
  await printList(options, 'deliveries', (limit) => connect(options).deliveries.list({ ...query, limit }), {
    DELIVERY: (delivery) => delivery.id,
    CREATED: (delivery) => shortTime(delivery.created_at),
    TYPE: (delivery) => delivery.event_type,
    ...(!options.endpoint && { ENDPOINT: (delivery: Delivery) => delivery.endpoint_id }),
    STATUS: (delivery) => delivery.status,
    TRIES: (delivery) => delivery.attempt_count,
    LAST: shortResult,
    NEXT: describeNext,
  });
}

function printHeaders(title: string, headers: object | null): void {
  if (!headers) return;
  print(`  ${title}`, 'dim');
  for (const [name, value] of Object.entries(headers)) print(`    ${name}: ${value}`);
}

function printAttempt(attempt: Attempt, verbose: boolean): void {
  const line = `${attempt.probe ? 'Probe' : `Attempt ${attempt.number}`}  ${shortTime(attempt.started_at)}  ${describeAttempt(attempt)}`;
  print(line, attempt.error_class ? 'red' : 'green');
  if (verbose) {
    printHeaders(
      `Sent${attempt.method === 'POST' ? '' : ` by ${attempt.method}`} to ${attempt.url}`,
      attempt.request_headers,
    );
    if (attempt.request_body !== undefined) {
      print('  Body up to this attempt, after which the script changed it', 'dim');
      printBlock(attempt.request_body);
    }
    printHeaders(`Answer from ${attempt.remote_ip}`, attempt.response_headers);
  }
  if (!attempt.response_body || !(verbose || attempt.error_class)) return;
  if (verbose) print("  Answer's body", 'dim');
  printBlock(attempt.response_body);
}

function printDetail(delivery: DeliveryDetail, verbose: boolean): void {
  printFields({
    Delivery: delivery.id,
    Status: describeState(delivery),
    Arrived: describeArrival(delivery),
    Advice: delivery.verdict.cause?.advice ?? null,
    Next: delivery.verdict.next.detail,
    Event: `${delivery.event_id} (${delivery.event_type})`,
    Endpoint: delivery.endpoint_id,
    Tenant: delivery.tenant_id,
    Created: shortTime(delivery.created_at),
    'Replay of': delivery.replay_of,
    Workflow: delivery.workflow_id,
  });
  if (delivery.attempts.length > 0) print();
  for (const attempt of delivery.attempts) printAttempt(attempt, verbose);
  const [next] = delivery.upcoming;
  const { attempts_left, gives_up_at } = delivery.verdict.next;
  if (next) print(`Attempt ${next.number}  ${shortTime(next.at)}  to come`, 'dim');
  if (next && gives_up_at && attempts_left! > 1) {
    print(`Attempt ${next.number + attempts_left! - 1}  ${shortTime(gives_up_at)}  the last, if all fail`, 'dim');
  }
  if (verbose && delivery.request_body) {
    print();
    print('Body');
    printBlock(delivery.request_body);
  }
}

export async function showOne(id: string, options: ApiOptions & { verbose?: boolean }) {
  const delivery = await connect(options).deliveries.get(id);
  show(options, delivery, () => printDetail(delivery, options.verbose ?? false));
}

export async function retry(id: string, options: ApiOptions) {
  show(options, await connect(options).deliveries.retry(id), () => print(`${id} is being retried.`));
}

export async function cancel(id: string, options: ApiOptions) {
  show(options, await connect(options).deliveries.cancel(id), () => print(`${id} is cancelled.`));
}

export async function replay(id: string, eventId: string | undefined, options: ApiOptions & { wait?: boolean }) {
  if (!eventId && id.startsWith('ep_')) throw new CommandError("Give an event's id after the endpoint's.", EXIT.usage);
  const hookline = connect(options);
  const { endpoint_id, event_id } = eventId
    ? { endpoint_id: id, event_id: eventId }
    : await hookline.deliveries.get(id);
  const delivery = await hookline.endpoints.replay(endpoint_id, event_id);
  show(options, delivery, () => print(`Replaying ${event_id} as ${delivery.id}.`));
  if (options.wait) await followToEnd(hookline, delivery.id, options);
}
