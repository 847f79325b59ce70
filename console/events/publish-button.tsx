import { useLocation } from 'wouter';
import { bodyOf, api } from '../api/client';
import { SampleFields, useHasSampleFields } from '../event-types/sample-fields';
import { ListField } from '../forms/fields';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import { eventPath } from '../shell/paths';
import { TenantField } from '../tenants/tenant-choice';
import { DialogButton } from '../ui/dialog';

export function PublishButton({ tenantId }: { tenantId?: string }) {
  const [, navigate] = useLocation();
  const hasFields = useHasSampleFields();
  async function submit(values: FormValues) {
    const body = {
      type: values.text('type'),
      tenant_id: values.text('tenant_id'),
      data: values.json('data'),
      tags: values.list('tags'),
    };
    const { id } = await bodyOf(api.POST('/v1/events', { body, headers: values.once }));
    navigate(eventPath(id, body.tenant_id));
  }
  return (
    <DialogButton label="Publish an event" title="Publish an event">
      <Form action="Publish" submit={submit} doneMessage="Event published" disabled={!hasFields}>
        <p>This is a real event: it goes to every endpoint of the tenant that it matches.</p>
        <TenantField initial={tenantId} />
        <SampleFields />
        <ListField name="tags" label="Tags" initial={[]} hint="Your own ids, to find it by." />
      </Form>
    </DialogButton>
  );
}
