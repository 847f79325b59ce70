import type { Exchange } from '../domain/delivery/outcome';
import type { Message, Receiver } from '../domain/endpoint/receiver';

/** How far a connection to a receiver got. */
export type Reach = 'reached' | 'dns' | 'connect_failed' | 'refused_by_guard';

/** Where messages go. The retry rules read its neutral outcome, and know nothing of its protocol. */
export interface Destination<Sent = Message> {
  /**
   * Sends the message once. A receiver's failure is a returned value, and our own trouble throws `OwnTrouble`.
   * Pass the same `Receiver` object for as long as the endpoint is unchanged: its keys and tokens are cached by it.
   */
  send(receiver: Receiver, message: Sent): Promise<Exchange>;
  /**
   * Resolves the receiver's name, and opens and closes one TCP connection by the route that a call would take. It sends
   * nothing, so it can test our own network on any receiver. Our own trouble throws, as in `send`.
   */
  reach(receiver: Receiver, timeoutMs: number): Promise<Reach>;
  /** Closes idle connections. Calls in flight finish, and then close theirs. */
  close(): Promise<void>;
}

/** What each kind of destination is given to send. It needs to know nothing of wires or secrets. */
export interface SignedMessage extends Omit<Message, 'wire' | 'body' | 'deliveryId' | 'attemptNumber' | 'retryReason'> {
  /** The bytes that are signed. */
  body: Buffer;
  /** The signature's headers, dated now. Call it at the moment of sending, and again if the message is sent again. */
  signatureHeaders(): Record<string, string>;
}
