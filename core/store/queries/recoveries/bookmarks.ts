import type { Reader, Table, Transaction } from '../../database';
import { isOneOf, sql } from '../../sql';

/** Where a recovery has got to at an endpoint that needs more than one batch. It is deleted after the last. */
export interface Bookmark {
  recovery_id: string;
  endpoint_id: string;
  tenant_id: string;
  /** The last delivery's id, or event's number, that has been dealt with; empty at the start. */
  position: string;
  /** The first delivery of the latest batch. */
  marker_id: string | null;
}

export type BookmarkKey = Pick<Bookmark, 'recovery_id' | 'endpoint_id'>;

const BOOKMARKS: Table<Bookmark> = {
  name: 'recovery_bookmarks',
  columns: { recovery_id: 'text', endpoint_id: 'text', tenant_id: 'text', position: 'text', marker_id: 'text' },
};

const at = (recoveryId: string, endpointIds: string[]) =>
  sql`from recovery_bookmarks where recovery_id = ${recoveryId} and endpoint_id ${isOneOf(endpointIds)}`;

export function findBookmarks(reader: Reader, recoveryId: string, endpointIds: string[]): Promise<Bookmark[]> {
  return reader.all(sql`select * ${at(recoveryId, endpointIds)}`);
}

export function bookmarksOf(reader: Reader, recoveryId: string, afterId: string, limit: number): Promise<Bookmark[]> {
  return reader.all(sql`
    select * from recovery_bookmarks where recovery_id = ${recoveryId} and endpoint_id > ${afterId}
    order by endpoint_id limit ${limit}`);
}

/** One page of every recovery's bookmarks. */
export function bookmarksAfter(reader: Reader, after: BookmarkKey, limit: number): Promise<Bookmark[]> {
  return reader.all(sql`
    select * from recovery_bookmarks where (recovery_id, endpoint_id) > (${after.recovery_id}, ${after.endpoint_id})
    order by recovery_id, endpoint_id limit ${limit}`);
}

export function deleteBookmarks(tx: Transaction, recoveryId: string, endpointIds: string[]): void {
  if (endpointIds.length > 0) tx.run(sql`delete ${at(recoveryId, endpointIds)}`);
}

export function insertBookmarks(tx: Transaction, bookmarks: Bookmark[]): void {
  tx.insert(BOOKMARKS, bookmarks);
}
