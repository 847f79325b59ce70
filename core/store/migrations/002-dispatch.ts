import { sql } from '../sql';
import type { Migration } from './migration';

export const dispatch: Migration = {
  newTables: ['endpoint_queues', 'operator_events'],
  statements: () => [
    sql`alter table lanes rename to endpoint_queues`,
    sql`alter table notices rename to operator_events`,
  ],
};
