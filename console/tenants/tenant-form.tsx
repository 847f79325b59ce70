import { useLocation } from 'wouter';
import { bodyOf, api, byId } from '../api/client';
import type { BodyOf, Tenant } from '../api/resources';
import { TextField } from '../forms/fields';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import { PolicyField } from '../policies/policy-field';
import { tenantPath } from '../shell/paths';

const DEFAULT_QUOTA = 100;

/** Changes `tenant`, or without one makes a new tenant and opens it. */
export function TenantForm({ tenant }: { tenant?: Tenant }) {
  const [, navigate] = useLocation();

  async function submit(values: FormValues) {
    const addresses = (name: string) =>
      values.isEdited(name) ? (values.text(name).match(/[^\s,;]+/g) ?? []) : undefined;
    const fields = values.edited<BodyOf<'/v1/tenants/{id}', 'patch'>>({
      name: () => values.optional('name') ?? null,
      contacts: () => ({ technical: addresses('contacts.technical'), admins: addresses('contacts.admins') }),
      endpoint_quota: () => values.number('endpoint_quota') ?? DEFAULT_QUOTA,
      default_policy: () => values.optional('default_policy') ?? null,
    });
    if (tenant) return bodyOf(api.PATCH('/v1/tenants/{id}', { ...byId(tenant.id), body: fields }));
    const body = { ...fields, id: values.optional('id') };
    navigate(tenantPath((await bodyOf(api.POST('/v1/tenants', { body, headers: values.once }))).id));
  }

  return (
    <Form action={tenant ? 'Save' : 'Add tenant'} submit={submit} doneMessage={tenant ? 'Saved' : 'Tenant added'}>
      <TextField name="name" label="Name" defaultValue={tenant?.name ?? ''} />
      {!tenant && (
        <TextField name="id" label="Id" hint="Your own id for this customer. Leave blank to have one made." />
      )}
      <TextField
        name="contacts.technical"
        label="Technical contacts"
        defaultValue={tenant?.contacts.technical.join(', ')}
      />
      <TextField
        name="contacts.admins"
        label="Admin contacts"
        defaultValue={tenant?.contacts.admins.join(', ')}
        hint="Mail addresses, parted by commas. An endpoint’s policy says which list hears that it was disabled."
      />
      <div className="field-row">
        <TextField
          name="endpoint_quota"
          label="Most active endpoints"
          type="number"
          min={0}
          placeholder={String(DEFAULT_QUOTA)}
          defaultValue={tenant?.endpoint_quota}
        />
        <PolicyField
          name="default_policy"
          label="Default policy"
          initial={tenant?.default_policy}
          none="The service’s default"
        />
      </div>
    </Form>
  );
}
