import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ChannelModel, connect, type Options } from 'amqplib';
import type { Deadline } from '../network/deadline';
import type { BrokerUrl } from './broker-url';
import { ChannelPool, type PooledChannel } from './channel-pool';
import { channelFailure, connectionLost, loginFailure, nacked, unroutable, unwritable } from './failures';
import { bridgeTo } from './loopback-bridge';

const GOODBYE_MS = 1000;

export interface Publication {
  exchange: string;
  routingKey: string;
  body: Buffer;
  /** Called just before the message is sent. */
  properties(): Options.Publish;
}

/** One logged-in connection to RabbitMQ, which publishes with confirms. */
export class Publisher {
  /** Why the broker is not reading from publishers, such as "low on memory", while that lasts. */
  blockedBy: string | null = null;
  private closedBy: Error | undefined;
  private isClosed = false;
  private readonly channels: ChannelPool;

  private constructor(
    private readonly connection: ChannelModel,
    private readonly socket: Socket,
  ) {
    this.channels = new ChannelPool(connection);
    connection.on('blocked', (reason) => (this.blockedBy = reason));
    connection.on('unblocked', () => (this.blockedBy = null));
    connection.on('error', () => socket.destroy());
    connection.on('close', (error) => {
      this.isClosed = true;
      this.closedBy = error;
      socket.destroy();
    });
  }

  /** Logs in over `socket`, which is destroyed when the connection ends. */
  static async logIn(socket: Socket, { server, username, password, virtualHost }: BrokerUrl): Promise<Publisher> {
    const port = await bridgeTo(socket);
    const login = { hostname: '127.0.0.1', port, username, password, vhost: encodeURIComponent(virtualHost) };
    const connection = await connect(login, { noDelay: true }).catch((error) => {
      throw loginFailure(error, server, virtualHost);
    });
    return new Publisher(connection, socket);
  }

  /** Resolves when the message is in a queue. If the deadline passes while it waits for a channel, it is never sent. */
  async publish(publication: Publication, deadline: Deadline): Promise<void> {
    const pooled = await this.channels.take().catch(() => {
      throw connectionLost(this.closedBy);
    });
    try {
      if (deadline.expired) return;
      const isConfirmed = await this.send(pooled, publication);
      if (pooled.error) throw channelFailure(pooled.error, publication.exchange);
      if (pooled.isReturned) throw unroutable(publication.exchange, publication.routingKey);
      if (!isConfirmed) throw pooled.isClosed ? connectionLost(this.closedBy) : nacked();
    } finally {
      this.channels.giveBack(pooled);
    }
  }

  async close(): Promise<void> {
    const goodbye = this.connection.close().catch(() => {});
    await Promise.race([goodbye, sleep(GOODBYE_MS, null, { ref: false })]);
    this.socket.destroy();
  }

  private send({ channel }: PooledChannel, { exchange, routingKey, body, properties }: Publication): Promise<boolean> {
    const options = { ...properties(), mandatory: true, persistent: true };
    return new Promise((resolve, reject) => {
      try {
        channel.publish(exchange, routingKey, body, options, (error) => resolve(!error));
      } catch (error) {
        reject(this.isClosed ? connectionLost(this.closedBy) : unwritable(error as Error));
      }
    });
  }
}
