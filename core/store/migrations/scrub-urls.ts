// Hookline 0.1.0 stored URLs whole in endpoints' search text and in the log of attempts, along with any credential that
// a response repeated. Masking those needs the encryption key, which a migration's SQL does not have. So the migration
// only marks the work as due, and it is done here, before the store is used.
import { credentialsOf, withoutEchoes } from '../../domain/endpoint/echo-mask';
import type { Receiver } from '../../domain/endpoint/receiver';
import { urlVersionOf } from '../../domain/endpoint/url-history';
import { maskPassword, maskUrl } from '../../domain/endpoint/url-masks';
import type { Cipher } from '../cipher';
import type { Database, Transaction } from '../database';
import { readMeta, writeMeta } from '../queries/meta';
import { isOneOf, sql } from '../sql';
import { lockFormat } from './migrate';

/** The row of `meta` that holds the progress, for as long as there is work left. */
const PROGRESS_KEY = 'url_scrub';
const ROWS_AT_ONCE = 1000;

/** The table that is being worked through, and the key of the last row done. */
type Progress = { table: 'endpoints'; id: string } | { table: 'attempts'; id: string; claim: number } | { table: null };

interface SealedReceiver {
  id: string;
  sealed_receiver: string;
}

interface AttemptRow {
  delivery_id: string;
  claim: number;
  detail: string;
  response_body: string | null;
  endpoint_id: string | null;
}

const NO_RECEIVER: Receiver = { url: '', headers: {}, secrets: [], oauth2: null, tls: null };

const openReceiver = (cipher: Cipher, row: SealedReceiver): Receiver =>
  JSON.parse(cipher.open(row.sealed_receiver, row.id));

/** Commits a batch at a time, so a start that is interrupted goes on where it was, and processes share the work. */
export async function scrubUrls(db: Database, cipher: Cipher, removeOldCopies: () => Promise<void>): Promise<void> {
  if ((await readMeta(db, PROGRESS_KEY)) === undefined) return;
  for (let isDone = false; !isDone;) isDone = await db.transaction((tx) => scrubBatch(tx, cipher));
  await removeOldCopies();
  await db.transaction(async (tx) => tx.run(sql`delete from meta where id = ${PROGRESS_KEY}`));
}

/** True if no rows were left. */
async function scrubBatch(tx: Transaction, cipher: Cipher): Promise<boolean> {
  await lockFormat(tx);
  const at: Progress = JSON.parse((await readMeta(tx, PROGRESS_KEY)) ?? '{"table":null}');
  if (at.table === null) return true;
  const next = await (at.table === 'endpoints' ? scrubEndpoints(tx, cipher, at) : scrubAttempts(tx, cipher, at));
  tx.run(writeMeta(PROGRESS_KEY, JSON.stringify(next)));
  return false;
}

async function scrubEndpoints(tx: Transaction, cipher: Cipher, after: { id: string }): Promise<Progress> {
  const rows = await tx.all<SealedReceiver & { search_text: string }>(
    sql`select id, search_text, sealed_receiver from endpoints where id > ${after.id} order by id limit ${ROWS_AT_ONCE}`,
  );
  for (const row of rows) {
    const masked = maskUrl(openReceiver(cipher, row).url).toLowerCase();
    // The text is the id, the URL and the description, with a space between each.
    const searchText = row.search_text.split(' ').with(1, masked).join(' ');
    tx.run(sql`update endpoints set search_text = ${searchText} where id = ${row.id}`);
  }
  const last = rows.at(-1);
  return last ? { table: 'endpoints', id: last.id } : { table: 'attempts', id: '', claim: 0 };
}

async function scrubAttempts(tx: Transaction, cipher: Cipher, after: { id: string; claim: number }): Promise<Progress> {
  const rows = await tx.all<AttemptRow>(sql`
    select a.delivery_id, a.claim, a.detail, a.response_body,
      (select endpoint_id from deliveries where id = a.delivery_id) as endpoint_id
    from attempts a where (a.delivery_id, a.claim) > (${after.id}, ${after.claim})
    order by a.delivery_id, a.claim limit ${ROWS_AT_ONCE}`);
  const last = rows.at(-1);
  if (!last) return { table: null };

  const endpointIds = [...new Set(rows.flatMap(({ endpoint_id }) => endpoint_id ?? []))];
  const endpoints = await tx.all<SealedReceiver>(
    sql`select id, sealed_receiver from endpoints where id ${isOneOf(endpointIds)}`,
  );
  const receivers = new Map(endpoints.map((row) => [row.id, openReceiver(cipher, row)]));
  for (const row of rows) {
    const { detail, response_body } = scrubbed(row, receivers.get(row.endpoint_id ?? '') ?? NO_RECEIVER);
    tx.run(sql`
      update attempts set detail = ${detail}, response_body = ${response_body}
      where delivery_id = ${row.delivery_id} and claim = ${row.claim}`);
  }
  return { table: 'attempts', id: last.delivery_id, claim: last.claim };
}

function scrubbed(row: AttemptRow, receiver: Receiver): Pick<AttemptRow, 'detail' | 'response_body'> {
  const detail: { url: string; response_headers: Record<string, string> | null } = JSON.parse(row.detail);
  const isCurrentUrl = detail.url === maskPassword(receiver.url);
  const { headers, body } = withoutEchoes(
    { headers: detail.response_headers ?? {}, body: JSON.parse(row.response_body ?? '""') },
    credentialsOf(isCurrentUrl ? receiver : { ...receiver, url: detail.url }),
  );
  return {
    detail: JSON.stringify({
      ...detail,
      url: maskUrl(detail.url),
      url_version: isCurrentUrl ? urlVersionOf(receiver) : undefined,
      response_headers: detail.response_headers && headers,
    }),
    response_body: row.response_body && JSON.stringify(body),
  };
}
