import { sql } from '../sql';
import type { Migration } from './migration';

/** Lets all of a tenant's portal links be revoked with one write, and a recovery resume its endpoints in steps. */
export const boundedWork: Migration = {
  newTables: [],
  statements: () => [
    sql`alter table tenants add column links_revoked_at bigint not null default 0`,
    sql`alter table api_keys add column issued_after bigint not null default 0`,
    sql`alter table recoveries add column resuming text`,
  ],
};
