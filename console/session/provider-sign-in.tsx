import { useQuery } from '@tanstack/react-query';
import { Notice } from '../ui/notice';
import { pathInApp } from './base-path';
import { rememberPage, signInError } from './credentials';

const FAILED = 'The sign-in through your provider failed. The server’s log has the cause.';
const ERRORS = new Map([
  ['not_allowed', 'That account is not allowed to sign in here. Ask an admin to list its group or its address.'],
  ['expired', 'The sign-in took too long, or began at another address. Try again.'],
]);

/** The way in through OpenID Connect. It shows nothing unless the server has a provider. */
export function ProviderSignIn() {
  const methods = useQuery({
    queryKey: ['sign-in methods'],
    queryFn: async (): Promise<{ oidc: boolean }> => (await fetch(pathInApp('/auth/methods'))).json(),
    refetchInterval: false,
  });
  if (!methods.data?.oidc) return null;
  return (
    <>
      {signInError && <Notice tone="warning" title={ERRORS.get(signInError) ?? FAILED} />}
      <a className="button primary" href={pathInApp('/auth/oidc')} onClick={rememberPage}>
        Sign in with single sign-on
      </a>
      <p className="muted">Or use a key:</p>
    </>
  );
}
