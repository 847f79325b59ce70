import type { Socket } from 'node:net';
import { DAY, MINUTE } from '../../domain/duration';
import type { Network, OutgoingMessage, SendAttempt, Sender } from '../kind';
import { hostAndPortOf } from '../messaging/broker-address';
import { connectAndLogIn, notConnectedInTime } from '../messaging/broker-login';
import { SharedConnections } from '../messaging/shared-connections';
import { CallFailure } from '../network/call-failure';
import { Deadline } from '../network/deadline';
import type { Server } from '../network/server';
import { BrokerConnection } from './connection';
import { bootstrapServersOf, type KafkaConfig } from './kind';
import { choosePartition, type Leaders, leadersIn } from './leaders';
import { library, withErrorCodes } from './library';
import { logIn } from './login';
import { Producer } from './producer';

/** As in Kafka's own clients. It bounds how long new partitions go unused. */
const LEADERS_MAX_AGE_MS = 5 * MINUTE;
/** These two say nothing about where the topic is. After any other failure, its leaders are looked up again. */
const FAULTS_OF_THE_MESSAGE = new Set(['message_too_large', 'message_refused']);

interface Broker {
  socket: Socket;
  address: string;
  connection: BrokerConnection;
  producer: Producer;
}

export function createKafkaSender(network: Network): Sender<KafkaConfig> {
  const connections = new SharedConnections<Broker>(({ socket }) => socket.destroy());
  const knownLeaders = new WeakMap<KafkaConfig, { leaders: Promise<Leaders>; askedAt: number }>();

  function open(server: Server, config: KafkaConfig, attempt: SendAttempt, discard: () => void): Promise<Broker> {
    return connectAndLogIn(network, server, attempt, async (socket, address) => {
      socket.once('close', discard);
      const connection = new BrokerConnection(socket);
      const sessionMs = await logIn(connection, config);
      if (sessionMs > 0) {
        // The connection is replaced well before the broker would end its session.
        const renewal = setTimeout(discard, Math.min(sessionMs / 2, DAY)).unref();
        socket.once('close', () => clearTimeout(renewal));
      }
      return { socket, address, connection, producer: new Producer(connection) };
    });
  }

  /** Makes one request of a broker, within the attempt's deadline. */
  function ask<Result>(
    server: Server,
    config: KafkaConfig,
    attempt: SendAttempt,
    request: (broker: Broker) => Promise<Result>,
  ): Promise<Result> {
    const { deadline, identity, connectTimeoutMs } = attempt;
    return connections.use(
      [server, config.sasl, identity.id, connectTimeoutMs],
      (discard) => open(server, config, attempt, discard),
      async (opening, discard) => {
        const broker = await deadline.race(opening, () => notConnectedInTime(hostAndPortOf(server), deadline.limitMs));
        attempt.remoteIp = broker.address;
        return deadline.race(request(broker), () => {
          // A connection can die without a sign, so the next send makes a new one.
          discard();
          return new CallFailure(
            'timeout',
            `Kafka at ${hostAndPortOf(server)} did not respond within ${deadline.limitMs} ms`,
          );
        });
      },
    );
  }

  /** Asks all the bootstrap servers at once, so that one that is down costs no time. Many sends may await the result. */
  async function lookUpLeaders(config: KafkaConfig, attempt: SendAttempt): Promise<Leaders> {
    const responses = bootstrapServersOf(config).map((server) => {
      const deadline = new Deadline(attempt.deadline.limitMs);
      const metadata = ({ connection }: Broker) =>
        withErrorCodes(library.metadataV9.api.async(connection, [config.topic], false, false));
      return ask(server, config, { ...attempt, deadline }, metadata).finally(() => deadline.cancel());
    });
    const response = await Promise.any(responses).catch(({ errors }: AggregateError) => {
      // Our own trouble says most, and a server that is merely down says least.
      throw (
        errors.find((it) => !(it instanceof CallFailure)) ??
        errors.find((it) => it.errorClass !== 'connect_failed') ??
        errors[0]
      );
    });
    return leadersIn(response, config.tls ?? false);
  }

  async function sendToLeader(config: KafkaConfig, message: OutgoingMessage, attempt: SendAttempt): Promise<void> {
    const { deadline } = attempt;
    let known = knownLeaders.get(config);
    if (!known || performance.now() - known.askedAt > LEADERS_MAX_AGE_MS) {
      known = { leaders: lookUpLeaders(config, attempt), askedAt: performance.now() };
      knownLeaders.set(config, known);
    }
    try {
      const leaders = await deadline.race(
        known.leaders,
        () =>
          new CallFailure('connect_failed', `No Kafka broker said where the topic is within ${deadline.limitMs} ms`),
      );
      const key = message.orderingKey === null ? undefined : Buffer.from(message.orderingKey);
      const { partition, leader } = choosePartition(leaders, key);
      await ask(leader, config, attempt, ({ producer }) =>
        producer.produce({ topic: config.topic, partition, key, message, deadline }),
      );
    } catch (error) {
      const mayHaveMoved = !(error instanceof CallFailure && FAULTS_OF_THE_MESSAGE.has(error.errorClass));
      if (mayHaveMoved && knownLeaders.get(config) === known) knownLeaders.delete(config);
      throw error;
    }
  }

  /**
   * Leaders change as a matter of routine, as when brokers are restarted in turn. If the one that we knew has stepped down
   * or left, the send looks for the new one once, within the same attempt.
   */
  async function send(config: KafkaConfig, message: OutgoingMessage, attempt: SendAttempt): Promise<void> {
    const knewLeaders = knownLeaders.has(config);
    try {
      await sendToLeader(config, message, attempt);
    } catch (error) {
      if (!(error instanceof CallFailure) || attempt.deadline.expired) throw error;
      const hasLeft = knewLeaders && ['connect_failed', 'dns'].includes(error.errorClass);
      if (!hasLeft && error.code !== 'NOT_LEADER_OR_FOLLOWER') throw error;
      await sendToLeader(config, message, attempt);
    }
  }

  return { send, close: () => connections.close() };
}
