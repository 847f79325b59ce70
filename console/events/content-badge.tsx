import type { Event } from '../api/resources';
import { Badge } from '../ui/badge';

export function ContentBadge({ event }: { event: Event }) {
  if (event.content === 'erased') return <Badge tone="neutral">Erased</Badge>;
  return event.contains_pii && <Badge tone="neutral">Personal data</Badge>;
}
