import { bodyOf, api, Refusal, statusOf } from '../api/client';
import { Checkbox, TextField } from '../forms/fields';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import logo from '../logo.svg';
import { Notice } from '../ui/notice';
import { keepKey } from './credentials';
import { ProviderSignIn } from './provider-sign-in';

export function SignIn({ keyEnded }: { keyEnded: boolean }) {
  return (
    <main className="doorway">
      <title>Sign in · Hookline</title>
      <div className="card stack">
        <h1 className="brand">
          <img src={logo} alt="" /> Sign in to Hookline
        </h1>
        {keyEnded && <Notice tone="warning" title="Your key or session has expired, or was rotated or revoked" />}
        <ProviderSignIn />
        <Form action="Sign in" submit={signIn}>
          <TextField
            name="key"
            label="API key"
            type="password"
            autoComplete="current-password"
            required
            autoFocus
            hint={
              <>
                An admin, viewer or tenant key. The first admin key is in <code>admin.key</code>, in the data folder.
              </>
            }
          />
          <Checkbox name="remember" label="Stay signed in on this device" />
        </Form>
      </div>
    </main>
  );
}

async function signIn(values: FormValues) {
  const key = values.text('key').replace(/^Bearer\s+/i, '');
  const unknownKey = new Refusal('That key is not known. It may have expired or been revoked.', { field: 'key' });
  if (/[^ -~]/.test(key)) throw unknownKey;

  await bodyOf(api.GET('/v1/me', { headers: { Authorization: `Bearer ${key}` } })).catch((error) => {
    if (statusOf(error) === 401) throw unknownKey;
    if (statusOf(error) !== 403) throw error;
    throw new Refusal(
      'A publisher key can only publish, and a monitor key only reads metrics. Use an admin, viewer or tenant key.',
      { field: 'key' },
    );
  });
  keepKey(key, { beyondThisTab: values.checked('remember') });
  // A fresh page, so that nothing read with an earlier key is left in memory.
  location.reload();
}
