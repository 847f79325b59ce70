import { useLocation } from 'wouter';
import { answerOf, api, withExactData } from '../api/client';
import { SampleFields } from '../event-types/sample-fields';
import { TenantField } from '../tenants/tenant-choice';
import { DialogButton } from '../ui/dialog';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { pathWith } from '../ui/use-filters';

export function PublishButton({ tenantId }: { tenantId?: string }) {
  const [, navigate] = useLocation();
  async function submit(values: FormValues) {
    const fields = { type: values.text('type'), tenant_id: values.text('tenant_id') };
    const { id } = await answerOf(api.POST('/v1/events', withExactData(fields, values.jsonText('data'))));
    navigate(pathWith(`/events/${id}`, { tenant_id: fields.tenant_id }));
  }
  return (
    <DialogButton label="Publish an event" title="Publish an event">
      <Form action="Publish" submit={submit} doneMessage="Event published">
        <p>This is a real event: it goes to every endpoint of the tenant that it matches.</p>
        <TenantField initial={tenantId} />
        <SampleFields />
      </Form>
    </DialogButton>
  );
}
