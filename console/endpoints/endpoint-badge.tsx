import type { Endpoint } from '../api/resources';
import { Badge, type Tone } from '../ui/badge';
import type { IconName } from '../ui/icon';

const LOOKS: Record<Endpoint['status'] | 'failing', { label: string; tone: Tone; icon: IconName }> = {
  active: { label: 'Active', tone: 'success', icon: 'check' },
  failing: { label: 'Failing', tone: 'warning', icon: 'warning' },
  paused: { label: 'Paused', tone: 'neutral', icon: 'pause' },
  disabled: { label: 'Disabled', tone: 'danger', icon: 'cross' },
};

export function EndpointBadge({ endpoint: { status, health } }: { endpoint: Endpoint }) {
  const { label, ...look } = LOOKS[status === 'active' && health.failing_since ? 'failing' : status];
  return <Badge {...look}>{label}</Badge>;
}
