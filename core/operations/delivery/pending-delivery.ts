import type { QueueWork } from '../../dispatch/queue-work';
import { cancelled, type Delivery } from '../../domain/delivery/delivery';

export function cancel(work: QueueWork, row: Delivery): void {
  work.interrupt(row, cancelled(row, work.now));
}
