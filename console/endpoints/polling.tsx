import { bodyOf, api, byId } from '../api/client';
import type { Endpoint } from '../api/resources';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import { showOnce } from '../forms/shown-once';
import { BASE_PATH } from '../session/base-path';
import { useCaller } from '../session/caller';
import { Code } from '../ui/code';
import { DialogButton } from '../ui/dialog';
import { Card, Facts } from '../ui/page';
import { shellQuoted } from '../words/curl';
import { formatCount } from '../words/quantities';

function pollCommand(endpointId: string, body: object): string {
  const url = `${location.origin}${BASE_PATH}/v1/webhook-endpoints/${endpointId}/poll`;
  const parts = [`curl ${shellQuoted(url)}`, '-H "Authorization: Bearer $POLL_TOKEN"', `-d '${JSON.stringify(body)}'`];
  return parts.join(' \\\n  ');
}

function PollHelp({ endpointId }: { endpointId: string }) {
  return (
    <>
      <p>Each message has a delivery_id, the signed body and its headers. This waits up to 30 seconds for some:</p>
      <Code label="Fetch" text={pollCommand(endpointId, { wait: '30s' })} />
      <p>
        List the ones that you have handled in the next poll. Any that are not acknowledged by their ack_by come again.
      </p>
      <Code label="Acknowledge, and fetch more" text={pollCommand(endpointId, { ack: ['dlv_…'], wait: '30s' })} />
    </>
  );
}

export function showPollToken(endpointId: string, token: string): void {
  showOnce({
    title: 'Copy the poll token now',
    label: 'Poll token',
    text: token,
    note: <p>It is not shown again. It can poll this endpoint, and do nothing else. Keep it as POLL_TOKEN.</p>,
    help: <PollHelp endpointId={endpointId} />,
  });
}

/** How a polling endpoint's consumers get its deliveries. */
export function Polling({ endpoint: { id, backlog } }: { endpoint: Endpoint }) {
  const { mayWrite } = useCaller();
  async function replaceToken(values: FormValues) {
    const request = api.POST('/v1/webhook-endpoints/{id}/poll-token/rotate', { ...byId(id), headers: values.once });
    showPollToken(id, (await bodyOf(request)).poll_token);
  }
  const action = (
    <DialogButton label="New token" title="Make a new poll token" look="small">
      <Form action="Make a new token" submit={replaceToken} doneMessage="Token made">
        <p>Any earlier token stops working at once. Deliveries wait until a consumer has the new one.</p>
      </Form>
    </DialogButton>
  );
  return (
    <Card title="Polling" actions={mayWrite && action}>
      <div className="stack">
        <p className="muted">Nothing is sent to this endpoint. Its deliveries wait for a consumer to fetch them.</p>
        <Facts facts={{ 'Waiting to be fetched': formatCount(backlog.queued) }} />
        <details className="help">
          <summary>How to poll</summary>
          <div className="stack tight">
            <PollHelp endpointId={id} />
          </div>
        </details>
      </div>
    </Card>
  );
}
