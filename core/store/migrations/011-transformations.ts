import { sql } from '../sql';
import type { Migration } from './migration';

/** The bodies that endpoints' scripts made, and one open alert for each endpoint whose script fails. */
export const transformations: Migration = {
  newTables: [],
  statements: () => [
    sql`alter table attempts add column scripted_body text`,
    sql`create unique index alerts_of_scripts on alerts (endpoint_id)
      where kind = 'transform_failed' and acknowledged_at is null`,
  ],
};
