import { useState } from 'react';
import { bodyOf, api, byId } from '../api/client';
import type { ApiKey, BodyOf } from '../api/resources';
import { ListField, Options, SelectField, TextField } from '../forms/fields';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import { showOnce } from '../forms/shown-once';
import { useCaller } from '../session/caller';
import { replaceKey } from '../session/credentials';
import { TenantField } from '../tenants/tenant-choice';
import { editableTime } from '../ui/local-time';
import { Notice } from '../ui/notice';
import { ROLES } from './roles';

const ROLE_LABELS = Object.fromEntries(Object.entries(ROLES).map(([role, { label }]) => [role, label]));

export function NewKeyForm({ tenantId }: { tenantId?: string }) {
  const [role, setRole] = useState<ApiKey['role']>(tenantId ? 'tenant' : 'publisher');
  const { may, tenant } = ROLES[role];
  async function submit(values: FormValues) {
    const body = { ...editedFields(values), role, tenant_id: values.optional('tenant_id') };
    showKey('Your new key', await bodyOf(api.POST('/v1/api-keys', { body, headers: values.once })));
  }
  return (
    <Form action="Make key" submit={submit} doneMessage="Key made">
      <SelectField
        name="role"
        label="Role"
        hint={may}
        value={role}
        onChange={(event) => setRole(event.target.value as ApiKey['role'])}
      >
        <Options labels={ROLE_LABELS} />
      </SelectField>
      {tenant !== 'never' && (
        <TenantField key={tenant} initial={tenantId} none={tenant === 'optionally' ? 'All tenants' : undefined} />
      )}
      <ChangeableFields role={role} />
    </Form>
  );
}

export function EditKeyForm({ apiKey }: { apiKey: ApiKey }) {
  const submit = (values: FormValues) =>
    bodyOf(api.PATCH('/v1/api-keys/{id}', { ...byId(apiKey.id), body: editedFields(values, apiKey) }));
  return (
    <Form action="Save" submit={submit} doneMessage="Saved">
      <ChangeableFields role={apiKey.role} apiKey={apiKey} />
    </Form>
  );
}

export function RotateKeyForm({ apiKey }: { apiKey: ApiKey }) {
  const { key_id } = useCaller();
  async function submit({ once }: FormValues) {
    const rotated = await bodyOf(api.POST('/v1/api-keys/{id}/rotate', { ...byId(apiKey.id), headers: once }));
    // Otherwise rotating one's own key would sign one out.
    if (apiKey.id === key_id) replaceKey(rotated.key);
    showKey(`${apiKey.name || 'The key'} was rotated`, rotated);
  }
  return (
    <Form action="Rotate key" destructive submit={submit} doneMessage="Key rotated">
      <p>The present key stops working at once. The new one keeps its id, its scopes and the endpoints that it owns.</p>
    </Form>
  );
}

function ChangeableFields({ role, apiKey }: { role: ApiKey['role']; apiKey?: ApiKey }) {
  return (
    <>
      <TextField name="name" label="Name" placeholder="Billing service" defaultValue={apiKey?.name ?? ''} />
      {ROLES[role].tenant !== 'never' && (
        <ListField
          name="scopes"
          label="Scopes"
          required
          initial={apiKey?.scopes ?? ['*']}
          hint="The event types that it covers, such as invoice.* or invoice.paid. A lone * covers all."
        />
      )}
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

const editedFields = (values: FormValues, before?: ApiKey) =>
  values.edited<BodyOf<'/v1/api-keys/{id}', 'patch'>>({
    name: () => values.optional('name') ?? null,
    scopes: () => values.list('scopes', before?.scopes),
    expires_at: () => values.time('expires_at') ?? null,
  });

function showKey(title: string, { key }: { key: string }) {
  const note = <Notice tone="warning" title="Copy this key now: it cannot be shown again" />;
  showOnce({ title, label: 'API key', text: key, note });
}
