import { Link } from 'wouter';
import { PublishButton } from '../events/publish-button';
import { pathWith } from '../lists/use-filters';
import { pathInApp } from '../session/base-path';
import { useCaller } from '../session/caller';
import { Code } from '../ui/code';
import { Card } from '../ui/page';
import { shellQuoted } from '../words/curl';

/** What to do next, shown until there is a delivery. */
export function FirstSteps({ hasEndpoint, tenantId }: { hasEndpoint: boolean; tenantId?: string }) {
  const { isAdmin, mayWrite } = useCaller();
  if (!mayWrite) return null;
  return (
    <Card title={isAdmin ? 'Send your first webhook' : 'Receive your first webhook'}>
      <ol className="steps">
        <li className={hasEndpoint ? 'done' : undefined}>
          <strong>Add an endpoint</strong>
          <p className="muted">{hasEndpoint ? 'Done.' : 'It is the URL that events are sent to.'}</p>
          {!hasEndpoint && (
            <Link href={pathWith('/endpoints/new', { tenant_id: tenantId })} className="button primary">
              Add endpoint
            </Link>
          )}
        </li>
        {isAdmin ? (
          <li>
            <strong>Publish an event</strong>
            <p className="muted">From a terminal, with an admin or publisher key in $KEY, or from here.</p>
            <Code label="Command" text={publishCommand(tenantId)} />
            <PublishButton tenantId={tenantId} />
          </li>
        ) : (
          <li>
            <strong>Send it a test</strong>
            <p className="muted">
              The endpoint’s page has the signing secret, and shows your server’s response to a test.
            </p>
          </li>
        )}
      </ol>
    </Card>
  );
}

const publishCommand = (tenant_id?: string) => `curl ${location.origin}${pathInApp('/v1/events')} \\
  -H "Authorization: Bearer $KEY" -H 'Content-Type: application/json' \\
  -d ${shellQuoted(JSON.stringify({ tenant_id, type: 'greeting.sent', data: { text: 'Hello' } }))}`;
