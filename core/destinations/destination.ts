import type { Exchange } from '../domain/delivery/outcome';
import type { Message, Receiver } from '../domain/endpoint/receiver';

/** Where messages go. The retry rules read its neutral outcome, and know nothing of its protocol. */
export interface Destination {
  /**
   * Signs the message and sends it. A receiver's failure is a returned value, and our own trouble throws.
   * Pass the same `Receiver` object for as long as the endpoint is unchanged: its keys and tokens are cached by it.
   */
  send(receiver: Receiver, message: Message): Promise<Exchange>;
  /** Closes idle connections. Calls in flight finish, and then close theirs. */
  close(): Promise<void>;
}
