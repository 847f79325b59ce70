// What a kind of destination, such as SQS, must provide. Each kind is a folder beside this file, listed in kinds.ts.
import type { Socket } from 'node:net';
import type { z } from 'zod';
import type { Exchange } from '../domain/delivery/outcome';
import type { DestinationConfig } from '../domain/endpoint/receiver';
import type { AddressGuard } from './network/address-guard';
import type { Deadline } from './network/deadline';
import type { Route } from './network/route';
import type { Server } from './network/server';
import type { TlsIdentity } from './network/tls-identity';

export interface DestinationKind<Config extends DestinationConfig = DestinationConfig> {
  /**
   * A strict object whose `type` is a literal. The API's checks and description, the forms and the docs all come from
   * it, so give it and each field a `title` and a `description`. Mark credentials as secret-fields.ts says.
   */
  schema: z.ZodObject & z.ZodType<Config>;
  /** Its consumers come for their messages. Its sender only gives each one back, ready to be fetched. */
  isPulled?: true;
  /** Where messages go, as `scheme://host/…` with no credential. Lists, the log and mails show it. */
  address(config: Config): string;
  /** The servers that it first connects to. The address guard checks them when the endpoint is saved. */
  servers(config: Config): Server[];
  /** Called once, before the first send. `require` the sender here, so that its library is not loaded at start-up. */
  createSender(network: Network): Sender<Config>;
}

export interface Sender<Config extends DestinationConfig = DestinationConfig> {
  /**
   * Sends once, and resolves when the destination has acknowledged the message. Throws a `CallFailure` if the
   * destination is at fault. Any other error is taken for our own trouble, which is retried without end.
   * `config` is the same object for as long as the endpoint is unchanged.
   */
  send(config: Config, message: OutgoingMessage, attempt: SendAttempt): Promise<void | Exchange['toFetch']>;
  close(): Promise<void>;
}

export interface OutgoingMessage {
  eventId: string;
  eventType: string;
  /** Null if the event has none. On an ordered endpoint such events share the empty key. */
  orderingKey: string | null;
  body: Buffer;
  /**
   * The signature's headers first, then `content-type`, the trace context and the endpoint's own headers. Call it just
   * before sending: it dates the signature, and records that the message went out.
   */
  headers(): Record<string, string>;
}

export interface SendAttempt {
  /** Bounds the whole send: wait for each step with `deadline.race`. */
  deadline: Deadline;
  connectTimeoutMs: number;
  /** The endpoint's `tls` settings: its private CA and client certificate, if it has any. */
  identity: TlsIdentity;
  /** For the log: set it to the IP address of the server that the message goes to. */
  remoteIp: string | null;
}

/** The only way out: every connection passes the address guard, and goes through the egress proxy if there is one. */
export interface Network {
  guard: AddressGuard;
  route: Route;
  /** Opens a connection, with TLS if the server is `secure`, within `connectTimeoutMs`. Throws a `CallFailure`. */
  connect(
    server: Server,
    options: Pick<SendAttempt, 'identity' | 'connectTimeoutMs'>,
  ): Promise<{ socket: Socket; address: string }>;
}
