import { fstatSync } from 'node:fs';
import { type Hookline, HooklineError, type NewEvent, type PublishedEvent } from '../../client';
import { MAX_BATCH_BYTES, MAX_BATCH_EVENTS } from '../../core/domain/event/event';
import { CommandError, EXIT } from '../terminal/command-error';
import { type ApiOptions, connect } from '../connect';
import { capitalized, type InputEvent, type InputOptions, isStandardInput, readEvents } from './event-input';
import { followToEnd } from '../deliveries/follow-to-end';
import { counted, print, remark } from '../terminal/output';

/** Sizes are in characters, of up to three bytes each, and leave out all but the data. */
const LARGEST_BATCH = MAX_BATCH_BYTES / 4;
const LONGEST_GATHERING_MS = 250;

interface PublishOptions extends ApiOptions, InputOptions {
  tenant?: string;
  id?: string;
  idPrefix?: string;
  tag?: string[];
  orderingKey?: string;
  occurredAt?: string;
  containsPii?: boolean;
  wait?: boolean;
}

/** Full batches. From a live stream, also whatever has gathered for a moment, so that no event waits for more. */
async function* batchesOf(events: AsyncGenerator<InputEvent>, isLive: boolean): AsyncGenerator<InputEvent[]> {
  for (let coming = events.next(), next = await coming; !next.done; next = await coming) {
    const batch: InputEvent[] = [];
    const timeUp = new Promise<null>((resolve) => isLive && setTimeout(resolve, LONGEST_GATHERING_MS, null).unref());
    let size = 0;
    for (let gathered: IteratorResult<InputEvent> | null = next; gathered && !gathered.done;) {
      size += gathered.value.size;
      if (batch.length === MAX_BATCH_EVENTS || (batch.length > 0 && size > LARGEST_BATCH)) break;
      batch.push(gathered.value);
      coming = events.next();
      gathered = await Promise.race([coming, timeUp]);
    }
    yield batch;
  }
}

/** Tags that are not a list are left for the service to refuse. */
const withTags = (own: unknown, added: string[]) => (Array.isArray(own) ? [...own, ...added] : (own ?? added));

function completed({ event }: InputEvent, number: number, options: PublishOptions): NewEvent {
  const { tenant, id, idPrefix, tag, orderingKey, occurredAt, containsPii } = options;
  if (id && number > 1) throw new CommandError('--id names one event: for several, use --id-prefix.', EXIT.usage);
  return {
    id: idPrefix ? `${idPrefix}-${number}` : id,
    tenant_id: tenant,
    ordering_key: orderingKey,
    occurred_at: occurredAt,
    ...event,
    ...(tag && { tags: withTags(event.tags, tag) }),
    ...(containsPii && { contains_pii: true }),
  } as NewEvent;
}

/** One event goes alone, since the id that it would get in a batch has an index on its end. */
async function send({ events }: Hookline, batch: NewEvent[]): Promise<PublishedEvent[]> {
  return batch.length === 1 ? [await events.publish(batch[0]!)] : events.publishBatch(batch);
}

/** Puts a refusal of a batch in terms of the input, and says where there is doubt whether it was taken. */
function explain(error: HooklineError, batch: InputEvent[], isAlone: boolean): void {
  const index = batch.length === 1 && error.field ? 0 : /^events\[(\d+)\]/.exec(error.field ?? '')?.[1];
  const place = batch[Number(index)]?.place;
  const detail = error.message.replace(/^events\[\d+\][.:] ?/, '');
  if (place) error.message = isAlone ? detail : `${capitalized(place)}: ${detail}`;
  if (error.isTemporary) error.message += ' If the call got through, a second run repeats events that have no id.';
}

export async function publish(type: string | undefined, options: PublishOptions): Promise<void> {
  const hookline = connect(options);
  const isLive = isStandardInput(options) && !fstatSync(0).isFile() && !options.id;
  const tally = { events: 0, deliveries: 0, unmatched: 0 };
  const toAwait: string[] = [];
  let last: { place: string; id: string } | undefined;

  function record({ id, deliveries }: PublishedEvent, { place }: InputEvent): void {
    if (options.json) print(JSON.stringify({ id, deliveries }));
    if (options.wait) toAwait.push(...deliveries.map((delivery) => delivery.id));
    tally.events++;
    tally.deliveries += deliveries.length;
    if (deliveries.length === 0) tally.unmatched++;
    last = { place, id };
  }

  try {
    for await (const batch of batchesOf(readEvents(type, options), isLive)) {
      const events = batch.map((input, at) => completed(input, tally.events + at + 1, options));
      const published = await send(hookline, events).catch((error: unknown) => {
        if (error instanceof HooklineError) explain(error, batch, tally.events + batch.length === 1);
        throw error;
      });
      published.forEach((event, at) => record(event, batch[at]!));
    }
  } catch (error) {
    if (last)
      remark(`Published ${counted(tally.events, 'event')}, up to and including ${last.place}, and then stopped.`);
    throw error;
  }

  // A filter that lets no event through is no failure; a file or a type with nothing to it is a mistake.
  if (!last && (type !== undefined || !isStandardInput(options))) throw new CommandError('The input holds no JSON.');
  const what = tally.events === 1 ? last!.id : counted(tally.events, 'event');
  if (!options.json) print(`Published ${what}: ${counted(tally.deliveries, 'delivery', 'deliveries')}.`);
  if (tally.unmatched > 0) remark(`${counted(tally.unmatched, 'event')} matched no endpoint.`);
  for (const id of toAwait) await followToEnd(hookline, id, options);
}
