import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { bodyOf, api, byName } from '../api/client';
import { endpointQuery, SETTLED_MS } from '../api/queries';
import type { Endpoint } from '../api/resources';
import { endpointName } from '../endpoints/endpoint-name';
import { Card, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { isPolling } from '../words/polling';
import { PolicyRules, PollingRules } from './policy-rules';
import { Schedule, scheduleSummary } from './schedule';

const usePolicy = ({ policy: name }: Endpoint) =>
  useQuery({
    queryKey: ['policy', name],
    queryFn: () => bodyOf(api.GET('/v1/policies/{name}', byName(name))),
    staleTime: SETTLED_MS,
  });

/** The rules of one endpoint, as its owner needs them: with no policy's name, and nothing of any other. */
export function EndpointPolicyPage({ id }: { id: string }) {
  return <Loaded query={useQuery(endpointQuery(id))}>{(endpoint) => <EndpointPolicy endpoint={endpoint} />}</Loaded>;
}

function EndpointPolicy({ endpoint }: { endpoint: Endpoint }) {
  return (
    <Page title="Retries and rules" parent={{ label: endpointName(endpoint), href: `/endpoints/${endpoint.id}` }}>
      <Loaded query={usePolicy(endpoint)}>
        {(policy) => (
          <div className="halves">
            <Card title={isPolling(endpoint) ? 'When a message is not acknowledged' : 'When a delivery fails'}>
              <Schedule policy={policy} />
            </Card>
            <Card title="Rules">
              {isPolling(endpoint) ? (
                <PollingRules policy={policy} />
              ) : (
                <PolicyRules policy={policy} isHttp={!endpoint.destination} />
              )}
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

export function EndpointPolicyLink({ endpoint }: { endpoint: Endpoint }) {
  const policy = usePolicy(endpoint).data;
  return <Link href={`/endpoints/${endpoint.id}/policy`}>{policy ? `Up to ${scheduleSummary(policy)}` : 'Rules'}</Link>;
}
