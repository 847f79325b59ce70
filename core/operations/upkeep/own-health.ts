import { currentTrouble, downtimeMsSince } from '../../domain/downtime';
import { SECOND } from '../../domain/duration';
import { readDowntime } from '../../store/queries/upkeep/downtime';
import { readWorkflowBacklog } from '../../store/queries/upkeep/overview';
import type { Store } from '../../store/store';

/** A burst that Temporal works off within this time is not worth the operator's attention. */
const LONG_WAIT_MS = 10 * SECOND;
const LONG_WITHOUT_A_TURN_MS = SECOND;

const TEMPORAL_IS_THE_LIMIT =
  'Deliveries wait for Temporal to start their workflows, although their endpoints have room. ' +
  'Give the busiest endpoints a policy with first_attempt: direct; or, if Temporal has capacity to spare, raise ' +
  'HOOKLINE_MAX_WORKFLOW_STARTS or add workers; or give Temporal more cores, or move to a cluster.';

/** What on our own side keeps deliveries back. Stats, metrics and `doctor` all report this. */
export async function readOwnHealth({ db, clock }: Pick<Store, 'db' | 'clock'>) {
  const now = clock.now();
  const downtime = await readDowntime(db);
  const trouble = currentTrouble(downtime, now);
  const backlog = trouble ? null : await readWorkflowBacklog(db, now - LONG_WAIT_MS, now - LONG_WITHOUT_A_TURN_MS);
  return {
    /** What keeps Hookline from sending now. */
    trouble,
    /** The latest trouble that is over. */
    lastTrouble: downtime.periods.findLast(({ from }) => from !== trouble?.from) ?? null,
    /** All the time in which Hookline could not send. */
    downtimeMs: downtimeMsSince(downtime, 0, now),
    temporalBacklog: backlog && { ...backlog, message: TEMPORAL_IS_THE_LIMIT },
  };
}
