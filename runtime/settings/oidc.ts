import type { OidcSettings } from '../../api/oidc';
import { StartupError } from '../startup-error';
import { type Environment, readSetting } from './read-setting';

/** Null when no provider is set. */
export function readOidc(env: Environment): OidcSettings | null {
  const issuer = readSetting(env, 'HOOKLINE_OIDC_ISSUER');
  const clientId = readSetting(env, 'HOOKLINE_OIDC_CLIENT_ID');
  const clientSecret = readSetting(env, 'HOOKLINE_OIDC_CLIENT_SECRET');
  const admins = readSetting(env, 'HOOKLINE_OIDC_ADMINS') ?? [];
  const viewers = readSetting(env, 'HOOKLINE_OIDC_VIEWERS') ?? [];
  const listsAnybody = admins.length + viewers.length > 0;
  if (issuer === null) {
    if (!clientId && !clientSecret && !listsAnybody) return null;
    throw new StartupError('HOOKLINE_OIDC_ISSUER must be set beside the other HOOKLINE_OIDC_ settings.');
  }
  if (clientId === null) throw new StartupError('HOOKLINE_OIDC_CLIENT_ID must be set beside HOOKLINE_OIDC_ISSUER.');
  if (listsAnybody) return { issuer, clientId, clientSecret, admins, viewers };
  throw new StartupError('HOOKLINE_OIDC_ADMINS or HOOKLINE_OIDC_VIEWERS must list somebody, or nobody could sign in.');
}
