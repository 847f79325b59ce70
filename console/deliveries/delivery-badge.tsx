import type { Delivery } from '../api/resources';
import { Badge, type Tone } from '../ui/badge';
import type { IconName } from '../ui/icon';

const LOOKS: Record<
  Delivery['status'] | 'retrying' | 'recovered' | 'arrived' | 'skipped',
  { label: string; tone: Tone; icon: IconName }
> = {
  pending: { label: 'Pending', tone: 'info', icon: 'clock' },
  retrying: { label: 'Retrying', tone: 'warning', icon: 'retry' },
  delivered: { label: 'Delivered', tone: 'success', icon: 'check' },
  recovered: { label: 'Recovered', tone: 'success', icon: 'retry' },
  arrived: { label: 'Arrived', tone: 'success', icon: 'check' },
  failed: { label: 'Failed', tone: 'danger', icon: 'cross' },
  dead: { label: 'Dead', tone: 'danger', icon: 'cross' },
  exhausted: { label: 'Exhausted', tone: 'danger', icon: 'cross' },
  skipped: { label: 'Skipped', tone: 'neutral', icon: 'cross' },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: 'cross' },
};

function lookOf({ status, error_class, verdict }: Delivery): keyof typeof LOOKS {
  if (status !== 'delivered' && verdict.arrived === 'yes') return verdict.replay_id ? 'recovered' : 'arrived';
  if (error_class === 'skipped') return 'skipped';
  const isRetrying = error_class && (verdict.next.attempts_left !== null || verdict.next.step === 'response');
  return status === 'pending' && isRetrying ? 'retrying' : status;
}

export function DeliveryBadge({ delivery }: { delivery: Delivery }) {
  const { label, ...look } = LOOKS[lookOf(delivery)];
  return <Badge {...look}>{label}</Badge>;
}
