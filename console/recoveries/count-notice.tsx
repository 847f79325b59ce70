import type { components } from '../../client/api-types';
import { Notice } from '../ui/notice';
import { Time } from '../ui/time';
import { counted } from '../words/quantities';
import type { RecoveryRequest } from './recovery-choice';

export type RecoveryCount = components['schemas']['RecoveryCount'];

const MEANINGS = {
  missed: 'An event is replayed, once, if all its deliveries to an endpoint ended undelivered.',
  all: 'Each is replayed once, even if it has arrived before.',
  never_sent: 'An event is sent if it matches an endpoint now, and has had no delivery to it.',
};

export const verbFor = (request: RecoveryRequest | null) => (request?.select === 'never_sent' ? 'send' : 'replay');

/** What a recovery would do. `isHeld` says that its one endpoint is not active. */
export function CountNotice(props: { count: RecoveryCount; request: RecoveryRequest; isHeld: boolean }) {
  const { total, queued, oldest_at, endpoints, ordered_endpoints, resumed_endpoints, skipped_endpoints } = props.count;
  const { select, endpoint_id } = props.request;
  const events = total > 0 ? counted(total, 'event') : 'No event';
  const where = total > 0 && !endpoint_id ? `, to ${counted(endpoints, 'endpoint')}` : '';
  return (
    <Notice tone="info" title={`${events} to ${verbFor(props.request)}${where}`}>
      <p>
        {MEANINGS[select ?? 'missed']}{' '}
        {oldest_at && (
          <>
            The oldest that needs sending is from <Time at={oldest_at} />.
          </>
        )}
      </p>
      {queued > 0 && (
        <p>
          {props.isHeld
            ? `Resuming also releases ${counted(queued, 'held delivery', 'held deliveries')}.`
            : `${counted(queued, 'delivery is', 'deliveries are')} on the way already, with no need of a recovery.`}
        </p>
      )}
      {ordered_endpoints > 0 && (
        <p>
          {endpoint_id ? 'This endpoint is' : counted(ordered_endpoints, 'endpoint is', 'endpoints are')} ordered, but
          what a recovery sends can arrive out of order, and after newer events.
        </p>
      )}
      {resumed_endpoints > 0 && <p>{counted(resumed_endpoints, 'endpoint')} will be resumed.</p>}
      {skipped_endpoints > 0 && (
        <p>{counted(skipped_endpoints, 'endpoint')} will be skipped for being paused or disabled.</p>
      )}
    </Notice>
  );
}
