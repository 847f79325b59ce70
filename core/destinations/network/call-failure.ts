import type { BrokerErrorClass } from '../../domain/delivery/outcome';
import { OwnTrouble } from '../../domain/delivery/own-trouble';
import { tlsFaultOf } from './tls-faults';

export type FailureClass =
  'timeout' | 'connect_failed' | 'tls' | 'dns' | 'transport' | 'login_failed' | 'ssrf_rejected' | BrokerErrorClass;

/**
 * The receiver's failure, on its way up to the caller, which returns it as an outcome.
 * Any other error that a step of a call throws is Hookline's own trouble, and stays thrown.
 */
export class CallFailure extends Error {
  constructor(
    readonly errorClass: FailureClass,
    message: string,
    /** The code of the system error behind it, if there was one. */
    readonly code = '',
  ) {
    super(message);
  }
}

/** This machine ran out of something: no receiver is to blame. */
const SHORTAGES: Record<string, string> = {
  EMFILE: 'This process has run out of open files: raise its limit (ulimit -n)',
  ENFILE: 'This machine has run out of open files',
  ENOBUFS: 'This machine has run out of network buffers',
  ENOMEM: 'This machine has run out of memory',
};

const CAUSES: Record<string, string> = {
  ENOTFOUND: 'no such name',
  ENODATA: 'it has no address',
  ETIMEOUT: 'the name server did not respond',
  ESERVFAIL: 'the name server failed',
  EREFUSED: 'the name server refused the query',
  EAI_AGAIN: 'the name server did not respond',
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was reset',
  EHOSTUNREACH: 'the host is unreachable',
  ENETUNREACH: 'the network is unreachable',
  ETIMEDOUT: 'the connection timed out',
  EPIPE: 'the connection was closed while the request was being sent',
  ABORT_ERR: 'no connection was made in time',
};

/** A certificate's names end up in some messages, and the receiver chooses how long they are. */
const MAX_CAUSE_LENGTH = 300;

export function codeOf(error: unknown): string {
  return String((error as NodeJS.ErrnoException).code ?? '');
}

/** A system, OpenSSL or undici error in words, followed by its code. */
export function causeOf(error: unknown): string {
  const code = codeOf(error);
  // OpenSSL's `message` is a dump of its error queue, and `reason` the readable part.
  const { reason, message } = error as Error & { reason?: string };
  const words = (CAUSES[code] ?? tlsFaultOf(code) ?? reason ?? message).slice(0, MAX_CAUSE_LENGTH);
  return code ? `${words} (${code})` : words;
}

/** What to throw for an error met in some step of a call: the receiver's failure, unless the trouble is ours. */
export function blame(error: unknown, errorClass: FailureClass, step: string): Error {
  return shortageOf(error) ?? new CallFailure(errorClass, `${step}: ${causeOf(error)}`, codeOf(error));
}

/** Our own trouble if the error says that this machine ran out of something, else null. */
export function shortageOf(error: unknown): OwnTrouble | null {
  const code = codeOf(error);
  return SHORTAGES[code] ? new OwnTrouble('resources', `${SHORTAGES[code]} (${code})`) : null;
}
