export type VerificationErrorCode =
  /** The request has no signature, or lacks a header that goes with it. */
  | 'missing_header'
  | 'malformed_header'
  /** No signature matches any of the secrets. */
  | 'invalid_signature'
  /** Genuine, but signed too long ago or too far ahead: a replayed request, or a wrong clock. */
  | 'timestamp_out_of_range'
  /** Genuine, but not JSON. */
  | 'invalid_json'
  | 'body_too_large'
  /** The receiver's own mistake: the body was parsed before it was verified. */
  | 'body_not_raw'
  /** The receiver's own mistake: the secret is missing or malformed. */
  | 'invalid_secret';

export class WebhookVerificationError extends Error {
  override readonly name = 'WebhookVerificationError';

  constructor(
    readonly code: VerificationErrorCode,
    message: string,
  ) {
    super(message);
  }
}
