import { Link } from 'wouter';
import { stringifyJson } from '../../client/raw-json';
import { api, AS_TEXT, exactBodyOf } from '../api/client';
import type { AuditEntry, Page, QueryOf } from '../api/resources';
import { useList } from '../api/use-list';
import { EndpointLink } from '../endpoints/endpoint-name';
import { LiveList } from '../lists/live-list';
import { useCaller } from '../session/caller';
import { eventPath, tenantPath } from '../shell/paths';
import { RevokeLinkButton } from '../tenants/portal-links';
import { TenantLink } from '../tenants/tenant-choice';
import { Facts } from '../ui/page';
import { Empty } from '../ui/states';
import { Time } from '../ui/time';
import { actionWords, actorWords, changesOf } from './audit-words';

export function AuditList({ query, withinTarget }: { query: QueryOf<'/v1/audit'>; withinTarget?: boolean }) {
  const list = useList(['audit', query], (cursor) =>
    exactBodyOf<Page<AuditEntry>>(api.GET('/v1/audit', { params: { query: { ...query, cursor } }, ...AS_TEXT })),
  );
  return (
    <LiveList list={list}>
      {(entries) =>
        entries.length === 0 ? (
          <Empty title="No changes are on record" />
        ) : (
          <ul className="entries">
            {entries.map((entry) => (
              <Entry key={entry.id} entry={entry} withinTarget={withinTarget} />
            ))}
          </ul>
        )
      }
    </LiveList>
  );
}

function Entry({ entry, withinTarget }: { entry: AuditEntry; withinTarget?: boolean }) {
  const { isAdmin, isStaff } = useCaller();
  return (
    <li>
      <div className="entry-text">
        <div className="entry-title wrapping">
          <strong>{actionWords(entry.action)}</strong>
          {!withinTarget && <Target entry={entry} />}
        </div>
        <Changes entry={entry} />
        <p className="entry-notes">
          <span title={entry.actor.id ?? undefined}>By {actorWords(entry.actor)}</span>
          <Time at={entry.at} />
          {isStaff && !withinTarget && entry.tenant_id && <TenantLink id={entry.tenant_id} />}
        </p>
      </div>
      {isAdmin && isUnexpiredLink(entry) && <RevokeLinkButton id={entry.target_id} />}
    </li>
  );
}

const isUnexpiredLink = (entry: AuditEntry) =>
  entry.action === 'portal_link.created' && Date.parse(String(entry.new?.expires_at)) > Date.now();

function Target({ entry: { action, target_id: id, tenant_id } }: { entry: AuditEntry }) {
  const { isStaff } = useCaller();
  const thing = action.split('.')[0];
  if (thing === 'endpoint') return <EndpointLink id={id} />;
  const path =
    (thing === 'delivery' && `/deliveries/${id}`) ||
    (thing === 'recovery' && `/recoveries/${id}`) ||
    (thing === 'event' && eventPath(id, tenant_id ?? undefined)) ||
    (thing === 'tenant' && isStaff && action !== 'tenant.deleted' && tenantPath(id));
  const text = <code>{id}</code>;
  return path ? <Link href={path}>{text}</Link> : text;
}

const shown = (value: unknown) =>
  value == null || value === '' ? 'not set' : typeof value === 'string' ? value : stringifyJson(value);

/** An edit shows each field before and after. The fields of something made or removed are folded away. */
function Changes({ entry }: { entry: AuditEntry }) {
  const changes = changesOf(entry, useCaller().isStaff);
  if (changes.length === 0) return null;
  if (!entry.old || !entry.new) {
    const facts = changes.map(({ field, before, after }) => [field, <code key={field}>{shown(after ?? before)}</code>]);
    return (
      <details>
        <summary className="muted">Values</summary>
        <Facts facts={Object.fromEntries(facts)} />
      </details>
    );
  }
  return changes.map(({ field, before, after }) => (
    <p key={field}>
      <span className="muted">{field}:</span>{' '}
      {shown(before) === shown(after) ? (
        'changed (its value is not shown)'
      ) : (
        <>
          <code>{shown(before)}</code> → <code>{shown(after)}</code>
        </>
      )}
    </p>
  ));
}
