import type { Delivery } from '../api/resources';
import { Badge, type Tone } from '../ui/badge';
import type { IconName } from '../ui/icon';

const LOOKS: Record<Delivery['status'] | 'retrying', { label: string; tone: Tone; icon: IconName }> = {
  pending: { label: 'Pending', tone: 'info', icon: 'clock' },
  retrying: { label: 'Retrying', tone: 'warning', icon: 'retry' },
  delivered: { label: 'Delivered', tone: 'success', icon: 'check' },
  failed: { label: 'Failed', tone: 'danger', icon: 'cross' },
  dead: { label: 'Dead', tone: 'danger', icon: 'cross' },
  exhausted: { label: 'Exhausted', tone: 'danger', icon: 'cross' },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: 'cross' },
};

export function DeliveryBadge({ delivery: { status, error_class, waiting_for } }: { delivery: Delivery }) {
  const retrying = status === 'pending' && error_class && waiting_for !== 'endpoint';
  const { label, ...look } = LOOKS[retrying ? 'retrying' : status];
  return <Badge {...look}>{label}</Badge>;
}
