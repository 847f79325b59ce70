import type { OAuth2Login } from '../../domain/endpoint/receiver';
import { CallFailure } from '../network/call-failure';
import type { Deadline } from '../network/deadline';
import { basic, parseTarget } from './receiver-url';
import type { RawResponse } from './response-reader';
import type { TlsIdentity } from '../network/tls-identity';
import type { Transport } from './transport';

/** One endpoint's OAuth2 access tokens, got with the client credentials grant (RFC 6749, section 4.4). */
export interface AccessTokens {
  /** The token from an earlier call, if it is still good. */
  cached(): string | null;
  /** The cached token, or a new one. Throws a `CallFailure` that says that it was the token that failed. */
  get(deadline: Deadline, connectTimeoutMs: number): Promise<string>;
  /** Drops a token that the receiver turned down, unless another call has replaced it already. */
  discard(token: string): void;
}

interface Token {
  value: string;
  renewAt: number;
}

interface Dependencies {
  oauth2: OAuth2Login;
  identity: TlsIdentity;
  transport: Transport;
  userAgent: string;
}

const FORM_HEADERS = ['content-type', 'application/x-www-form-urlencoded', 'accept', 'application/json'];
const MAX_RESPONSE_BYTES = 64 * 1024;
const ASSUMED_LIFETIME_MS = 3_600_000;
const RENEW_EARLY_MS = 30_000;
/** Only these are quoted from a refusal: the rest of it is the server's own text, and may repeat the secret. */
const ERROR_CODES =
  /^(invalid_(request|client|grant|scope|target|resource)|unauthorized_client|unsupported_grant_type|access_denied)$/;

export function createAccessTokens({ oauth2, identity, transport, userAgent }: Dependencies): AccessTokens {
  const { client_id, client_secret, scope, extra_params } = oauth2;
  const target = parseTarget(oauth2.token_url);
  let latest: Token | null = null;
  let underWay: Promise<Token> | null = null;

  /** Every server should take the credentials as Basic, but some take them only in the form. */
  async function fetchToken(deadline: Deadline, connectTimeoutMs: number): Promise<Token> {
    const grant = { ...extra_params, grant_type: 'client_credentials', ...(scope && { scope }) };
    const ask = (credentialHeader: string[], credentialFields: Record<string, string>) =>
      transport.post({
        target,
        identity,
        headers: () => [...FORM_HEADERS, 'user-agent', userAgent, ...credentialHeader],
        body: Buffer.from(new URLSearchParams({ ...grant, ...credentialFields }).toString()),
        keepBytes: MAX_RESPONSE_BYTES,
        connectTimeoutMs,
        deadline,
      });

    try {
      let response = await ask(['authorization', basic(formEncoded(client_id), formEncoded(client_secret))], {});
      if (response.status === 400 || response.status === 401) response = await ask([], { client_id, client_secret });
      return (latest = tokenIn(response));
    } catch (error) {
      throw error instanceof CallFailure ? tokenFailure(error) : error;
    } finally {
      underWay = null;
    }
  }

  function tokenFailure({ errorClass, message }: CallFailure): CallFailure {
    return new CallFailure(errorClass, `Could not get an OAuth2 token from ${target.origin}. ${message}`);
  }

  const cached = () => (latest && Date.now() < latest.renewAt ? latest.value : null);

  return {
    cached,

    async get(deadline, connectTimeoutMs) {
      const known = cached();
      if (known !== null) return known;
      const outOfTime = () => tokenFailure(new CallFailure('timeout', `None came within ${deadline.limitMs} ms`));
      const token = underWay ? deadline.race(underWay, outOfTime) : (underWay = fetchToken(deadline, connectTimeoutMs));
      return (await token).value;
    },

    discard(token) {
      if (latest?.value === token) latest = null;
    },
  };
}

function tokenIn({ status, body }: RawResponse): Token {
  const { access_token: value, expires_in, error } = fieldsOf(body);
  if (status >= 300) {
    const code = typeof error === 'string' && ERROR_CODES.test(error) ? ` (${error})` : '';
    throw new CallFailure('login_failed', `It responded with HTTP ${status}${code}`);
  }
  if (typeof value !== 'string' || !/^[ -~]+$/.test(value)) {
    throw new CallFailure('login_failed', 'Its response is not JSON with a usable access_token');
  }
  const seconds = typeof expires_in === 'string' ? parseFloat(expires_in) : expires_in;
  const lifetimeMs = typeof seconds === 'number' && seconds >= 0 ? seconds * 1000 : ASSUMED_LIFETIME_MS;
  return { value, renewAt: Date.now() + lifetimeMs - Math.min(RENEW_EARLY_MS, lifetimeMs / 2) };
}

function fieldsOf(body: Buffer): Record<string, unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(body)) ?? {};
  } catch {
    return {};
  }
}

function formEncoded(text: string): string {
  return new URLSearchParams({ '': text }).toString().slice(1);
}
