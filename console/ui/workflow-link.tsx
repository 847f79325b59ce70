import { useCaller } from '../session/caller';
import { Icon } from './icon';

/** A workflow's history in Temporal's UI, for callers who have been told where that is. */
export function WorkflowLink({ id, className }: { id: string | null; className?: string }) {
  const { temporal_ui_url } = useCaller();
  if (!temporal_ui_url || !id) return null;
  return (
    <a
      className={className}
      href={`${temporal_ui_url}/workflows/${encodeURIComponent(id)}`}
      target="_blank"
      rel="noreferrer"
    >
      History in Temporal <Icon name="external" />
    </a>
  );
}
