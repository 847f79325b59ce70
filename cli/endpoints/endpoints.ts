import { type Endpoint, stringifyJson } from '../../client';
import { CommandError, EXIT } from '../terminal/command-error';
import { type ApiOptions, connect } from '../connect';
import { describeAttempt } from '../deliveries/delivery-words';
import { type ListOptions, printList } from '../terminal/listing';
import { counted, print, printBlock, printFields, remark, shortTime, show } from '../terminal/output';
import { readDestination } from './destination-option';

interface Fields extends ApiOptions {
  destination?: string;
  eventTypes?: string[];
  tag?: string[];
  anyTag?: boolean;
  policy?: string;
  description?: string;
  header?: Record<string, string>;
  maxInFlight?: number;
}

async function bodyOf({ destination, eventTypes, tag, anyTag, policy, description, header, maxInFlight }: Fields) {
  return {
    destination: await readDestination(destination),
    event_types: eventTypes,
    tags: anyTag ? null : tag,
    policy,
    description,
    headers: header,
    max_in_flight: maxInFlight,
  };
}

function statusOf({ status, disabled_reason, circuit, throttled_until }: Endpoint): string {
  if (status === 'disabled') return `disabled (${disabled_reason})`;
  if (circuit.state === 'open') return `${status} (circuit open)`;
  return throttled_until ? `${status} (throttled)` : status;
}

/** Only the response that creates an endpoint has its secret and its token. */
function printEndpoint(endpoint: Endpoint & { secret?: string; poll_token?: string }): void {
  const { consecutive_failures, health, backlog, rate_limit, circuit, throttled_until } = endpoint;
  const streak = `${counted(consecutive_failures, 'attempt')} in a row, since ${shortTime(health.failing_since)}`;
  printFields({
    Endpoint: endpoint.id,
    Uid: endpoint.uid,
    URL: endpoint.url,
    Destination: endpoint.destination && `${endpoint.address} (${endpoint.destination.type})`,
    Description: endpoint.description,
    Tenant: endpoint.tenant_id,
    Status: statusOf(endpoint),
    Failing: consecutive_failures > 0 ? streak : null,
    Circuit: circuit.state === 'open' ? `open since ${shortTime(circuit.since)}. ${circuit.cause}` : null,
    'Next probe': shortTime(circuit.next_probe_at),
    'Held until': throttled_until && `${shortTime(throttled_until)}, after a 429`,
    Pending: backlog.pending || null,
    Policy: endpoint.policy,
    'Event types': endpoint.event_types?.join(', ') ?? 'all',
    Tags: endpoint.tags?.join(', '),
    Filter: endpoint.filter && stringifyJson(endpoint.filter),
    Script: endpoint.transform && (endpoint.transform_enabled ? 'runs on each event' : 'switched off'),
    Headers: Object.keys(endpoint.headers ?? {}).join(', '),
    'Max in flight': endpoint.max_in_flight,
    'Rate limit': rate_limit && `${rate_limit.count} in ${rate_limit.per}`,
    Ordered: endpoint.ordered ? 'yes' : null,
    'Public key': endpoint.public_key,
    Secret: endpoint.secret,
    'Poll token': endpoint.poll_token,
  });
}

export async function list(options: ApiOptions & ListOptions & { tenant?: string; status?: Endpoint['status'] }) {
  const { tenant, status } = options;
  const pages = (limit: number) => connect(options).endpoints.list({ tenant_id: tenant, status, limit });
  await printList(options, 'endpoints', pages, {
    ENDPOINT: (endpoint) => endpoint.id,
    TENANT: (endpoint) => endpoint.tenant_id,
    STATUS: statusOf,
    POLICY: (endpoint) => endpoint.policy,
    FAILURES: (endpoint) => endpoint.consecutive_failures,
    PENDING: (endpoint) => endpoint.backlog.pending,
    URL: (endpoint) => endpoint.address,
  });
}

export async function create(url: string | undefined, options: Fields & { tenant?: string; secret?: string }) {
  if ((url === undefined) === (options.destination === undefined)) {
    throw new CommandError('Give either a URL or --destination.', EXIT.usage);
  }
  const fields = { url, tenant_id: options.tenant, secret: options.secret, ...(await bodyOf(options)) };
  const endpoint = await connect(options).endpoints.create(fields);
  show(options, endpoint, () => printEndpoint(endpoint));
}

export async function showOne(id: string, options: ApiOptions) {
  const endpoint = await connect(options).endpoints.get(id);
  show(options, endpoint, () => printEndpoint(endpoint));
}

export async function update(id: string, options: Fields & { url?: string }) {
  const changes = { url: options.url, ...(await bodyOf(options)) };
  if (Object.values(changes).every((value) => value === undefined)) {
    throw new CommandError('Say what to change, such as with --url.', EXIT.usage);
  }
  const endpoint = await connect(options).endpoints.update(id, changes);
  show(options, endpoint, () => printEndpoint(endpoint));
}

export async function test(id: string, options: ApiOptions & { type?: string }) {
  const attempt = await connect(options).endpoints.test(id, { type: options.type });
  show(options, attempt, () => {
    print(describeAttempt(attempt), attempt.error_class ? 'red' : 'green');
    if (attempt.response_body) printBlock(attempt.response_body);
  });
  if (attempt.error_class) process.exitCode = EXIT.failed;
}

export async function secret(id: string, options: ApiOptions & { rotate?: boolean; overlap?: string }) {
  const { rotate, overlap } = options;
  if (overlap !== undefined && !rotate) throw new CommandError('--overlap goes with --rotate.', EXIT.usage);
  const { endpoints } = connect(options);
  const answer = await (rotate ? endpoints.rotateSecret(id, { overlap }) : endpoints.secret(id));
  show(options, answer, () => print(answer.secret));
}

export async function pause(id: string, options: ApiOptions) {
  const endpoint = await connect(options).endpoints.pause(id);
  show(options, endpoint, () => print(`${id} is ${statusOf(endpoint)}.`));
}

export async function resume(id: string, options: ApiOptions) {
  const endpoint = await connect(options).endpoints.resume(id);
  show(options, endpoint, () => {
    print(`${id} is ${statusOf(endpoint)}.`);
    remark(`To count what it missed: hookline recover ${id} --dry-run`);
  });
}

export async function remove(id: string, options: ApiOptions) {
  await connect(options).endpoints.delete(id);
  show(options, { id, deleted: true }, () => print(`${id} is deleted.`));
}
