import { bodyOf, api, byId } from '../api/client';
import type { Endpoint } from '../api/resources';
import { ActionButton } from '../forms/action-button';
import { useCaller } from '../session/caller';
import { Notice } from '../ui/notice';
import { RelativeTime } from '../ui/time';
import { counted } from '../words/quantities';
import { troubleOf } from '../words/trouble';
import { FailingNotice } from './failing-notice';

/** What is wrong with the endpoint, if anything, and the way back. */
export function StatusNotice({ endpoint, recover }: { endpoint: Endpoint; recover: () => void }) {
  const { isAdmin, isStaff, mayWrite } = useCaller();
  const { status, backlog, locked } = endpoint;
  if (status === 'active') return <FailingNotice endpoint={endpoint} />;

  const mayResume = mayWrite && (isAdmin || !locked);
  const resume = (
    <>
      <ActionButton
        run={() => bodyOf(api.POST('/v1/webhook-endpoints/{id}/resume', byId(endpoint.id)))}
        doneMessage="Endpoint resumed"
      >
        Resume only
      </ActionButton>
      <button className="button primary" onClick={recover}>
        Resume and catch up
      </button>
    </>
  );
  return (
    <Notice
      tone={status === 'paused' ? 'neutral' : 'danger'}
      title={
        <>
          {status === 'paused' ? 'Paused' : 'Disabled'} <RelativeTime at={endpoint.status_changed_at} />
        </>
      }
      actions={mayResume && resume}
    >
      <p>
        {status === 'disabled' && `${troubleOf(endpoint)} `}
        Nothing is sent to it, but its events are kept
        {backlog.pending > 0 && ` (${counted(backlog.pending, 'delivery', 'deliveries')} pending)`}.{' '}
        {mayResume && 'When the receiver is ready, resume and catch up.'}
        {locked && !isStaff && 'Only the sender can resume it.'}
      </p>
    </Notice>
  );
}
