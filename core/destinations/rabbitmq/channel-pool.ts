// RabbitMQ reports a missing exchange, a lack of rights or an oversized message by closing the channel, and does not say
// which message was at fault. So each message has a channel to itself until it is confirmed, and fails no other.
import type { ChannelModel, ConfirmChannel } from 'amqplib';

/** What has happened on a channel since its message was published. */
export interface PooledChannel {
  channel: ConfirmChannel;
  isReturned: boolean;
  isClosed: boolean;
  /** Set if the broker closed this channel alone. */
  error: Error | null;
}

export class ChannelPool {
  private readonly idle: PooledChannel[] = [];
  private readonly waiting: (() => void)[] = [];
  /** Idle, in use or being opened. */
  private count = 0;
  /** The broker's limit on channels, which amqplib shows only by failing to open one more. */
  private limit = Infinity;

  constructor(private readonly connection: ChannelModel) {}

  /** Waits for a channel if the broker allows no more. Throws if the connection is closed. */
  async take(): Promise<PooledChannel> {
    for (;;) {
      const idle = this.idle.pop();
      if (idle?.isClosed) this.count--;
      else if (idle) return idle;
      else if (this.count >= this.limit) await new Promise<void>((resolve) => this.waiting.push(resolve));
      else {
        const opened = await this.open();
        if (opened) return opened;
      }
    }
  }

  giveBack(pooled: PooledChannel): void {
    pooled.isReturned = false;
    this.idle.push(pooled);
    this.waiting.shift()?.();
  }

  /** Null if it could not be opened, but there are others to wait for. */
  private async open(): Promise<PooledChannel | null> {
    this.count++;
    try {
      const channel = await this.connection.createConfirmChannel();
      const pooled: PooledChannel = { channel, isReturned: false, isClosed: false, error: null };
      channel.on('return', () => (pooled.isReturned = true));
      channel.on('error', (error) => (pooled.error = error));
      channel.on('close', () => (pooled.isClosed = true));
      return pooled;
    } catch (error) {
      this.count--;
      if (this.count > 0) {
        this.limit = this.count;
        return null;
      }
      this.waiting.shift()?.();
      throw error;
    }
  }
}
