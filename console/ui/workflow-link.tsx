import { useCaller } from '../session/caller';
import { Icon } from './icon';
import { useNow } from './time';

/** Temporal keeps a closed workflow for its namespace's retention period, which is never shorter than this. */
const SURELY_KEPT_MS = 3_600_000;

/** A workflow's history in Temporal's UI, for callers who have been told where that is. */
export function WorkflowLink(props: { id: string | null; endedAt?: string | null; className?: string }) {
  const { id, endedAt, className } = props;
  const { temporal_ui_url } = useCaller();
  const now = useNow();
  if (!temporal_ui_url || !id) return null;
  const mayBeGone = endedAt && now - Date.parse(endedAt) > SURELY_KEPT_MS;
  return (
    <a
      className={className}
      href={`${temporal_ui_url}/workflows/${encodeURIComponent(id)}`}
      target="_blank"
      rel="noreferrer"
    >
      History in Temporal{mayBeGone && ', if still kept'} <Icon name="external" />
    </a>
  );
}
