// A broker handles a connection's requests one at a time, and each waits for the replicas. So the records that arrive
// while one request is under way go together in the next.
import { setImmediate } from 'node:timers/promises';
import type { OutgoingMessage } from '../kind';
import type { Deadline } from '../network/deadline';
import type { BrokerConnection } from './connection';
import { errorNameOf, failureOf } from './failures';
import { library, type Library, withErrorCodes } from './library';

const ALL_IN_SYNC_REPLICAS = -1;
/** Well under the 1 MB that a topic takes in one batch by default. A larger record goes alone. */
const MAX_BATCH_BYTES = 256 * 1024;
/** For these the broker refuses a partition's whole batch, though some of its records may be fine. */
const RECORD_ERRORS = new Set(['MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE', 'INVALID_RECORD', 'CORRUPT_MESSAGE']);

export interface KafkaRecord {
  topic: string;
  partition: number;
  key: Buffer | undefined;
  message: OutgoingMessage;
  deadline: Deadline;
}

interface Queued extends KafkaRecord {
  resolve(): void;
  reject(error: unknown): void;
}

function encoded({ topic, partition, key, message }: KafkaRecord): Library.MessageRecord {
  const headers = Object.entries(message.headers()).map(
    ([name, value]) => [Buffer.from(name), Buffer.from(value)] as const,
  );
  return { topic, partition, key, value: message.body, headers: new Map(headers) };
}

export class Producer {
  private readonly queue: Queued[] = [];
  private isSending = false;

  constructor(private readonly connection: BrokerConnection) {}

  /** Resolves when all in-sync replicas have the record. If its deadline passes while it is queued, it is never sent. */
  produce(record: KafkaRecord): Promise<void> {
    return new Promise((resolve, reject) => {
      this.queue.push({ ...record, resolve, reject });
      if (!this.isSending) void this.sendQueue();
    });
  }

  private async sendQueue(): Promise<void> {
    this.isSending = true;
    while (this.queue.length > 0) {
      await setImmediate();
      let bytes = 0;
      const overflowAt = this.queue.findIndex(({ message }) => (bytes += message.body.length) > MAX_BATCH_BYTES);
      const suspects = await this.send(this.queue.splice(0, overflowAt < 0 ? Infinity : Math.max(overflowAt, 1)));
      await Promise.all(suspects.map((record) => this.send([record])));
    }
    this.isSending = false;
  }

  /** Settles each record, except those that were refused together, which it gives back to be sent one by one. */
  private async send(records: Queued[]): Promise<Queued[]> {
    const batch = records.filter(({ deadline }) => !deadline.expired);
    if (batch.length === 0) return [];
    const suspects: Queued[] = [];
    try {
      const timeoutMs = Math.ceil(Math.max(...batch.map(({ deadline }) => deadline.limitMs)));
      const request = library.produceV8.api.async(
        this.connection,
        ALL_IN_SYNC_REPLICAS,
        timeoutMs,
        batch.map(encoded),
        {},
      );
      const { responses } = (await withErrorCodes(request)) as Library.produceV8.ProduceResponse;
      const results = new Map(
        responses.flatMap(({ name, partitionResponses }) =>
          partitionResponses.map((it) => [`${name}:${it.index}`, it] as const),
        ),
      );

      for (const record of batch) {
        const result = results.get(`${record.topic}:${record.partition}`);
        const error = errorNameOf(result?.errorCode ?? -1);
        if (result?.errorCode === 0) record.resolve();
        else if (batch.length > 1 && RECORD_ERRORS.has(error)) suspects.push(record);
        else record.reject(failureOf(error, result?.recordErrors[0]?.batchIndexErrorMessage ?? result?.errorMessage));
      }
    } catch (error) {
      for (const record of batch) record.reject(error);
    }
    return suspects;
  }
}
