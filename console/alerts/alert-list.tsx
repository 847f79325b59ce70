import type { ReactNode } from 'react';
import { bodyOf, api, byId } from '../api/client';
import type { Alert, QueryOf } from '../api/resources';
import { useList } from '../api/use-list';
import { EndpointLink } from '../endpoints/endpoint-name';
import { ActionButton } from '../forms/action-button';
import { LiveList } from '../lists/live-list';
import { useCaller } from '../session/caller';
import { TenantLink } from '../tenants/tenant-choice';
import { Badge, type Tone } from '../ui/badge';
import { RelativeTime } from '../ui/time';

const KINDS: Record<Alert['kind'], { label: string; tone: Tone }> = {
  delivery_exhausted: { label: 'Out of retries', tone: 'warning' },
  endpoint_disabled: { label: 'Endpoint disabled', tone: 'danger' },
  transform_failed: { label: 'Script failed', tone: 'danger' },
  owner_key_ended: { label: 'Owner key ended', tone: 'danger' },
};

export function AlertList({ query, empty }: { query: QueryOf<'/v1/alerts'>; empty: ReactNode }) {
  const list = useList(['alerts', query], (cursor) =>
    bodyOf(api.GET('/v1/alerts', { params: { query: { ...query, cursor } } })),
  );
  return (
    <LiveList list={list}>
      {(alerts) =>
        alerts.length === 0 ? (
          empty
        ) : (
          <ul className="entries">
            {alerts.map((alert) => (
              <AlertEntry key={alert.id} alert={alert} />
            ))}
          </ul>
        )
      }
    </LiveList>
  );
}

function AlertEntry({ alert }: { alert: Alert }) {
  const { isStaff, mayWrite } = useCaller();
  const { label, tone } = KINDS[alert.kind];
  return (
    <li>
      <div className="entry-text">
        <div className="entry-title">
          <EndpointLink id={alert.endpoint_id} strong />
          <Badge tone={alert.acknowledged_at ? 'neutral' : tone}>
            {label}
            {alert.count > 1 && ` × ${alert.count}`}
          </Badge>
        </div>
        <p>{alert.message}</p>
        <p className="entry-notes">
          <RelativeTime at={alert.updated_at} />
          {isStaff && <TenantLink id={alert.tenant_id} />}
          <span>{mailWords(alert.mail)}</span>
          {alert.acknowledged_at && (
            <span>
              Acknowledged <RelativeTime at={alert.acknowledged_at} />
            </span>
          )}
        </p>
      </div>
      {mayWrite && !alert.acknowledged_at && (
        <ActionButton
          look="small"
          run={() => bodyOf(api.POST('/v1/alerts/{id}/acknowledge', byId(alert.id)))}
          doneMessage="Alert acknowledged"
        >
          Acknowledge
        </ActionButton>
      )}
    </li>
  );
}

function mailWords(mail: Alert['mail']) {
  if (!mail) return 'No mail is sent for this kind of alert';
  const { status, detail } = mail;
  const words = { pending: 'Mail is being sent', sent: 'Mail sent', not_sent: 'No mail sent' }[status];
  return detail ? `${words}: ${detail}` : words;
}
