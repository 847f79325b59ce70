// Which partition of a topic a record goes to, and which broker leads it.
import { randomInt } from 'node:crypto';
import { brokerAt } from '../messaging/broker-address';
import { CallFailure } from '../network/call-failure';
import type { Server } from '../network/server';
import { errorNameOf, failureOf } from './failures';
import { library, type Library } from './library';

/** Each partition's leader, by the partition's number; undefined while it has none. */
export type Leaders = (Server | undefined)[];

export function leadersIn({ brokers, topics: [topic] }: Library.metadataV9.MetadataResponse, secure: boolean): Leaders {
  if (topic?.errorCode) throw failureOf(errorNameOf(topic.errorCode));
  const servers = new Map(brokers.map(({ nodeId, host, port }) => [nodeId, brokerAt(host, port, secure)]));
  const partitions = (topic?.partitions ?? []).toSorted((a, b) => a.partitionIndex - b.partitionIndex);
  return partitions.map(({ leaderId }) => {
    const server = servers.get(leaderId);
    if (server !== null) return server;
    throw new CallFailure(
      'broker_unavailable',
      'Kafka names a broker by a malformed address: check its advertised.listeners',
    );
  });
}

/** A key goes to the partition that Kafka's Java client would give it. With no key, any partition that has a leader will do. */
export function choosePartition(leaders: Leaders, key: Buffer | undefined): { partition: number; leader: Server } {
  const count = leaders.length;
  const first = count > 0 ? (key ? library.murmur2(key) & 0x7fffffff : randomInt(count)) % count : 0;
  const partition = key || leaders[first] ? first : leaders.findIndex(Boolean);
  const leader = leaders[partition];
  if (!leader) throw failureOf('LEADER_NOT_AVAILABLE');
  return { partition, leader };
}
