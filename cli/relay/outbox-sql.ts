/** The table's name, and the channel on which its trigger notifies. */
export const OUTBOX = 'hookline_outbox';

/** What `hookline relay --print-sql` prints. It can be run again. */
export const OUTBOX_SQL = `\
-- Insert a row in your own transaction, and \`hookline relay\` publishes it as an event once that commits.
create table if not exists ${OUTBOX} (
  -- The event's fields, as in POST /v1/events.
  tenant_id text,
  type text not null,
  data json not null,
  id text,
  occurred_at timestamptz,
  contains_pii boolean,
  ordering_key text,
  tags text[],

  -- Set on a row that Hookline refused. Mend the row and set refused_at to null to have it tried again.
  refused_at timestamptz,
  refused_reason text,

  -- For the relay.
  position bigint generated always as identity primary key,
  row_key uuid not null default gen_random_uuid(),
  created_at timestamptz not null default clock_timestamp(),
  data_bytes integer generated always as (octet_length(data::text)) stored
);

create index if not exists ${OUTBOX}_waiting on ${OUTBOX} (position) where refused_at is null;

create or replace function ${OUTBOX}_notify() returns trigger language plpgsql as $$
begin
  notify ${OUTBOX};
  return null;
end $$;

drop trigger if exists ${OUTBOX}_notify on ${OUTBOX};
create trigger ${OUTBOX}_notify after insert or update on ${OUTBOX}
  for each statement execute function ${OUTBOX}_notify();`;
