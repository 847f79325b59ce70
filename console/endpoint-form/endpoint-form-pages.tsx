import { useQuery } from '@tanstack/react-query';
import { Link, useLocation } from 'wouter';
import { bodyOf, api, byId } from '../api/client';
import { endpointQuery } from '../api/queries';
import type { Endpoint } from '../api/resources';
import { endpointName } from '../endpoints/endpoint-name';
import { showPollToken } from '../endpoints/polling';
import { ConfirmButton } from '../forms/confirm-button';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import { useFilters } from '../lists/use-filters';
import { useCaller } from '../session/caller';
import { Card, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { editedSettings, newEndpoint } from './endpoint-body';
import { EndpointFields } from './endpoint-fields';

export function NewEndpointPage() {
  const [, navigate] = useLocation();
  const { tenant_id } = useFilters('tenant_id').values;
  async function submit(values: FormValues) {
    const { id, poll_token } = await bodyOf(
      api.POST('/v1/webhook-endpoints', { body: newEndpoint(values), headers: values.once }),
    );
    if (poll_token) showPollToken(id, poll_token);
    navigate(`/endpoints/${id}`, { replace: true });
  }
  return (
    <Page title="Add an endpoint" parent={{ label: 'Endpoints', href: '/endpoints' }}>
      <div className="narrow">
        <Form
          action="Add endpoint"
          submit={submit}
          doneMessage="Endpoint added"
          otherAction={<Cancel href="/endpoints" />}
        >
          <EndpointFields tenantId={tenant_id} />
        </Form>
      </div>
    </Page>
  );
}

export function EditEndpointPage({ id }: { id: string }) {
  const [, navigate] = useLocation();
  const path = `/endpoints/${id}`;
  // Read afresh and then left alone, so that no field changes under the user's hands.
  const query = useQuery({ ...endpointQuery(id), queryKey: ['endpoint-to-edit', id], staleTime: 'static', gcTime: 0 });

  async function save(values: FormValues, before: Endpoint) {
    await bodyOf(api.PATCH('/v1/webhook-endpoints/{id}', { ...byId(id), body: editedSettings(values, before) }));
    navigate(path);
  }
  return (
    <Loaded query={query}>
      {(endpoint) => (
        <Page title="Edit endpoint" parent={{ label: endpointName(endpoint), href: path }}>
          <div className="narrow stack">
            <Form
              action="Save"
              submit={(values) => save(values, endpoint)}
              doneMessage="Saved"
              otherAction={<Cancel href={path} />}
            >
              <EndpointFields endpoint={endpoint} />
            </Form>
            <Stopping endpoint={endpoint} />
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function Cancel({ href }: { href: string }) {
  return (
    <Link href={href} className="button">
      Cancel
    </Link>
  );
}

function Stopping({ endpoint: { id, status } }: { endpoint: Endpoint }) {
  const { isAdmin } = useCaller();
  const [, navigate] = useLocation();
  return (
    <Card title="Stop sending to this endpoint">
      <div className="actions">
        {status !== 'disabled' && (
          <ConfirmButton
            label="Disable"
            question="Disable this endpoint?"
            action="Disable endpoint"
            run={() =>
              bodyOf(api.POST('/v1/webhook-endpoints/{id}/disable', byId(id))).then(() => navigate(`/endpoints/${id}`))
            }
            doneMessage="Endpoint disabled"
          >
            Nothing is sent to it until it is resumed, and an alert is raised.
            {isAdmin && ' Only an admin can resume it.'}
          </ConfirmButton>
        )}
        <ConfirmButton
          label="Delete"
          question="Delete this endpoint?"
          action="Delete endpoint"
          run={() => bodyOf(api.DELETE('/v1/webhook-endpoints/{id}', byId(id))).then(() => navigate('/endpoints'))}
          doneMessage="Endpoint deleted"
        >
          Its pending deliveries fail, and nothing can be replayed to it. This cannot be undone.
        </ConfirmButton>
      </div>
    </Card>
  );
}
