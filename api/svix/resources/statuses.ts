import { z } from 'zod';
import type { Progress } from '../../../core/domain/delivery/progress';

/** Svix's description of its open server has no status for a cancelled delivery, so there it is a failure. */
const STATUSES = {
  arrived: { status: 0, statusText: 'success' },
  waiting: { status: 1, statusText: 'pending' },
  failed: { status: 2, statusText: 'fail' },
  cancelled: { status: 2, statusText: 'fail' },
  retrying: { status: 3, statusText: 'sending' },
} satisfies Record<Progress, object>;

export const statusFields = (progress: Progress) => STATUSES[progress];

/** `status` in a query, as the states that it stands for. */
export const statusParameter = z
  .enum(['0', '1', '2', '3'])
  .transform((status) =>
    (Object.keys(STATUSES) as Progress[]).filter((state) => STATUSES[state].status === Number(status)),
  );
