// What becomes of a delivery for which the endpoint's script gave no request. The receiver is charged with nothing.
import type { QueueWork } from '../../dispatch/queue-work';
import { type Delivery, ended, queued } from '../../domain/delivery/delivery';
import { describeFailure, type NoRequest, type ScriptFailure, SKIPPED_MESSAGE } from '../../domain/transform/transform';
import { raiseScriptFailed } from '../../store/queries/endpoints/alerts';

const NO_CALL = { response_status: null, duration_ms: null };

/** Lists show a delivery's error to callers from whom personal data is withheld. */
const WITHHELD = 'its error is left out, as it may quote personal data. Preview the script on the event to see it';

function fail(work: QueueWork, row: Delivery, failure: ScriptFailure): void {
  const error_message = describeFailure(row.contains_pii ? { ...failure, message: WITHHELD } : failure);
  work.move(row, { ...ended('failed', work.now), ...NO_CALL, error_class: 'transform', error_message });
  raiseScriptFailed(work.tx, work.viewOf(row).endpoint, failure.line, work.now);
}

/** The script cannot keep up, so its endpoint takes one delivery at a time until it makes calls again. */
function requeue(work: QueueWork, row: Delivery): void {
  work.move(row, queued(row));
  Object.assign(work.viewOf(row).queue, { slow_start: 1, speed: 'slow' });
}

export function endWithoutRequest(work: QueueWork, row: Delivery, noRequest: NoRequest): void {
  if (noRequest.kind === 'busy') return requeue(work, row);
  if (noRequest.kind === 'failed') return fail(work, row, noRequest);
  work.move(row, {
    ...ended('cancelled', work.now),
    ...NO_CALL,
    error_class: 'skipped',
    error_message: SKIPPED_MESSAGE,
  });
}
