import type { Endpoint } from '../api/resources';
import { Badge, type Tone } from '../ui/badge';
import type { IconName } from '../ui/icon';
import { ownerKeyTroubleOf } from '../words/trouble';

const LOOKS: Record<
  Endpoint['status'] | 'failing' | 'down' | 'throttled' | 'ownerless',
  { label: string; tone: Tone; icon: IconName }
> = {
  active: { label: 'Active', tone: 'success', icon: 'check' },
  failing: { label: 'Failing', tone: 'warning', icon: 'warning' },
  down: { label: 'Down', tone: 'danger', icon: 'warning' },
  throttled: { label: 'Throttled', tone: 'warning', icon: 'clock' },
  ownerless: { label: 'Owner key ended', tone: 'danger', icon: 'key' },
  paused: { label: 'Paused', tone: 'neutral', icon: 'pause' },
  disabled: { label: 'Disabled', tone: 'danger', icon: 'cross' },
};

function lookOf(endpoint: Endpoint): keyof typeof LOOKS {
  if (endpoint.status !== 'active') return endpoint.status;
  if (ownerKeyTroubleOf(endpoint)) return 'ownerless';
  if (endpoint.circuit.state === 'open') return 'down';
  if (endpoint.throttled_until) return 'throttled';
  return endpoint.health.failing_since ? 'failing' : 'active';
}

export function EndpointBadge({ endpoint }: { endpoint: Endpoint }) {
  const { label, ...look } = LOOKS[lookOf(endpoint)];
  return <Badge {...look}>{label}</Badge>;
}
