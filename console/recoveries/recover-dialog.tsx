import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { answerOf, api, byId } from '../api/client';
import type { Endpoint } from '../api/resources';
import { TestAnswer } from '../endpoints/test-send';
import { Dialog, DoneButton } from '../ui/dialog';
import { Checkbox } from '../ui/fields';
import { Form } from '../ui/form';
import { Notice } from '../ui/notice';
import { Loaded } from '../ui/states';
import { counted } from '../words/quantities';
import { PeriodFields, usePeriod } from './period';
import { WatchedRecovery } from './recovery-progress';

const RECOVERIES = '/v1/webhook-endpoints/{id}/recoveries';

/** Counts what an endpoint missed, resumes it if need be, replays all that, and shows the progress. */
export function RecoverDialog({ endpoint, onClose }: { endpoint: Endpoint; onClose: () => void }) {
  const [resuming] = useState(endpoint.status !== 'active');
  const [recoveryId, setRecoveryId] = useState<string>();
  return (
    <Dialog title={resuming ? 'Resume and catch up' : 'Recover missed events'} onClose={onClose}>
      {recoveryId ? (
        <>
          {resuming && <Notice tone="success" title="The endpoint was resumed" />}
          <WatchedRecovery id={recoveryId} />
          <p className="muted">
            {endpoint.backlog.pending > 0
              ? `${counted(endpoint.backlog.pending, 'delivery', 'deliveries')} still pending. They go on if you close this.`
              : 'No delivery is pending.'}
          </p>
          <DoneButton />
        </>
      ) : (
        <RecoverForm endpoint={endpoint} resuming={resuming} onStarted={setRecoveryId} />
      )}
    </Dialog>
  );
}

function RecoverForm(props: { endpoint: Endpoint; resuming: boolean; onStarted: (recoveryId: string) => void }) {
  const { endpoint, resuming } = props;
  const period = usePeriod(endpoint);
  const [includePending, setIncludePending] = useState(true);

  const count = useQuery({
    queryKey: ['recovery-count', endpoint.id, period.bounds],
    queryFn: async () => {
      const body = { ...period.bounds!, include_pending: true, dry_run: true };
      return (await answerOf(api.POST(RECOVERIES, { ...byId(endpoint.id), body }))) as {
        total: number;
        pending: number;
      };
    },
    enabled: period.bounds !== null,
    gcTime: 0,
  });
  const { total = 0, pending = 0 } = count.data ?? {};
  const hasWork = total > 0 || (includePending && pending > 0);

  async function submit() {
    if (endpoint.status !== 'active') await answerOf(api.POST('/v1/webhook-endpoints/{id}/resume', byId(endpoint.id)));
    const body = { ...period.bounds!, include_pending: includePending };
    const started = await answerOf(api.POST(RECOVERIES, { ...byId(endpoint.id), body }));
    if ('id' in started) props.onStarted(started.id);
  }

  const work = total > 0 ? `replay ${counted(total, 'event')}` : 'catch up';
  return (
    <Form
      action={resuming ? `Resume and ${work}` : work[0]!.toUpperCase() + work.slice(1)}
      disabled={!count.data || !(hasWork || resuming)}
      submit={submit}
    >
      {resuming && <ReceiverCheck endpointId={endpoint.id} />}
      <PeriodFields period={period} />
      <div role="status">
        {period.bounds && (
          <Loaded query={count}>
            {() => (
              <Notice tone="info" title={total > 0 ? `${counted(total, 'event')} to replay` : 'No event to replay'}>
                <p>An event is replayed, once, if all its deliveries to this endpoint ended undelivered.</p>
              </Notice>
            )}
          </Loaded>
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

function ReceiverCheck({ endpointId }: { endpointId: string }) {
  const test = useMutation({
    mutationFn: () => answerOf(api.POST('/v1/webhook-endpoints/{id}/test', { ...byId(endpointId), body: {} })),
  });
  return (
    <div className="stack tight">
      <div className="spread">
        <p>First, see whether the receiver works.</p>
        <button
          type="button"
          className="button"
          aria-disabled={test.isPending}
          onClick={() => test.isPending || test.mutate()}
        >
          Send a test
        </button>
      </div>
      {test.error && <Notice tone="danger" title={test.error.message} />}
      <TestAnswer attempt={test.data} />
    </div>
  );
}
