import type { Actor } from '../../../core/domain/actor';
import { durationMs, SECOND } from '../../../core/domain/duration';
import type { Endpoint } from '../../../core/domain/endpoint/endpoint';
import { addressShownTo } from '../../../core/domain/endpoint/rights';
import { timeOfId } from '../../../core/domain/ids';
import { formatTime } from '../../../core/domain/time';
import { metadataOut, MOST_PER_SECOND } from '../fields';

function perSecond({ settings: { rate_limit } }: Endpoint): number | null {
  return rate_limit && Math.min(MOST_PER_SECOND, Math.ceil((rate_limit.count * SECOND) / durationMs(rate_limit.per)));
}

/** `filterTypes`, `rateLimit` and `version` are for the SDKs 1.x, some of which refuse a response without them. */
export function endpointFields(endpoint: Endpoint, actor: Actor) {
  const { id, settings } = endpoint;
  const createdAt = timeOfId(endpoint.serial_id ?? id);
  return {
    id,
    uid: settings.uid ?? null,
    url: addressShownTo(actor, endpoint),
    // Svix has no such field. It tells that `url` is the address of a queue or a consumer, and gets no HTTP calls.
    destinationType: endpoint.receiver.destination?.type,
    description: settings.description,
    disabled: endpoint.status !== 'active',
    eventTypes: settings.event_types,
    filterTypes: settings.event_types,
    channels: settings.tags,
    throttleRate: perSecond(endpoint),
    rateLimit: perSecond(endpoint),
    version: 1,
    createdAt: formatTime(createdAt),
    updatedAt: formatTime(Math.max(endpoint.updated_at ?? 0, endpoint.status_changed_at, createdAt)),
  };
}

export const endpointOut = (endpoint: Endpoint, actor: Actor) => ({
  ...endpointFields(endpoint, actor),
  metadata: metadataOut(endpoint.settings.metadata),
});
