import { useState } from 'react';
import { answerOf, api, byId } from '../api/client';
import { Code } from '../ui/code';
import { DoneButton } from '../ui/dialog';
import { Checkbox, Options, SelectField } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';

export function PortalLinkForm({ tenantId }: { tenantId: string }) {
  const [url, setUrl] = useState<string>();

  async function submit(values: FormValues) {
    const body = { expires_in: values.text('expires_in'), read_only: values.checked('read_only') };
    setUrl((await answerOf(api.POST('/v1/tenants/{id}/portal-links', { ...byId(tenantId), body }))).url);
  }

  if (url) {
    return (
      <>
        <p>
          Whoever has this link can use it until it expires.{' '}
          <a href={url} target="_blank" rel="noreferrer">
            Open the portal
          </a>
        </p>
        <Code label="Portal link" text={url} />
        <DoneButton />
      </>
    );
  }
  return (
    <Form action="Make link" submit={submit}>
      <p>A portal link opens this console for one tenant, with no key to type. It also works in an iframe.</p>
      <SelectField name="expires_in" label="Expires in">
        <Options labels={{ '1h': '1 hour', '24h': '24 hours', '7d': '7 days' }} />
      </SelectField>
      <Checkbox name="read_only" label="Read-only" hint="It can change nothing, and cannot see signing secrets." />
    </Form>
  );
}
