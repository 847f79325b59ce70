import { useState } from 'react';
import { answerOf, api, byId } from '../api/client';
import type { ApiKey } from '../api/resources';
import { useCaller } from '../session/caller';
import { replaceKey } from '../session/credentials';
import { TenantField } from '../tenants/tenant-choice';
import { Code } from '../ui/code';
import { DoneButton } from '../ui/dialog';
import { SelectField, TextField } from '../ui/fields';
import { Form } from '../ui/form';
import { editableTime, type FormValues } from '../ui/form-values';
import { Notice } from '../ui/notice';

export const ROLES: Record<ApiKey['role'], { label: string; may: string }> = {
  publisher: { label: 'Publisher', may: 'Publishes events, and does nothing else.' },
  tenant: { label: 'Tenant', may: 'Manages one tenant’s endpoints, and reads its deliveries, events and alerts.' },
  admin: { label: 'Admin', may: 'Does everything, for every tenant.' },
};

export function NewKeyForm({ tenantId }: { tenantId?: string }) {
  const [role, setRole] = useState<ApiKey['role']>(tenantId ? 'tenant' : 'publisher');
  const [made, setMade] = useState<string>();
  async function submit(values: FormValues) {
    const body = { ...changeableFields(values), role, tenant_id: values.optional('tenant_id') };
    setMade((await answerOf(api.POST('/v1/api-keys', { body }))).key);
  }
  if (made) return <ShownOnce text={made} />;
  return (
    <Form action="Make key" submit={submit}>
      <SelectField
        name="role"
        label="Role"
        hint={ROLES[role].may}
        value={role}
        onChange={(event) => setRole(event.target.value as ApiKey['role'])}
      >
        {Object.entries(ROLES).map(([value, { label }]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </SelectField>
      {role === 'tenant' && <TenantField initial={tenantId} />}
      <ChangeableFields />
    </Form>
  );
}

export function EditKeyForm({ apiKey }: { apiKey: ApiKey }) {
  const submit = (values: FormValues) =>
    answerOf(api.PATCH('/v1/api-keys/{id}', { ...byId(apiKey.id), body: changeableFields(values, apiKey) }));
  return (
    <Form action="Save" submit={submit} doneMessage="Saved">
      <ChangeableFields apiKey={apiKey} />
    </Form>
  );
}

export function RotateKeyForm({ apiKey }: { apiKey: ApiKey }) {
  const { key_id } = useCaller();
  const [made, setMade] = useState<string>();
  async function submit() {
    const { key } = await answerOf(api.POST('/v1/api-keys/{id}/rotate', byId(apiKey.id)));
    // Otherwise rotating one's own key would sign one out before the new key could be read.
    if (apiKey.id === key_id) replaceKey(key);
    setMade(key);
  }
  if (made) return <ShownOnce text={made} />;
  return (
    <Form action="Rotate key" destructive submit={submit}>
      <p>The present key stops working at once. The new one keeps its id, its scopes and the endpoints that it owns.</p>
    </Form>
  );
}

function ChangeableFields({ apiKey }: { apiKey?: ApiKey }) {
  return (
    <>
      <TextField name="name" label="Name" placeholder="Billing service" defaultValue={apiKey?.name ?? ''} />
      <TextField
        name="scopes"
        label="Scopes"
        required
        defaultValue={apiKey?.scopes.join(', ') ?? '*'}
        hint="The event types that it covers, such as invoice.* or invoice.paid. A lone * covers all."
      />
      <TextField
        name="expires_at"
        label="Expires"
        type="datetime-local"
        defaultValue={editableTime(apiKey?.expires_at)}
        hint="Leave blank for never."
      />
    </>
  );
}

/** The field holds no seconds, so an expiry that was left alone is kept as it is. */
const changeableFields = (values: FormValues, before?: ApiKey) => ({
  name: values.optional('name') ?? null,
  scopes: values.list('scopes'),
  expires_at:
    (values.text('expires_at') === editableTime(before?.expires_at) ? before?.expires_at : values.time('expires_at')) ??
    null,
});

function ShownOnce({ text }: { text: string }) {
  return (
    <>
      <Notice tone="warning" title="Copy this key now: it cannot be shown again" />
      <Code label="API key" text={text} />
      <DoneButton />
    </>
  );
}
