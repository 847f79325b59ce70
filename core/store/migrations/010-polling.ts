import { sql } from '../sql';
import { type Migration, SORTED_TEXT } from './migration';

/** Polling endpoints: the attempts that await an acknowledgement, and the test messages that await a consumer. */
export const polling: Migration = {
  newTables: ['fetches', 'poll_tests'],
  statements: () => [
    sql`alter table endpoints add column is_pulled bigint not null default 0`,
    sql`create table fetches (
      delivery_id ${SORTED_TEXT} not null, claim bigint not null, detail text not null, primary key (delivery_id, claim)
    )`,
    sql`create table poll_tests (
      id ${SORTED_TEXT} primary key, endpoint_id ${SORTED_TEXT} not null, message text not null,
      expires_at bigint not null, state text not null
    )`,
    sql`create index poll_tests_by_expiry on poll_tests (expires_at)`,
  ],
};
