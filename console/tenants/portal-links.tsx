import { bodyOf, api, byId } from '../api/client';
import { ActionButton } from '../forms/action-button';
import { ConfirmButton } from '../forms/confirm-button';
import { Checkbox, Options, SelectField, TextField } from '../forms/fields';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import { showOnce } from '../forms/shown-once';

export function PortalLinkForm({ tenantId }: { tenantId: string }) {
  async function submit(values: FormValues) {
    const body = {
      expires_in: values.text('expires_in'),
      read_only: values.checked('read_only'),
      actor: values.optional('actor'),
    };
    const { id, url } = await bodyOf(
      api.POST('/v1/tenants/{id}/portal-links', { ...byId(tenantId), body, headers: values.once }),
    );
    const note = (
      <p>
        Whoever has this link can use it until it expires, or is revoked by its id, <code>{id}</code>.{' '}
        <a href={url} target="_blank" rel="noreferrer">
          Open the portal
        </a>
      </p>
    );
    showOnce({ title: 'The portal link', label: 'Portal link', text: url, note });
  }

  return (
    <Form action="Make link" submit={submit} doneMessage="Link made">
      <p>
        A portal link opens these pages for one tenant, under your brand, with no key to type. It also works in an
        iframe.
      </p>
      <TextField
        name="actor"
        label="Who it is for"
        placeholder="jo@customer.example"
        hint="The audit log gives this name for what is done through the link."
      />
      <SelectField name="expires_in" label="Expires in">
        <Options labels={{ '1h': '1 hour', '24h': '24 hours', '7d': '7 days' }} />
      </SelectField>
      <Checkbox name="read_only" label="Read-only" hint="It can change nothing, and cannot see signing secrets." />
    </Form>
  );
}

export function RevokeLinksButton({ tenantId }: { tenantId: string }) {
  return (
    <ConfirmButton
      label="Revoke portal links"
      question="Revoke all of this tenant’s portal links?"
      action="Revoke links"
      run={() => bodyOf(api.DELETE('/v1/tenants/{id}/portal-links', byId(tenantId)))}
      doneMessage="Portal links revoked"
    >
      Every link made so far stops working at once. New ones can still be made. To revoke a single link, find where it
      was made in the audit log.
    </ConfirmButton>
  );
}

export function RevokeLinkButton({ id }: { id: string }) {
  return (
    <ActionButton
      look="small"
      run={() => bodyOf(api.DELETE('/v1/api-keys/{id}', byId(id)))}
      doneMessage="The link no longer works"
    >
      Revoke link
    </ActionButton>
  );
}
