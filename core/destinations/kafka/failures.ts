import { CallFailure, type FailureClass } from '../network/call-failure';
import { library } from './library';

const NO_TOPIC = ['unroutable', 'Kafka has no such topic'] as const;
const TOO_LARGE = ['message_too_large', "The message is larger than the topic's max.message.bytes"] as const;
const NO_LEADER = ['broker_unavailable', "The topic's partition has no leader for now"] as const;
const FEW_REPLICAS = ['broker_unavailable', 'Fewer replicas are in sync than the topic needs'] as const;

/** By the names of Kafka's error codes. */
const CAUSES: Record<string, readonly [FailureClass, string]> = {
  UNKNOWN_TOPIC_OR_PARTITION: NO_TOPIC,
  INVALID_TOPIC_EXCEPTION: ['unroutable', 'Kafka takes no messages for a topic of this name'],
  TOPIC_AUTHORIZATION_FAILED: ['login_failed', 'The user may not write to this topic'],
  CLUSTER_AUTHORIZATION_FAILED: ['login_failed', 'The user may not write to this cluster'],
  MESSAGE_TOO_LARGE: TOO_LARGE,
  RECORD_LIST_TOO_LARGE: ['message_too_large', "The message is larger than the topic's segment.bytes"],
  LEADER_NOT_AVAILABLE: NO_LEADER,
  NOT_LEADER_OR_FOLLOWER: NO_LEADER,
  NOT_ENOUGH_REPLICAS: FEW_REPLICAS,
  NOT_ENOUGH_REPLICAS_AFTER_APPEND: FEW_REPLICAS,
  KAFKA_STORAGE_ERROR: ['broker_unavailable', "The broker's disk has failed"],
  REQUEST_TIMED_OUT: ['timeout', 'The in-sync replicas did not all acknowledge the message in time'],
};

export const errorNameOf = (errorCode: number) => library.protocolErrorsCodesById[errorCode] ?? `error ${errorCode}`;

/** The failure for an error code in a response. `detail` is the broker's own explanation, if it gave one. */
export function failureOf(name: string, detail?: string | null): CallFailure {
  const known = CAUSES[name];
  if (known) return new CallFailure(known[0], `${known[1]} (${name})`, name);
  const said = detail ?? library.protocolErrors[name]?.message ?? 'it gave no reason';
  return new CallFailure('message_refused', `Kafka refused the message: ${said} (${name})`, name);
}
