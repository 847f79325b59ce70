import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { bodyOf, api, byId } from '../api/client';
import type { Endpoint, Recovery } from '../api/resources';
import { TestAnswer } from '../endpoints/test-send';
import { Dialog, DialogButton, DoneButton } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { counted } from '../words/quantities';
import { RecoverForm } from './recover-form';
import { WatchedRecovery } from './recovery-progress';

/** Counts what an endpoint missed, resumes it if need be, replays all that, and shows what arrives. */
export function RecoverDialog({ endpoint, onClose }: { endpoint: Endpoint; onClose: () => void }) {
  const [resuming] = useState(endpoint.status !== 'active');
  const [started, setStarted] = useState<Recovery | null>();
  const { pending } = endpoint.backlog;
  return (
    <Dialog title={resuming ? 'Resume and catch up' : 'Recover missed events'} onClose={onClose}>
      {started === undefined ? (
        <RecoverForm endpoint={endpoint} onStarted={setStarted}>
          {resuming && <ReceiverCheck endpointId={endpoint.id} />}
        </RecoverForm>
      ) : (
        <>
          {resuming && <Notice tone="success" title="The endpoint was resumed" />}
          {started && <WatchedRecovery id={started.id} />}
          <p className="muted">
            {pending > 0
              ? `This endpoint has ${counted(pending, 'pending delivery', 'pending deliveries')} in all. Closing this stops nothing.`
              : 'No delivery to this endpoint is pending.'}
          </p>
          <DoneButton />
        </>
      )}
    </Dialog>
  );
}

/** Opens the dialog for all the endpoints of a tenant or, without one, for all that the caller may see. */
export function RecoverManyButton({ tenantId, title }: { tenantId?: string; title: string }) {
  return (
    <DialogButton label="Recover" title={title}>
      <RecoverMany tenantId={tenantId} />
    </DialogButton>
  );
}

function RecoverMany({ tenantId }: { tenantId?: string }) {
  const [started, setStarted] = useState<Recovery | null>(null);
  if (!started) return <RecoverForm tenantId={tenantId} onStarted={setStarted} />;
  return (
    <>
      <WatchedRecovery id={started.id} />
      <DoneButton />
    </>
  );
}

function ReceiverCheck({ endpointId }: { endpointId: string }) {
  const test = useMutation({
    mutationFn: () => bodyOf(api.POST('/v1/webhook-endpoints/{id}/test', { ...byId(endpointId), body: {} })),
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
