import { Link } from 'wouter';
import type { Endpoint } from '../api/resources';
import { EndpointBadge } from '../endpoints/endpoint-badge';
import { endpointName } from '../endpoints/endpoint-name';
import { useEndpoints } from '../endpoints/endpoint-table';
import { LiveList } from '../lists/live-list';
import { useCaller } from '../session/caller';
import { TenantLink } from '../tenants/tenant-choice';
import { Empty } from '../ui/states';
import { RelativeTime } from '../ui/time';
import { formatCount } from '../words/quantities';
import { troubleOf } from '../words/trouble';

/** The endpoints that are disabled or failing, each with what is wrong. */
export function AttentionList({ scope }: { scope: { tenant_id?: string } }) {
  const { isStaff } = useCaller();
  const list = useEndpoints({ ...scope, attention: true, limit: 5 });
  return (
    <LiveList list={list}>
      {(endpoints) =>
        endpoints.length === 0 ? (
          <Empty title="No endpoint is failing or disabled" />
        ) : (
          <ul className="entries">
            {endpoints.map((endpoint) => (
              <li key={endpoint.id}>
                <div className="entry-text">
                  <div className="entry-title">
                    <Link href={`/endpoints/${endpoint.id}`} className="row-link clip">
                      {endpointName(endpoint)}
                    </Link>
                    <EndpointBadge endpoint={endpoint} />
                  </div>
                  <p>{troubleOf(endpoint)}</p>
                  <p className="entry-notes">
                    <TroubleSince endpoint={endpoint} />
                    {isStaff && <TenantLink id={endpoint.tenant_id} />}
                    {endpoint.backlog.pending > 0 && <span>{formatCount(endpoint.backlog.pending)} pending</span>}
                  </p>
                </div>
              </li>
            ))}
          </ul>
        )
      }
    </LiveList>
  );
}

function TroubleSince({ endpoint: { status, status_changed_at, health } }: { endpoint: Endpoint }) {
  const [words, at] = status === 'disabled' ? ['Disabled', status_changed_at] : ['Began to fail', health.failing_since];
  return (
    at && (
      <span>
        {words} <RelativeTime at={at} />
      </span>
    )
  );
}
