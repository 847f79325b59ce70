import type { Options } from 'amqplib';
import type { Network, OutgoingMessage, SendAttempt, Sender } from '../kind';
import { hostAndPortOf } from '../messaging/broker-address';
import { connectAndLogIn, notConnectedInTime } from '../messaging/broker-login';
import { SharedConnections } from '../messaging/shared-connections';
import { parseBrokerUrl } from './broker-url';
import { blocked, notConfirmed } from './failures';
import type { RabbitMqConfig } from './kind';
import { Publisher } from './publisher';

function propertiesOf(message: OutgoingMessage): Options.Publish {
  const headers = message.headers();
  return {
    headers,
    contentType: headers['content-type'],
    messageId: message.eventId,
    type: message.eventType,
    timestamp: Math.floor(Date.now() / 1000),
  };
}

export function createRabbitMqSender(network: Network): Sender<RabbitMqConfig> {
  const connections = new SharedConnections<{ publisher: Publisher; address: string }>(({ publisher }) =>
    publisher.close(),
  );

  function open(config: RabbitMqConfig, attempt: SendAttempt, onClose: () => void) {
    const url = parseBrokerUrl(config.url);
    return connectAndLogIn(network, url.server, attempt, async (socket, address) => {
      socket.once('close', onClose);
      return { publisher: await Publisher.logIn(socket, url), address };
    });
  }

  function send(config: RabbitMqConfig, message: OutgoingMessage, attempt: SendAttempt): Promise<void> {
    const { deadline, identity, connectTimeoutMs } = attempt;
    return connections.use(
      [config.url, identity.id, connectTimeoutMs],
      (discard) => open(config, attempt, discard),
      async (opening, discard) => {
        const { publisher, address } = await deadline.race(opening, () =>
          notConnectedInTime(hostAndPortOf(parseBrokerUrl(config.url).server), deadline.limitMs),
        );
        attempt.remoteIp = address;
        if (publisher.blockedBy !== null) throw blocked(publisher.blockedBy);
        const publication = {
          exchange: config.exchange ?? '',
          routingKey: config.routing_key ?? message.eventType,
          body: message.body,
          properties: () => propertiesOf(message),
        };
        await deadline.race(publisher.publish(publication, deadline), () => {
          if (publisher.blockedBy !== null) return blocked(publisher.blockedBy);
          // A connection can die without a sign, so the next send makes a new one.
          discard();
          return notConfirmed(deadline.limitMs);
        });
      },
    );
  }

  return { send, close: () => connections.close() };
}
