// Sign-in to the console through OpenID Connect: the authorization code flow, with PKCE. It ends by sending the browser
// to the console with a session's key, or the reason why there is none, in the fragment.
import { parse as parseCookies } from 'cookie';
import express from 'express';
import type { Logger } from 'pino';
import { MINUTE } from '../core/domain/duration';
import { roleOf, type Staff } from '../core/domain/staff';
import { startSession } from '../core/operations/accounts/sessions';
import type { Services } from './http/route';

type Client = typeof import('openid-client', { with: { 'resolution-mode': 'import' } });

export interface OidcSettings extends Staff {
  issuer: string;
  clientId: string;
  /** Null for a public client. */
  clientSecret: string | null;
}

/** What the browser keeps, encrypted, while it is at the provider. */
interface Checks {
  pkceCodeVerifier: string;
  expectedState: string;
  expectedNonce: string;
}

const COOKIE = 'hookline_sign_in';
const CALLBACK_PATH = '/auth/oidc/callback';

/** Why a sign-in did not succeed. The console has a sentence for each. */
type Refusal = 'not_allowed' | 'expired' | 'provider_failed';

export function oidcRouter(oidc: OidcSettings, { store, site }: Services, log: Logger): express.Router {
  const client = require('openid-client') as Client;
  const baseOf = (request: express.Request) => site.publicUrl ?? `http://${request.headers.host}`;

  /** The provider is asked at each sign-in, so one that is down or has moved never stops Hookline from starting. */
  async function discover() {
    const issuer = new URL(oidc.issuer);
    // The settings allow plain http on loopback alone.
    const options = { timeout: 10, execute: issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [] };
    const { clientId, clientSecret } = oidc;
    const metadata = (await client.discovery(issuer, clientId, undefined, undefined, options)).serverMetadata();
    const takesBasic = metadata.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true;
    const withSecret = takesBasic ? client.ClientSecretBasic : client.ClientSecretPost;
    const login = clientSecret === null ? client.None() : withSecret(clientSecret);
    const config = new client.Configuration(metadata, clientId, undefined, login);
    config.timeout = options.timeout;
    for (const apply of options.execute) apply(config);
    return config;
  }

  function cookieOptions(request: express.Request): express.CookieOptions {
    const { protocol, pathname } = new URL(baseOf(request) + CALLBACK_PATH);
    return { httpOnly: true, sameSite: 'lax', secure: protocol === 'https:', path: pathname };
  }

  async function start(request: express.Request, response: express.Response): Promise<string> {
    const config = await discover();
    const checks: Checks = {
      pkceCodeVerifier: client.randomPKCECodeVerifier(),
      expectedState: client.randomState(),
      expectedNonce: client.randomNonce(),
    };
    const sealed = store.cipher.seal(JSON.stringify(checks), COOKIE);
    response.cookie(COOKIE, sealed, { ...cookieOptions(request), maxAge: 10 * MINUTE });
    // Providers refuse a scope that they do not know.
    const hasGroups = config.serverMetadata().scopes_supported?.includes('groups');
    return client.buildAuthorizationUrl(config, {
      redirect_uri: baseOf(request) + CALLBACK_PATH,
      scope: `openid email profile${hasGroups ? ' groups' : ''}`,
      code_challenge: await client.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
      code_challenge_method: 'S256',
      state: checks.expectedState,
      nonce: checks.expectedNonce,
    }).href;
  }

  const refused = (request: express.Request, why: Refusal) => `${baseOf(request)}/#sign_in_error=${why}`;

  async function finish(request: express.Request, response: express.Response): Promise<string> {
    const sealed = parseCookies(request.headers.cookie ?? '')[COOKIE];
    if (!sealed) return refused(request, 'expired');
    response.clearCookie(COOKIE, cookieOptions(request));
    const checks: Checks = JSON.parse(store.cipher.open(sealed, COOKIE));
    const config = await discover();
    const calledUrl = new URL(baseOf(request) + CALLBACK_PATH);
    calledUrl.search = new URL(request.url, calledUrl).search;
    const tokens = await client.authorizationCodeGrant(config, calledUrl, checks);

    // Providers differ in which claims they put in the ID token and which in the user's profile.
    const idToken = tokens.claims()!;
    const hasProfile = config.serverMetadata().userinfo_endpoint !== undefined;
    const profile = hasProfile ? await client.fetchUserInfo(config, tokens.access_token, idToken.sub) : {};
    const role = roleOf(oidc, idToken) === 'admin' ? 'admin' : (roleOf(oidc, profile) ?? roleOf(oidc, idToken));
    const claims: Record<string, unknown> = { ...profile, ...idToken };
    const name = String(claims.email ?? claims.preferred_username ?? claims.sub);
    if (role) return `${baseOf(request)}/#session=${await startSession(store, name, role)}`;
    log.warn({ user: name }, 'A sign-in was refused: the user has no listed group or verified, listed address');
    return refused(request, 'not_allowed');
  }

  const redirecting =
    (step: typeof start): express.RequestHandler =>
    async (request, response) => {
      const location = await step(request, response).catch((error: Error & { error?: string }) => {
        log.warn({ cause: error.error ?? String(error.cause ?? '') }, `A sign-in failed: ${error.message}`);
        return refused(request, error.error === 'access_denied' ? 'not_allowed' : 'provider_failed');
      });
      response.status(303).location(location).set('Cache-Control', 'no-store').end();
    };

  return express.Router().get('/auth/oidc', redirecting(start)).get(CALLBACK_PATH, redirecting(finish));
}
