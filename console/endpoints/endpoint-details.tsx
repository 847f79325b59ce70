import { stringifyJson } from '../../client/raw-json';
import type { Endpoint } from '../api/resources';
import { EndpointPolicyLink } from '../policies/endpoint-policy-page';
import { PolicyLink } from '../policies/policy-field';
import { useCaller } from '../session/caller';
import { TenantLink } from '../tenants/tenant-choice';
import { Chips } from '../ui/badge';
import { Copyable } from '../ui/copy';
import { Card, Facts } from '../ui/page';
import { Time } from '../ui/time';
import { WorkflowLink } from '../ui/workflow-link';
import { isPolling } from '../words/polling';
import { counted, formatCount, spellPeriod } from '../words/quantities';
import { destinationFacts } from './destination-facts';

export function EndpointDetails({ endpoint }: { endpoint: Endpoint }) {
  const { isStaff, temporal_ui_url } = useCaller();
  const { event_types, filter, rate_limit, oauth2, tls, metadata, backlog } = endpoint;
  const headerNames = Object.keys(endpoint.headers);
  return (
    <Card title="Details">
      <Facts
        facts={{
          Id: <Copyable text={endpoint.id} />,
          Uid: endpoint.uid && <Copyable text={endpoint.uid} />,
          ...destinationFacts(endpoint),
          Tenant: isStaff && <TenantLink id={endpoint.tenant_id} />,
          Policy: isStaff && <PolicyLink name={endpoint.policy} />,
          Retries: <EndpointPolicyLink endpoint={endpoint} />,
          Receives: event_types ? <Chips values={event_types} /> : 'All events',
          'With a tag of': endpoint.tags && <Chips values={endpoint.tags} />,
          Filter: filter && <code>{stringifyJson(filter)}</code>,
          Transformation:
            endpoint.transform && (endpoint.transform_enabled ? 'A script reshapes each event' : 'Switched off'),
          'Personal data': endpoint.pii_enabled ? 'Allowed' : 'Not sent',
          [isPolling(endpoint) ? 'Unacknowledged' : 'Calls open']:
            `${formatCount(backlog.in_flight)} of at most ${formatCount(endpoint.max_in_flight)}`,
          'Rate limit':
            rate_limit &&
            `${counted(rate_limit.count, isPolling(endpoint) ? 'message' : 'call')} per ${spellPeriod(rate_limit.per)}`,
          Order: endpoint.ordered && 'Kept within each ordering key',
          Headers: headerNames.length > 0 && <Chips values={headerNames} />,
          OAuth2: oauth2 && `${oauth2.client_id} at ${oauth2.token_url}`,
          TLS: tls && [tls.ca && 'Private CA', tls.cert && 'Client certificate'].filter(Boolean).join(', '),
          'Owner key': endpoint.owner_key_id && <code>{endpoint.owner_key_id}</code>,
          Metadata: Object.keys(metadata ?? {}).length > 0 && <code>{stringifyJson(metadata)}</code>,
          Created: <Time at={endpoint.created_at} />,
          Workflow: temporal_ui_url && <WorkflowLink id={endpoint.workflow_id} />,
        }}
      />
    </Card>
  );
}
