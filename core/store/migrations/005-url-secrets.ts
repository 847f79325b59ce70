import { sql } from '../sql';
import type { Migration } from './migration';

/** Marks the work of scrub-urls.ts as due, in a store that has anything to scrub. */
export const urlSecrets: Migration = {
  newTables: [],
  statements: () => [
    sql`insert into meta select 'url_scrub', '{"table":"endpoints","id":""}'
      where exists (select 1 from endpoints) or exists (select 1 from attempts)`,
  ],
};
