import type { SQSServiceException } from '@aws-sdk/client-sqs';
import { CallFailure, type FailureClass } from '../network/call-failure';

/** By the error codes of SQS and of AWS's sign-in. The first that matches counts. */
const CAUSES: [codes: RegExp, errorClass: FailureClass, cause: string][] = [
  [
    /QueueDoesNotExist|NonExistentQueue|InvalidAddress/,
    'unroutable',
    'SQS has no such queue, or the key may not see it',
  ],
  [/AccessDenied/, 'login_failed', 'The access key may not send to this queue'],
  [
    /Token|Signature|InvalidSecurity|AccessKey|UnrecognizedClient|AuthFailure/,
    'login_failed',
    'SQS refused the access key',
  ],
  [/Throttl|OverLimit/, 'broker_unavailable', 'SQS is taking no more messages for now'],
];

function causeOf(code: string, detail: string, status: number): [FailureClass, string] {
  const known = CAUSES.find(([codes]) => codes.test(code));
  if (known) return [known[1], known[2]];
  // SQS has no code of its own for this.
  if (status === 413 || /must be shorter than|MessageTooLong/i.test(`${code} ${detail}`)) {
    return ['message_too_large', 'The message is larger than the queue takes'];
  }
  if (status === 401 || status === 403) return ['login_failed', 'SQS refused the access key'];
  if (status >= 500 || status === 429) return ['broker_unavailable', 'SQS could not take the message'];
  return ['message_refused', 'The server did not accept the message'];
}

/** The failure for an error that the SDK made of a response. Only SQS's own errors are quoted. */
export function failureOf(error: Error, status: number): CallFailure {
  const isFromSqs = (error as SQSServiceException).$fault !== undefined && error.name !== 'Unknown';
  const [code, detail] = isFromSqs ? [error.name, error.message] : ['', ''];
  const [errorClass, cause] = causeOf(code, detail, status);
  const said = isFromSqs ? `${detail} (${code})` : `it responded with HTTP ${status}, and not as SQS does`;
  return new CallFailure(errorClass, `${cause}: ${said}`);
}
