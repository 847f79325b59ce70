import type { Filter } from '../event/filter';
import type { DisabledReason } from './health';
import type { Receiver } from './receiver';
import { allows, EVERY_TYPE, intersect } from '../event/scopes';

export const ENDPOINT_STATUSES = ['active', 'paused', 'disabled'] as const;
export type EndpointStatus = (typeof ENDPOINT_STATUSES)[number];

export const DEFAULT_MAX_IN_FLIGHT = 64;

/** What an endpoint's maker chooses, apart from credentials. */
export interface EndpointSettings {
  /** A second name, unique in its tenant. Release 0.1.0 stored none. */
  uid?: string | null;
  description: string;
  metadata: Record<string, unknown>;
  event_types: string[] | null;
  /** When set, only events that have one of these tags match. */
  tags: string[] | null;
  filter: Filter | null;
  /** Release 0.1.0 stored the filter, with its long numbers rounded. It is applied to rounded data until it changes. */
  rounded_filter?: true;
  pii_enabled: boolean;
  max_in_flight: number;
  rate_limit: { count: number; per: string } | null;
  ordered: boolean;
}

/** The settings that users chose, without the mark that an upgrade adds. */
export function chosenSettings({ rounded_filter: _, ...chosen }: EndpointSettings) {
  return chosen;
}

export interface OwnerKey {
  scopes: string[];
  expires_at: number | null;
  revoked_at: number | null;
}

/** As much of an endpoint as decides which events it gets. */
export interface Subscription {
  id: string;
  settings: EndpointSettings;
  owner: OwnerKey | null;
}

export interface Endpoint extends Subscription {
  /** For an endpoint that was given its `id`: a generated one, which tells its age. */
  serial_id?: string;
  tenant_id: string;
  status: EndpointStatus | 'deleted';
  disabled_reason: DisabledReason | null;
  /** An admin disabled it, so only an admin may change its status. */
  locked: boolean;
  /** Raised by each change of status, so that nothing from before the change can undo it. */
  epoch: number;
  status_changed_at: number;
  /** When its settings or its secret last changed, if they have. */
  updated_at?: number;
  policy: string;
  owner_key_id: string | null;
  receiver: Receiver;
}

/** The patterns of the event types that an endpoint can receive. */
export function reachOf({ settings, owner }: Omit<Subscription, 'id'>): string[] {
  return intersect(settings.event_types ?? EVERY_TYPE, owner?.scopes ?? EVERY_TYPE);
}

export function matchesTags({ settings }: Pick<Subscription, 'settings'>, eventTags: readonly string[]): boolean {
  return !settings.tags || eventTags.some((tag) => settings.tags!.includes(tag));
}

/** Whether an event matches, its filter and tags aside. */
export function subscribesTo({ settings, owner }: Subscription, type: string, containsPii: boolean): boolean {
  if (containsPii && !settings.pii_enabled) return false;
  return allows(settings.event_types ?? EVERY_TYPE, type) && allows(owner?.scopes ?? EVERY_TYPE, type);
}

export function isLive({ expires_at, revoked_at }: Omit<OwnerKey, 'scopes'>, now: number): boolean {
  return revoked_at === null && now < (expires_at ?? Infinity);
}

export type KeyStatus = 'active' | 'expired' | 'revoked';

export function keyStatusOf(key: Omit<OwnerKey, 'scopes'>, now: number): KeyStatus {
  return key.revoked_at !== null ? 'revoked' : isLive(key, now) ? 'active' : 'expired';
}
