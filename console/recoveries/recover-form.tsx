import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { bodyOf, api, byId } from '../api/client';
import type { Endpoint, Recovery } from '../api/resources';
import { Checkbox } from '../forms/fields';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import { Loaded } from '../ui/states';
import { counted } from '../words/quantities';
import { CountNotice, type RecoveryCount, verbFor } from './count-notice';
import { ChoiceFields, useRecoveryChoice } from './recovery-choice';

/** Counts, and then starts a recovery: for the endpoint, which it resumes if need be, or else for the tenant or everyone. */
export function RecoverForm(props: {
  endpoint?: Endpoint;
  tenantId?: string;
  /** Gets null when an endpoint was resumed, and there was nothing to recover. */
  onStarted: (recovery: Recovery | null) => void;
  children?: ReactNode;
}) {
  const { endpoint } = props;
  const choice = useRecoveryChoice();
  const [includePending, setIncludePending] = useState(true);
  const [resume, setResume] = useState(true);
  const scope = endpoint ? { endpoint_id: endpoint.id } : { tenant_id: props.tenantId, resume };
  const request = choice.request && { ...choice.request, ...scope };

  const count = useQuery({
    queryKey: ['recovery-count', request],
    queryFn: async () =>
      (await bodyOf(api.POST('/v1/recoveries', { body: { ...request!, dry_run: true } }))) as RecoveryCount,
    enabled: request !== null,
    gcTime: 0,
  });
  const { total = 0, pending = 0, resumed_endpoints = 0 } = count.data ?? {};
  const isHeld = !!endpoint && endpoint.status !== 'active';
  const hasWork = total > 0 || (includePending && pending > 0) || resumed_endpoints > 0;

  async function submit({ once }: FormValues) {
    if (isHeld) await bodyOf(api.POST('/v1/webhook-endpoints/{id}/resume', byId(endpoint.id)));
    const body = { ...request!, include_pending: includePending };
    props.onStarted(hasWork ? ((await bodyOf(api.POST('/v1/recoveries', { body, headers: once }))) as Recovery) : null);
  }

  const work = total > 0 ? `${verbFor(request)} ${counted(total, 'event')}` : 'catch up';
  return (
    <Form
      action={isHeld ? `Resume and ${work}` : work[0]!.toUpperCase() + work.slice(1)}
      disabled={!count.data || !(hasWork || isHeld)}
      submit={submit}
    >
      {props.children}
      <ChoiceFields choice={choice} />
      {!endpoint && (
        <Checkbox
          name="resume"
          label="Resume endpoints that were disabled automatically in this period"
          checked={resume}
          onChange={(event) => setResume(event.target.checked)}
        />
      )}
      <div role="status">
        {request && (
          <Loaded query={count}>{(data) => <CountNotice count={data} request={request} isHeld={isHeld} />}</Loaded>
        )}
      </div>
      {pending > 0 && (
        <Checkbox
          name="include_pending"
          label={`Also send ${counted(pending, 'pending delivery', 'pending deliveries')} now`}
          hint="Otherwise each goes out in its own time."
          checked={includePending}
          onChange={(event) => setIncludePending(event.target.checked)}
        />
      )}
    </Form>
  );
}
