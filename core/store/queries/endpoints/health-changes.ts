import { URGENT_NEWS } from '../../../domain/endpoint/queue';
import type { Database, Reader, Transaction } from '../../database';
import { readMeta, writeMeta } from '../meta';
import { FOR_UPDATE, isOneOf, sql } from '../../sql';

export interface News {
  endpoint_id: string;
  tenant_id: string;
  news_at: number;
}

/** Urgent news first, then the oldest. */
export function dueNews(reader: Reader, now: number, limit: number): Promise<News[]> {
  return reader.all(
    sql`select endpoint_id, tenant_id, news_at from endpoint_queues where news_at <= ${now} order by news_at limit ${limit}`,
  );
}

/** Takes news for one relay. It comes up again at `retryAt`, unless the endpoint's workflow has read it by then. */
export function takeNews(db: Database, news: News[], now: number, retryAt: number): Promise<News[]> {
  return db.transaction(async (tx) => {
    const taken = await tx.all<News>(sql`
      select endpoint_id, tenant_id, news_at from endpoint_queues
      where endpoint_id ${isOneOf(news.map((it) => it.endpoint_id))} and coalesce(news_at <= ${now}, false)
      order by endpoint_id ${FOR_UPDATE}`);
    tx.run(
      sql`update endpoint_queues set news_at = ${retryAt} where endpoint_id ${isOneOf(taken.map((it) => it.endpoint_id))}`,
    );
    return taken;
  });
}

export function markNews(tx: Transaction, endpointIds: string[], at: number): void {
  tx.run(sql`
    update endpoint_queues set news_at = ${at}
    where endpoint_id ${isOneOf(endpointIds)} and (news_at is null or news_at > ${at})`);
  tx.wake('news');
}

/** For when Temporal has lost the endpoints' workflows. Those that wait for a resume or a deadline come first. */
export function markAllAsNews(tx: Transaction, now: number): void {
  tx.run(sql`
    update endpoint_queues set news_at = case
      when tally is not null or exists (select 1 from endpoints e where e.id = endpoint_id and e.status <> 'active')
      then ${URGENT_NEWS + 1} else cast(${now} as bigint) end
    where (news_at is null or news_at > ${now})
      and exists (select 1 from endpoints e where e.id = endpoint_id and e.status <> 'deleted')`);
  tx.run(sql`delete from meta where id = 'witness'`);
  tx.wake('news');
}

/** The run of an endpoint's workflow that was last started. If Temporal does not know it, Temporal has lost state. */
export interface Witness {
  workflowId: string;
  runId: string;
}

export async function readWitness(reader: Reader): Promise<Witness | null> {
  return JSON.parse((await readMeta(reader, 'witness')) ?? 'null');
}

export function writeWitness(tx: Transaction, witness: Witness): void {
  tx.run(writeMeta('witness', JSON.stringify(witness)));
}
