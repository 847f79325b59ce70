import type { Input, Row } from '../client/api-shapes';
import { type ApiOptions, connect } from './connect';
import { type ListOptions, printList } from './terminal/listing';
import { shortTime } from './terminal/output';

type Entry = Row<'/v1/audit'>;
type Filters = Pick<Input<'get', '/v1/audit'>, 'action' | 'since' | 'until'> & { tenant?: string; target?: string };

function describeActor({ type, id, name }: Entry['actor']): string {
  const kind = type.replace('_', ' ');
  return (name ?? id) ? `${name ?? id} (${kind})` : kind;
}

/** Only a change has both sides. `--json` gives the values of what was made or deleted too. */
function describeChange({ old, new: now }: Entry): string | null {
  if (!old || !now) return null;
  return Object.keys(now)
    .map((field) => `${field}: ${JSON.stringify(old[field])} -> ${JSON.stringify(now[field])}`)
    .join(', ');
}

export async function list(options: ApiOptions & ListOptions & Filters): Promise<void> {
  const { tenant, target, action, since, until } = options;
  const query = { tenant_id: tenant, target_id: target, action, since, until };
  await printList(options, 'entries', (limit) => connect(options).audit.list({ ...query, limit }), {
    AT: (entry) => shortTime(entry.at),
    ACTOR: (entry) => describeActor(entry.actor),
    ACTION: (entry) => entry.action,
    TARGET: (entry) => entry.target_id,
    TENANT: (entry) => entry.tenant_id,
    CHANGE: describeChange,
  });
}
