// What erasing an event removes from the delivery log: all that could have been copied or computed from its data.
import type { Exchange } from '../../../domain/delivery/outcome';
import type { Transaction } from '../../database';
import { isOneOf, sql } from '../../sql';
import type { Attempt } from './attempts';
import { findFetches } from './fetches';

/** Stands in for an error's text, which may quote a response or a script. */
const ERASED_MESSAGE = 'The details were erased with the event.';

const ATTEMPTS_AT_ONCE = 500;

/** A message that a polling consumer still has is logged later, from the exchange that its fetch keeps. */
async function eraseFetches(tx: Transaction, deliveryIds: string[]): Promise<void> {
  for (const { delivery_id, claim, detail } of await findFetches(tx, deliveryIds)) {
    const fetch: { exchange: Exchange } = JSON.parse(detail);
    Object.assign(fetch.exchange, { requestHeaders: {}, script: undefined, scriptedBody: undefined });
    tx.run(
      sql`update fetches set detail = ${JSON.stringify(fetch)} where delivery_id = ${delivery_id} and claim = ${claim}`,
    );
  }
}

/** For deliveries that have ended. One whose call is still open keeps its ordering key, so call this again after that. */
export async function eraseDeliveryDetails(tx: Transaction, deliveryIds: string[]): Promise<void> {
  tx.run(sql`
    update deliveries set ordering_key = case when stage is not null then ordering_key end, data_length = 0,
      error_message = case when error_message is not null then cast(${ERASED_MESSAGE} as text) end
    where id ${isOneOf(deliveryIds)}`);
  await eraseFetches(tx, deliveryIds);
  type Row = { delivery_id: string; claim: number; detail: string };
  for (let after: Omit<Row, 'detail'> | undefined = { delivery_id: '', claim: 0 }; after;) {
    const rows: Row[] = await tx.all<Row>(sql`
      select delivery_id, claim, detail from attempts
      where delivery_id ${isOneOf(deliveryIds)} and (delivery_id, claim) > (${after.delivery_id}, ${after.claim})
      order by delivery_id, claim limit ${ATTEMPTS_AT_ONCE}`);
    for (const { delivery_id, claim, detail } of rows) {
      const { error_message, script, ...others }: Attempt = JSON.parse(detail);
      // The request's headers go too, as their signature would confirm a guess at the data.
      const erased = {
        ...others,
        error_message: error_message && ERASED_MESSAGE,
        request_headers: {},
        response_headers: null,
        script: script && { method: script.method, sealed: null },
      };
      tx.run(sql`
        update attempts set response_body = null, scripted_body = null, detail = ${JSON.stringify(erased)}
        where delivery_id = ${delivery_id} and claim = ${claim}`);
    }
    after = rows[ATTEMPTS_AT_ONCE - 1];
  }
}
