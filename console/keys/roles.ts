import type { ApiKey } from '../api/resources';

interface RoleWords {
  label: string;
  /** All that a key of this role can do. */
  may: string;
  /** Whether a key of this role is kept to one tenant. */
  tenant: 'always' | 'optionally' | 'never';
}

export const ROLES: Record<ApiKey['role'], RoleWords> = {
  publisher: { label: 'Publisher', may: 'Publishes events, and does nothing else.', tenant: 'optionally' },
  tenant: {
    label: 'Tenant',
    may: 'For one tenant: adds, changes, tests and deletes endpoints; reads and rotates their secrets; reads events, deliveries and alerts; retries, cancels and replays deliveries; runs recoveries; erases events’ data; and acknowledges alerts.',
    tenant: 'always',
  },
  viewer: {
    label: 'Viewer',
    may: 'Reads all that an admin does, except secrets, and changes nothing.',
    tenant: 'never',
  },
  monitor: { label: 'Monitor', may: 'Reads /metrics, and does nothing else.', tenant: 'never' },
  admin: { label: 'Admin', may: 'Does everything, for every tenant.', tenant: 'never' },
};
